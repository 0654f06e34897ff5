package check

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	decide "syncjob.argoproj.io/syncjob/internal/decide/check"
)

func TestRedirectsAndSizes(t *testing.T) {
	g := NewWithT(t)
	serve := func(handler http.HandlerFunc) *httptest.Server {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server
	}
	var reached atomic.Bool
	unlisted := serve(func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	echo := serve(func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Saw", r.Header.Get("X-Key")) })
	first := serve(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/api/v1/namespaces/ns/secrets/key":
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(`{"apiVersion":"v1","kind":"Secret","data":{"X-Key":"c2VjcmV0"}}`))
		case "/large":
			_, _ = w.Write([]byte(strings.Repeat("x", decide.MaxResponse+1)))
		default:
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
		}
	})
	hosts, err := decide.ParseHosts([]string{first.Listener.Addr().String(), echo.Listener.Addr().String()})
	g.Expect(err).NotTo(HaveOccurred())
	probe := func(address, saw string) decide.Result {
		runner := &Runner{Hosts: hosts, Config: &rest.Config{Host: first.URL}}
		job := decide.Job{Variables: decide.Variables{Revisions: []string{"a"}}, ServiceAccount: "account"}
		job.Owner.Namespace = "ns"
		g.Expect(yaml.UnmarshalStrict([]byte("http: {url: '"+address+`', headersFromSecret: key, successWhen: 'response.headers.saw == "`+saw+`"'}`), &job.Check)).To(Succeed())
		return runner.probe(t.Context(), job)
	}

	g.Expect(probe(echo.URL, "secret").Verdict).To(Equal(api.PhaseSucceeded))
	g.Expect(probe(first.URL+"?to="+echo.URL, "").Verdict).To(Equal(api.PhaseSucceeded), "the Secret stays with its host")
	g.Expect(probe(first.URL+"?to="+unlisted.URL, "")).To(And(HaveField("Verdict", api.PhaseFailed), HaveField("Message", ContainSubstring("--http-check-hosts"))))
	g.Expect(reached.Load()).To(BeFalse())
	g.Expect(probe(first.URL+"/large", "").Message).To(ContainSubstring("1 MiB"))
}
