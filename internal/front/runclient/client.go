// Package runclient reads and changes runs with a user's own credentials, for the CLI and its dashboard.
// It knows only syncjob's kinds and does no discovery, so that a command starts at once.
package runclient

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Client reaches the runs of a cluster.
type Client struct {
	rest   rest.Interface
	scheme *runtime.Scheme
}

// New returns a client. It makes no request.
func New(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.APIPath, config.GroupVersion, config.QPS = "/apis", &v1alpha1.GroupVersion, -1
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	return &Client{rest: client, scheme: scheme}, nil
}

// Host returns the address of the API server, to tell people which cluster they are looking at.
func (c *Client) Host() string { return c.rest.Get().URL().Host }

// request begins a request for one of syncjob's kinds. An empty namespace means all.
func (c *Client) request(verb, kind, namespace string, options runtime.Object) *rest.Request {
	resource, _ := meta.UnsafeGuessKindToResource(v1alpha1.GroupVersion.WithKind(kind))
	return c.rest.Verb(verb).NamespaceIfScoped(namespace, namespace != "").Resource(resource.Resource).
		VersionedParams(options, runtime.NewParameterCodec(c.scheme))
}

// do makes a request whose answer is of this kind.
func (c *Client) do(ctx context.Context, request *rest.Request, kind string) (runtime.Object, error) {
	answer, err := c.scheme.New(v1alpha1.GroupVersion.WithKind(kind))
	if err != nil {
		return nil, err
	}
	return answer, explain(request.Do(ctx).Into(answer))
}
