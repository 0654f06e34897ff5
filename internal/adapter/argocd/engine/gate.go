package engine

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"

	"k8s.io/client-go/rest"
)

// gate is asked just before each write to a destination. It closes for good once the step is halted, this process
// may no longer be the leader, or a read has failed for a passing cause, which gitops-engine would blame on the sync.
type gate struct {
	ctx     context.Context
	leading func() error

	mu     sync.Mutex
	closed error
}

func (g *gate) pass() error {
	g.close(cmp.Or(g.ctx.Err(), g.leading()))
	return g.refusal()
}

// close does nothing without a cause.
func (g *gate) close(cause error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = cmp.Or(g.closed, cause)
}

// refusal says why a write was refused, if one was.
func (g *gate) refusal() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.closed
}

// guard returns a config whose writes go through the gate.
func (g *gate) guard(config *rest.Config) *rest.Config {
	guarded := rest.CopyConfig(config)
	guarded.Wrap(func(next http.RoundTripper) http.RoundTripper { return gatedTransport{g, next} })
	return guarded
}

// whileLeading returns a config whose writes need the lease, and go on through a stop. An apply reads before it writes,
// and a process can freeze in between.
func (g *gate) whileLeading(config *rest.Config) *rest.Config {
	guarded := rest.CopyConfig(config)
	guarded.Wrap(func(next http.RoundTripper) http.RoundTripper { return leaderTransport{g, next} })
	return guarded
}

type leaderTransport gatedTransport

func (t leaderTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.gate.leading(); err != nil && request.Method != http.MethodGet {
		t.gate.close(err)
		return nil, err
	}
	return t.next.RoundTrip(request)
}

type gatedTransport struct {
	gate *gate
	next http.RoundTripper
}

func (t gatedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		if err := t.gate.pass(); err != nil {
			return nil, err
		}
		return t.next.RoundTrip(request)
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		t.gate.close(fmt.Errorf("reading %s: %w", request.URL.Path, err))
	} else if response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError {
		t.gate.close(fmt.Errorf("reading %s: %s", request.URL.Path, response.Status))
	}
	return response, err
}
