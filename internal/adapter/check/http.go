package check

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

const (
	maxResponse     = 1 << 20
	maxRedirects    = 5
	requestTimeout  = 30 * time.Second
	defaultInterval = 10 * time.Second
)

// transport uses no proxy, so that the host which was allowed is the one that is reached.
var transport = &http.Transport{IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: 64 << 10, ForceAttemptHTTP2: true}

// request returns the job's request, without the Secret's headers.
func (j Job) request(ctx context.Context, hosts Hosts) (*http.Request, error) {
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
		if err := cmp.Or(err, setHeader(request.Header, name, value)); err != nil {
			return nil, err
		}
	}
	return request, hosts.allow(request.URL)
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

func setHeader(header http.Header, name, value string) error {
	if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("the header %q has a character that HTTP does not allow in its name or value", name)
	}
	header.Set(name, value)
	return nil
}

// poll repeats the request until there is a verdict.
func (r *Runner) poll(ctx context.Context, job Job, report func(Result)) {
	spec, streak := job.Check.HTTP, int32(0)
	for ; ctx.Err() == nil; pause(ctx, spec.Interval.Or(defaultInterval)) {
		result := r.probe(ctx, job)
		if result.Verdict != v1alpha1.PhaseSucceeded {
			streak = 0
		} else if streak++; streak < spec.Successes {
			result = undecided("%d of %d responses in a row have passed", streak, spec.Successes)
		}
		if ctx.Err() != nil {
			return
		}
		if report(result); result.Verdict != "" {
			return
		}
	}
}

func (r *Runner) probe(ctx context.Context, job Job) Result {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, requestErr := job.request(ctx, r.Hosts)
	criteria, criteriaErr := newCriteria("response", job.Check.HTTP.Criteria, job.Variables)
	if err := errors.Join(requestErr, criteriaErr); err != nil {
		return broken("%v", err)
	}
	secret, result := r.secretHeaders(ctx, job)
	if result != nil {
		return *result
	}
	maps.Copy(request.Header, secret)

	client := &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > maxRedirects {
			return fmt.Errorf("more than %d redirects", maxRedirects)
		}
		if next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme {
			maps.DeleteFunc(next.Header, func(name string, _ []string) bool { return secret[name] != nil })
		}
		return r.Hosts.allow(next.URL)
	}}
	response, err := client.Do(request)
	if errors.As(err, new(notAllowedError)) {
		return broken("it was redirected, and %v", errors.Unwrap(err))
	} else if err != nil {
		return undecided("the request failed: %v", cmp.Or(errors.Unwrap(err), err))
	}
	defer func() { _ = response.Body.Close() }()
	return judgeResponse(criteria, response)
}

// judgeResponse never quotes the body, which those who can read the sequence may have no right to.
func judgeResponse(c criteria, response *http.Response) Result {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse+1))
	if err != nil {
		return undecided("reading the response failed: %v", err)
	}
	if len(body) > maxResponse {
		return broken("the response is larger than the limit of 1 MiB")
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

	byDefault := undecided("the response had the status %d", response.StatusCode)
	if response.StatusCode/100 == 2 {
		byDefault.Verdict = v1alpha1.PhaseSucceeded
	}
	return c.judge(value, byDefault)
}

// secretHeaders reads the Secret for each request, so that it can rotate. A result means that it could not.
func (r *Runner) secretHeaders(ctx context.Context, job Job) (http.Header, *Result) {
	name, header := job.Check.HTTP.HeadersFromSecret, http.Header{}
	if name == "" {
		return header, nil
	}
	client, err := r.clientFor(job)
	if err != nil {
		return nil, new(broken("%v", err))
	}
	var secret corev1.Secret
	object, err := client.Resource(corev1.SchemeGroupVersion.WithResource("secrets")).Namespace(job.Owner.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &secret)
	}
	if lasting(err) {
		return nil, new(broken("reading headersFromSecret: %v", err))
	} else if err != nil {
		return nil, new(undecided("reading headersFromSecret: %v", err))
	}
	for key, value := range secret.Data {
		if err := setHeader(header, key, strings.TrimSpace(string(value))); err != nil {
			return nil, new(broken("Secret %s: %v", name, err))
		}
	}
	return header, nil
}
