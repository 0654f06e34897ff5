package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	decide "syncjob.argoproj.io/syncjob/internal/decide/check"
)

const (
	maxRedirects   = 5
	requestTimeout = 30 * time.Second
)

// transport uses no proxy, so that the host which was allowed is the one that is reached.
var transport = &http.Transport{IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: 64 << 10, ForceAttemptHTTP2: true}

// streak holds a pass back until enough responses in a row have passed.
type streak struct{ needed, length int32 }

func (s *streak) count(result decide.Result) decide.Result {
	if result.Verdict != v1alpha1.PhaseSucceeded {
		s.length = 0
	} else if s.length++; s.length < s.needed {
		return decide.Undecided("%d of %d responses in a row have passed", s.length, s.needed)
	}
	return result
}

func (r *Runner) probe(ctx context.Context, job decide.Job) decide.Result {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, requestErr := job.Request(ctx, r.Hosts)
	criteria, criteriaErr := job.Criteria()
	if err := errors.Join(requestErr, criteriaErr); err != nil {
		return decide.Broken("%v", err)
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
		return r.Hosts.Allow(next.URL)
	}}
	response, err := client.Do(request)
	if errors.As(err, new(decide.NotAllowedError)) {
		return decide.Broken("it was redirected, and %v", errors.Unwrap(err))
	} else if err != nil {
		return decide.Undecided("the request failed: %v", cmp.Or(errors.Unwrap(err), err))
	}
	defer func() { _ = response.Body.Close() }()
	return criteria.JudgeResponse(response)
}

// secretHeaders reads the Secret for each request, so that it can rotate. A result means that it could not.
func (r *Runner) secretHeaders(ctx context.Context, job decide.Job) (http.Header, *decide.Result) {
	name, header := job.Check.HTTP.HeadersFromSecret, http.Header{}
	if name == "" {
		return header, nil
	}
	client, err := r.clientFor(job)
	if err != nil {
		return nil, new(decide.Broken("%v", err))
	}
	var secret corev1.Secret
	object, err := client.Resource(corev1.SchemeGroupVersion.WithResource("secrets")).Namespace(job.Owner.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &secret)
	}
	if err != nil {
		return nil, new(hindered(fmt.Errorf("reading headersFromSecret: %w", err)))
	}
	for key, value := range secret.Data {
		if err := decide.SetHeader(header, key, strings.TrimSpace(string(value))); err != nil {
			return nil, new(decide.Broken("Secret %s: %v", name, err))
		}
	}
	return header, nil
}
