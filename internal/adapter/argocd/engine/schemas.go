package engine

import (
	"context"
	"fmt"
	"io"
	"net/http"

	openapiv2 "github.com/google/gnostic-models/openapiv2"
	"google.golang.org/protobuf/proto"
	"k8s.io/client-go/rest"
	"k8s.io/kubectl/pkg/util/openapi"
)

const (
	// keptSchemas is the number of clusters whose schema stays in memory. Each takes tens of megabytes.
	keptSchemas = 2

	schemaFormat = "application/com.github.proto-openapi.spec.v2@v1.0+protobuf"
)

// parsedSchema is a cluster's OpenAPI document, which says how lists are merged.
type parsedSchema struct {
	etag      string
	resources openapi.Resources
}

// schema returns the document as it is now. Parsing it costs far more than an apply, so it is parsed again only if the
// server says that it has changed.
func (c *cluster) schema(ctx context.Context) (openapi.Resources, error) {
	current, err := c.reads.schema.get(ctx, c.Server, func(ctx context.Context) (parsedSchema, error) {
		kept, _ := c.reads.parsed.Get(c.Server)
		known, _ := kept.(parsedSchema)
		current, err := readSchema(ctx, c.reader, known)
		if err == nil {
			c.reads.parsed.Add(c.Server, current)
		}
		return current, err
	})
	return current.resources, err
}

func readSchema(ctx context.Context, config *rest.Config, known parsedSchema) (parsedSchema, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return parsedSchema{}, err
	}
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return parsedSchema{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.JoinPath("openapi", "v2").String(), nil)
	if err != nil {
		return parsedSchema{}, err
	}
	request.Header.Set("Accept", schemaFormat)
	if known.etag != "" {
		request.Header.Set("If-None-Match", known.etag)
	}
	response, err := client.Do(request)
	if err != nil {
		return parsedSchema{}, err
	}
	defer func() { _ = response.Body.Close() }()
	switch {
	case response.StatusCode == http.StatusNotModified && known.etag != "":
		return known, nil
	case response.StatusCode != http.StatusOK:
		return parsedSchema{}, fmt.Errorf("reading %s: %s", request.URL.Path, response.Status)
	}
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return parsedSchema{}, err
	}
	document := &openapiv2.Document{}
	if err := proto.Unmarshal(data, document); err != nil {
		return parsedSchema{}, err
	}
	resources, err := openapi.NewOpenAPIData(document)
	return parsedSchema{response.Header.Get("Etag"), resources}, err
}
