package lease

import "net/http"

// Guard returns a transport that sends only reads unless the lease is held. Leader election lets a leader that has
// thawed work on for its whole renew deadline, and not every write has a resourceVersion that would refuse it.
func (l *Lock) Guard(next http.RoundTripper) http.RoundTripper { return guard{l, next} }

type guard struct {
	lock *Lock
	next http.RoundTripper
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := g.lock.Held(); err != nil && request.Method != http.MethodGet {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return g.next.RoundTrip(request)
}

// WrappedRoundTripper lets client-go find the connections underneath.
func (g guard) WrappedRoundTripper() http.RoundTripper { return g.next }
