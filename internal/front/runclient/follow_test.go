package runclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// exchange is a request that the server expects next, as "watch VERSION", "list" or "get", and its answer.
type exchange struct {
	request string
	code    int
	body    string
}

func stored(uid, version, phase string) string {
	return fmt.Sprintf(`{"apiVersion": "syncjob.argoproj.io/v1alpha1", "kind": "ApplicationSync",
		"metadata": {"name": "run", "namespace": "ns", "uid": %q, "resourceVersion": %q}, "status": {"phase": %q}}`, uid, version, phase)
}

func event(kind, object string) string {
	return fmt.Sprintf(`{"type": %q, "object": %s}`, kind, object)
}

func listed(objects ...string) exchange {
	return exchange{"list", 200, `{"apiVersion": "syncjob.argoproj.io/v1alpha1", "kind": "ApplicationSyncList",
		"metadata": {"resourceVersion": "50"}, "items": [` + strings.Join(objects, ",") + `]}`}
}

func failure(code int, reason metav1.StatusReason) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q, "message": "no"}`, code, reason)
}

// The real API server's part is tested through the CLI. These are the answers that it gives around a restart.
func TestFollow(t *testing.T) {
	running, succeeded := stored("own", "11", "Running"), stored("own", "60", "Succeeded")
	expired := exchange{"watch 10", 200, event("ERROR", failure(410, metav1.StatusReasonExpired))}
	for name, test := range map[string]struct {
		script []exchange
		phase  v1alpha1.Phase
		err    error
	}{
		"ends as it is deleted":     {[]exchange{{"watch 10", 200, event("DELETED", succeeded)}}, "Succeeded", nil},
		"is deleted before its end": {[]exchange{{"watch 10", 200, event("DELETED", running)}}, "Running", ErrVanished},
		"resumes where the stream closed": {[]exchange{
			{"watch 10", 200, event("MODIFIED", running) + event("BOOKMARK", stored("", "20", ""))},
			{"get", 404, failure(404, metav1.StatusReasonNotFound)}, {"watch 20", 200, event("MODIFIED", succeeded)},
		}, "Succeeded", nil},
		"lists again after a restart":      {[]exchange{expired, listed(running), {"watch 50", 200, event("MODIFIED", succeeded)}}, "Succeeded", nil},
		"is gone after a restart":          {[]exchange{expired, listed()}, "Pending", ErrVanished},
		"takes no result from a namesake":  {[]exchange{expired, listed(stored("other", "40", "Succeeded"))}, "Pending", ErrVanished},
		"polls without the right to watch": {[]exchange{{"watch 10", 403, failure(403, metav1.StatusReasonForbidden)}, {"get", 200, succeeded}}, "Succeeded", nil},
		"outlasts a server that is starting": {[]exchange{
			{"watch 10", 403, failure(403, metav1.StatusReasonForbidden)}, {"get", 404, "404 page not found"}, expired, {"get", 200, succeeded},
		}, "Succeeded", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			var next atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				request, n := "list", int(next.Add(1))-1
				if r.URL.Query().Has("watch") {
					request = "watch " + r.URL.Query().Get("resourceVersion")
				} else if strings.HasSuffix(r.URL.Path, "/run") {
					request = "get"
				}
				if n >= len(test.script) || test.script[n].request != request {
					t.Errorf("request %d is an unexpected %s", n, request)
					return
				}
				if strings.HasPrefix(test.script[n].body, "{") {
					w.Header().Set("Content-Type", "application/json")
				}
				w.WriteHeader(test.script[n].code)
				_, _ = w.Write([]byte(test.script[n].body))
			}))
			defer server.Close()
			client, err := New(&rest.Config{Host: server.URL})
			g.Expect(err).NotTo(HaveOccurred())
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()

			run := &v1alpha1.ApplicationSync{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "run", UID: "own", ResourceVersion: "10"}}
			run.Status.Phase = v1alpha1.PhasePending
			last, err := client.Follow(ctx, Run{Sync: run}, func(Run, error) {})
			g.Expect([]any{last.Status().Phase, err}).To(Equal([]any{test.phase, test.err}))
		})
	}
}

func TestFollowGivesUp(t *testing.T) {
	g := NewWithT(t)
	down, denied := errors.New("connection refused"), apierrors.NewUnauthorized("expired")
	after := func(failing, refused time.Duration, err error) error {
		return (&follower{failingSince: time.Now().Add(-failing), deniedSince: time.Now().Add(-refused)}).suffer(err)
	}
	g.Expect(after(4*time.Minute, time.Minute, down)).To(Succeed())
	g.Expect(after(6*time.Minute, 0, down)).To(MatchError(down))
	g.Expect(after(4*time.Minute, time.Second, denied)).To(Succeed())
	g.Expect(after(time.Minute, time.Minute, denied)).To(MatchError(denied))
}
