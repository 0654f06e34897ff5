package api

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func validOptions(t *testing.T, token string) Options {
	path := filepath.Join(t.TempDir(), "token")
	NewWithT(t).Expect(os.WriteFile(path, []byte(token), 0o600)).To(Succeed())
	return Options{Server: "localhost", TokenFile: path, Timeout: time.Minute}
}

func TestTokenFile(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{"a.b.c", "a.b.c\r\n", "\ufeffa.b.c\n\n", " a.b.c "} {
		c, err := newClient(validOptions(t, text))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(c.token()).To(Equal("a.b.c"))
	}
	for _, text := range []string{"", "\n", "Bearer a.b.c", "a.b.c\nX-Header: 1", "\xff\xfea\x00"} {
		_, err := newClient(validOptions(t, text))
		g.Expect(err).To(MatchError(ContainSubstring("must hold one token")), text)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for complaint, spoil := range map[string]func(*Options){
		"without a scheme":       func(o *Options) { o.Server = "https://localhost" },
		"or a path":              func(o *Options) { o.Server = "localhost/argocd" },
		"host:port":              func(o *Options) { o.Server = "localhost:https" },
		"reading the token file": func(o *Options) { o.TokenFile += ".absent" },
		"no PEM certificate":     func(o *Options) { o.CAFile = o.TokenFile },
		"plaintext":              func(o *Options) { o.PlainText, o.Insecure = true, true },
	} {
		options := validOptions(t, "token")
		spoil(&options)
		_, err := New(options, nil)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(complaint)))
	}
}

func TestSideEffectsNeedTheLeaseAndFollowNoRedirect(t *testing.T) {
	g := NewWithT(t)
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer server.Close()
	options := validOptions(t, "token")
	options.Server, options.PlainText = server.Listener.Addr().String(), true
	lease := errors.New("lost")
	executor, err := New(options, func() error { return lease })
	g.Expect(err).NotTo(HaveOccurred())
	app := &argocd.Application{State: &argocd.OperationState{}}

	_, err = executor.Start(t.Context(), app, argocd.Request{})
	g.Expect(argocd.Refused(err)).To(BeTrue())
	g.Expect(executor.Terminate(t.Context(), app)).To(MatchError(lease))
	g.Expect(calls.Load()).To(BeZero())

	lease = nil
	_, err = executor.Start(t.Context(), app, argocd.Request{})
	g.Expect(err).To(HaveOccurred())
	g.Expect(calls.Load()).To(BeEquivalentTo(1))
}

// To call an error a refusal is to allow a second sync.
func TestOnlyErrorsBeforeTheWriteAreRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		status  int
		body    string
		refusal error
	}{
		"a panic":               {500, `{"code": 13, "message": "panic"}`, nil},
		"a failed write":        {500, `{"code": 2, "message": "error setting app operation"}`, nil},
		"a reset in the server": {503, `{"code": 14, "message": "upstream reset"}`, nil},
		"a deadline":            {504, `{"code": 4, "message": "late"}`, nil},
		"a proxy's 502":         {502, "Bad Gateway", nil},
		"a proxy's 400":         {400, `{"code": 400, "message": "bad"}`, nil},
		"a proxy's 404":         {404, `{"message": "no route"}`, nil},
		"a login page":          {200, "<html>", nil},
		"another API":           {200, "{}", nil},
		"null":                  {200, "null", nil},
		"a proxy's 401":         {401, "", argocd.ErrUnauthenticated},
		"a window":              {403, `{"code": 7, "message": "cannot sync: blocked by sync window"}`, argocd.ErrWindowClosed},
		"a deletion":            {400, `{"code": 9, "message": "application is deleting"}`, argocd.ErrRejected},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			defer server.Close()
			options := validOptions(t, "token")
			options.Server, options.PlainText = server.Listener.Addr().String(), true
			executor, err := New(options, func() error { return nil })
			g.Expect(err).NotTo(HaveOccurred())

			_, err = executor.Start(t.Context(), &argocd.Application{}, argocd.Request{})
			g.Expect(err).To(HaveOccurred())
			g.Expect(argocd.Refused(err)).To(Equal(c.refusal != nil), err.Error())
			if c.refusal != nil {
				g.Expect(err).To(MatchError(c.refusal))
			}
		})
	}
}

func TestASyncCarriesTheRetryWhole(t *testing.T) {
	g := NewWithT(t)
	app := fixture.App("spec: {syncPolicy: {retry: {limit: 1, refresh: true, backoff: {fromTheFuture: 1}}}}")
	data, err := json.Marshal(newSyncMessage(app, argocd.Request{Retry: app.Retry}))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(data)).To(ContainSubstring(`"retryStrategy":{"backoff":{"fromTheFuture":1},"limit":1,"refresh":true}`))
}

func TestTheProxyOfTheEnvironment(t *testing.T) {
	g := NewWithT(t)
	tunnels := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tunnels <- r.Method + " " + r.Host
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	t.Setenv("HTTPS_PROXY", "http://user:secret@"+proxy.Listener.Addr().String())
	t.Setenv("NO_PROXY", ".direct.invalid")
	options := validOptions(t, "token")
	options.Server = "argocd.invalid"
	executor, err := New(options, func() error { return nil })
	g.Expect(err).NotTo(HaveOccurred())

	_, err = executor.Start(t.Context(), &argocd.Application{}, argocd.Request{})
	g.Expect(tunnels).To(Receive(Equal("CONNECT argocd.invalid:443")))
	g.Expect(err).To(MatchError(argocd.ErrUnavailable), "nothing was sent, so the run may ask again")
	g.Expect(err.Error()).To(And(ContainSubstring("403 Forbidden"), ContainSubstring("NO_PROXY"), Not(ContainSubstring("secret"))))

	transport, err := newTransport(options)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(transport.Proxy(httptest.NewRequest(http.MethodGet, "https://argocd.direct.invalid", nil))).To(BeNil())
}
