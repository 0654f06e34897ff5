package check

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// MaxResponse is the size in bytes of the largest body that is judged.
const MaxResponse = 1 << 20

// Interval returns the pause between the requests of an HTTP check.
func (j Job) Interval() time.Duration { return j.Check.HTTP.Interval.Or(10 * time.Second) }

// Request returns the job's request, without the Secret's headers.
func (j Job) Request(ctx context.Context, hosts Hosts) (*http.Request, error) {
	spec := j.Check.HTTP
	address, err := j.Variables.expand(spec.URL, url.QueryEscape)
	if err != nil {
		return nil, err
	}
	body, err := j.body()
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(spec.Method, http.MethodGet), address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.URL.User != nil {
		return nil, errors.New("the url must hold no credentials; use headersFromSecret")
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}

	query := url.Values{}
	for name, text := range spec.Query {
		value, err := j.Variables.expand(string(text), verbatim)
		if err != nil {
			return nil, err
		}
		query.Set(name, value)
	}
	request.URL.RawQuery = strings.Trim(request.URL.RawQuery+"&"+query.Encode(), "&")
	for name, text := range spec.Headers {
		value, err := j.Variables.expand(string(text), verbatim)
		if err := cmp.Or(err, SetHeader(request.Header, name, value)); err != nil {
			return nil, err
		}
	}
	return request, hosts.Allow(request.URL)
}

func (j Job) body() ([]byte, error) {
	spec := j.Check.HTTP
	if spec.JSON == nil {
		return nil, nil
	}
	if spec.Method != http.MethodPost {
		return nil, errors.New("json needs the method POST")
	}
	var value any
	if err := utiljson.Unmarshal(spec.JSON.Raw, &value); err != nil {
		return nil, fmt.Errorf("json: %w", err)
	}
	value, err := j.Variables.expandJSON(value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// SetHeader sets a header, unless HTTP does not allow it.
func SetHeader(header http.Header, name, value string) error {
	if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("the header %q has a character that HTTP does not allow in its name or value", name)
	}
	header.Set(name, value)
	return nil
}

// JudgeResponse applies the criteria to a response. It never quotes the body, which those who can read the
// sequence may have no right to.
func (c Criteria) JudgeResponse(response *http.Response) Result {
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxResponse+1))
	if err != nil {
		return Undecided("reading the response failed: %v", err)
	}
	if len(body) > MaxResponse {
		return Broken("the response is larger than the limit of 1 MiB")
	}
	headers := map[string]string{}
	for name, values := range response.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	value := map[string]any{"status": response.StatusCode, "headers": headers, "body": strings.ToValidUTF8(string(body), "\uFFFD")}
	var decoded any
	if utiljson.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &decoded) == nil {
		value["json"] = decoded
	}

	byDefault := Undecided("the response had the status %d", response.StatusCode)
	if response.StatusCode/100 == 2 {
		byDefault.Verdict = v1alpha1.PhaseSucceeded
	}
	return c.judge(value, byDefault)
}
