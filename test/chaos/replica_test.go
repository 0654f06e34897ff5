package chaos

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// replica is a controller behind proxies of its own. It is started again whenever it ends, as a pod would be.
type replica struct {
	*sandbox.Controller
	trial *trial
	// life is held while the process is being started or struck.
	life sync.Mutex

	mu      sync.Mutex
	renewed time.Time
	// deposed is when a process that was frozen past its lease was let go on. It is zero once that has ended.
	deposed time.Time
	ambush  *ambush
}

// ambush strikes a replica while the reply to one of its requests is on the way.
type ambush struct {
	at     []requestKind
	strike func()
	// With hold, it strikes before the request has arrived, and keeps that back until hold is closed.
	hold chan struct{}
}

func (t *trial) startReplica(binary, kubeconfig string, flags []string) *replica {
	r := &replica{trial: t}
	target, err := url.Parse(apiServer.URL)
	t.must(err)
	transport, err := rest.TransportFor(rest.AnonymousClientConfig(cluster.Config))
	t.must(err)
	proxy := newProxy(target, transport, r)
	proxy.StartTLS()
	proxies := []*httptest.Server{proxy}
	kubeconfig, err = cluster.Redirect(kubeconfig, proxy.URL, certificateOf(proxy))
	t.must(err)

	switch t.executor {
	case "api":
		proxy := newProxy(&url.URL{Scheme: "http", Host: server.Address}, &http.Transport{MaxIdleConnsPerHost: 32}, r)
		proxy.Start()
		proxies = append(proxies, proxy)
		flags = append(flags, "--argocd-server", proxy.Listener.Addr().String(), "--argocd-plaintext",
			"--argocd-token-file", tokenFile, "--argocd-timeout=10s")
	case "engine":
		flags = append(flags, argo.EngineFlags()...)
	}
	r.Controller, err = cluster.StartController(t.Context(), binary, kubeconfig, flags...)
	t.must(err)

	var supervisor sync.WaitGroup
	supervisor.Go(r.supervise)
	t.Cleanup(func() {
		supervisor.Wait()
		r.Kill()
		for _, proxy := range proxies {
			proxy.CloseClientConnections()
			proxy.Close()
		}
		t.Expect(r.Log()).NotTo(Or(ContainSubstring("panic"), ContainSubstring("DATA RACE")))
	})
	return r
}

func (r *replica) supervise() {
	for r.trial.sleep(200 * time.Millisecond) {
		r.life.Lock()
		if !r.Running() {
			r.mu.Lock()
			r.renewed, r.deposed = time.Time{}, time.Time{}
			r.mu.Unlock()
			_ = r.Start(r.trial.Context()) // It cannot start while the API server is down, and is tried again.
		}
		r.life.Unlock()
	}
}

// sends is called by the proxies before they pass a request on.
func (r *replica) sends(kind requestKind) {
	r.mu.Lock()
	trap := r.ambush
	r.mu.Unlock()
	if trap != nil && trap.hold != nil && slices.Contains(trap.at, kind) {
		trap.strike()
		<-trap.hold
	}
}

// accepted is called once a request has taken effect. It returns false to drop the reply.
func (r *replica) accepted(seen request) bool {
	r.mu.Lock()
	if seen.kind == leaseWrite {
		r.renewed = seen.sent
	}
	late, trap := !r.deposed.IsZero() && seen.sent.After(r.deposed), r.ambush
	r.mu.Unlock()
	if trap != nil && trap.hold == nil && slices.Contains(trap.at, seen.kind) {
		trap.strike()
		return true
	}
	return !seen.writes() || r.trial.tally.wrote(seen, late)
}

// spring strikes at the next request that the trap is for, or without one if none comes soon.
func (r *replica) spring(trap *ambush) {
	struck := make(chan struct{})
	once := sync.OnceFunc(func() {
		trap.strike()
		close(struck)
	})
	r.setAmbush(&ambush{trap.at, once, trap.hold})
	defer r.setAmbush(nil)
	select {
	case <-struck:
	case <-time.After(4 * time.Second):
		once()
	}
}

func (r *replica) setAmbush(trap *ambush) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ambush = trap
}

func (r *replica) depose() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deposed = time.Now()
}

// role reports whether the replica has written the lease since a time, and whether it could take that over.
func (r *replica) role(since time.Time) (leads, standsBy bool) {
	if !r.life.TryLock() {
		return false, false
	}
	defer r.life.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	fit := r.Running() && r.deposed.IsZero()
	return fit && r.renewed.After(since), fit && r.renewed.IsZero()
}
