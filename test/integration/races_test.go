package integration

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/harness"
)

var _ = Describe("A run on a scripted Application", func() {
	var e env
	BeforeEach(func() { e = newEnv() })
	phase := func() argocd.OperationPhase {
		if state := e.App("app").State; state != nil {
			return state.Phase
		}
		return ""
	}

	DescribeTable("keeps a result that is wiped before any read can find it",
		func(result argocd.OperationPhase, want api.Phase, reason api.Reason) {
			e.StartController()
			run := e.Sync("app", "")
			e.pickUp(run)
			run.Until("picked up", func(s *api.ApplicationSyncStatus) bool { return s.Operation.StartedAt != nil })

			e.Controller.Signal(syscall.SIGSTOP)
			e.finish(result, syncedAndHealthy)
			e.PatchApp("app", "{operation: {initiatedBy: {automated: true}, sync: {}}, status: {operationState: null}}")
			e.Controller.Signal(syscall.SIGCONT)
			Expect(run.Await(want, reason).Operation.Recovered).To(BeFalse())
			e.ExpectSynced(run)
		},
		Entry("a success", argocd.OperationSucceeded, api.PhaseSucceeded, api.ReasonHealthy),
		Entry("a failure", argocd.OperationFailed, api.PhaseFailed, api.ReasonSyncFailed),
	)

	It("does not trust a Healthy that outlasts a refresh", func() {
		e.PatchApp("app", "status: {%s}", syncedAndHealthy)
		e.StartController("--health-settle=1m")
		run := e.Sync("app", "force: true, health: {degradedGrace: 0}")
		e.pickUp(run)
		e.finish(argocd.OperationSucceeded, "")
		e.AwaitApp("app", "asked to refresh", func(app *argocd.Application) bool { return app.RefreshPending })
		Expect(run.Stays(api.PhaseRunning, api.ReasonWaitingForHealth).Health).To(BeNil())

		e.PatchApp("app", "metadata: {annotations: {%s: null}}", argocd.RefreshAnnotation)
		run.Until("holding", func(s *api.ApplicationSyncStatus) bool { return s.Health != nil })
		e.PatchApp("app", "status: {health: {status: Progressing}}")
		run.Until("Progressing", func(s *api.ApplicationSyncStatus) bool { return s.Health.Status == "Progressing" })
	})

	It("asks again when Argo CD writes Running over Terminating, and says so if the sync still succeeds", func() {
		e.StartController()
		run := e.Sync("app", "")
		e.requested(run)
		run.Set("cancel: true")
		Eventually(phase).Should(Equal(argocd.OperationTerminating))

		// A pickup that was already under way.
		e.PatchApp("app", "status: {operationState: {phase: Running, startedAt: '2030-01-01T00:00:00Z'}}")
		Eventually(phase).Should(Equal(argocd.OperationTerminating))
		e.finish(argocd.OperationSucceeded, syncedAndHealthy)
		status := run.Await(api.PhaseCancelled, api.ReasonCancelled)
		Expect(status.Revision).To(Equal(commit))
		Expect(status.Message).To(ContainSubstring("had already succeeded"))
	})

	It("ends when its operation is orphaned, and the next run is not held by the orphan", func() {
		e.StartController()
		run, next := e.Sync("app", ""), e.Sync("app", noHealth)
		e.pickUp(run)
		e.PatchApp("app", "operation: null")
		run.Fails(api.ReasonOutcomeUnknown)
		e.complete(next, argocd.OperationSucceeded).Await(api.PhaseSucceeded, api.ReasonSynced)
		e.ExpectSynced(run, next)
	})

	Describe("whose request to sync is disturbed", func() {
		// disturb sends the controller through a proxy, which hands its first write to an Application to the test.
		disturb := func(handle func(pass func())) {
			var done atomic.Bool
			e.throughProxy(func(w http.ResponseWriter, r *http.Request, upstream http.Handler) {
				if r.Method != http.MethodPatch || !strings.Contains(r.URL.Path, "/applications/") || done.Swap(true) {
					upstream.ServeHTTP(w, r)
					return
				}
				answer := httptest.NewRecorder()
				handle(func() { upstream.ServeHTTP(answer, r) })
				// Only a refusal gets through; the answer to a write that took effect is lost.
				if answer.Code != http.StatusConflict {
					w.WriteHeader(http.StatusBadGateway)
					return
				}
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(answer.Code)
				_, _ = answer.Body.WriteTo(w)
			})
			e.StartController()
		}
		succeedsOnce := func(run *harness.Run) {
			GinkgoHelper()
			e.complete(run, argocd.OperationSucceeded).Await(api.PhaseSucceeded, api.ReasonSynced)
			e.ExpectSynced(run)
		}

		It("syncs once if the answer is lost", func() {
			disturb(func(pass func()) { pass() })
			succeedsOnce(e.Sync("app", noHealth))
		})

		It("syncs once if the controller dies just after it", func() {
			disturb(func(pass func()) {
				pass()
				e.Controller.Kill()
			})
			run := e.Sync("app", noHealth)
			Eventually(e.Controller.Running).Should(BeFalse())
			e.Restart()
			succeedsOnce(run)
		})

		It("syncs once if the controller dies just before it", func() {
			disturb(func(func()) { e.Controller.Kill() })
			run := e.Sync("app", noHealth)
			Eventually(e.Controller.Running).Should(BeFalse())
			run.Await(api.PhaseQueued, api.ReasonStarting)
			e.Restart()
			succeedsOnce(run)
		})

		It("says why it waits if the request fails", func() {
			disturb(func(func()) {})
			run := e.Sync("app", noHealth)
			run.Await(api.PhaseQueued, api.ReasonArgoCDUnavailable)
			e.PatchApp("app", "status: {health: {status: Healthy}}")
			succeedsOnce(run)
		})

		It("goes back to waiting if another sync gets in first", func() {
			disturb(func(pass func()) {
				e.PatchApp("app", "operation: {initiatedBy: {username: somebody}, sync: {}}")
				pass()
			})
			run := e.Sync("app", noHealth)
			Expect(run.Await(api.PhaseQueued, api.ReasonApplicationBusy).Operation).To(BeNil())
			Expect(e.App("app").Requested.Initiator).To(Equal("somebody"))
			e.PatchApp("app", "operation: null")
			succeedsOnce(run)
		})
	})

	It("does not wait for a request that it never sent, if the answer to its intent is lost", func() {
		var lost atomic.Bool
		e.throughProxy(func(w http.ResponseWriter, r *http.Request, upstream http.Handler) {
			if r.Method != http.MethodPut || lost.Swap(true) {
				upstream.ServeHTTP(w, r)
				return
			}
			upstream.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		})
		e.StartController()
		run := e.Sync("app", noHealth)
		status := e.complete(run, argocd.OperationSucceeded).Await(api.PhaseSucceeded, api.ReasonSynced)
		intent := status.History[0]
		Expect(intent.Reason).To(Equal(api.ReasonStarting))
		Expect(status.Operation.RequestedAt.Sub(intent.Time.Time).Seconds()).To(BeNumerically("<", 15), "the wait for an unanswered request")
		e.ExpectSynced(run)
	})

	It("is not synced again by a controller whose own intent lost to another's", func() {
		other := e.StartController()
		other.Kill()
		arrived, proceed := make(chan struct{}), make(chan struct{})
		holdFirst := sync.OnceFunc(func() {
			close(arrived)
			<-proceed
		})
		e.throughProxy(func(w http.ResponseWriter, r *http.Request, upstream http.Handler) {
			if r.Method == http.MethodPut {
				holdFirst()
			}
			upstream.ServeHTTP(w, r)
		})
		slow := e.StartController()
		run := e.Sync("app", "")
		Eventually(arrived).Should(BeClosed())

		// While its intent is held up, the other controller syncs the run, and then somebody wipes the marker.
		e.Must(other.Start(e.Ctx))
		e.pickUp(run)
		slow.Signal(syscall.SIGSTOP)
		e.finish(argocd.OperationSucceeded, "")
		run.Await(api.PhaseRunning, api.ReasonWaitingForHealth)
		other.Kill()
		e.PatchApp("app", "status: {operationState: null}")
		slow.Signal(syscall.SIGCONT)
		close(proceed)
		run.Stays(api.PhaseRunning, api.ReasonWaitingForHealth)
		e.ExpectSynced(run)
	})

	It("reminds Argo CD of a request that it has overlooked", func() {
		e.StartController()
		e.requested(e.Sync("app", ""))
		Eventually(func() map[string]string { return e.RawApp("app").GetAnnotations() }).Should(HaveKeyWithValue(argocd.RefreshAnnotation, "hard"))
	})

	It("is synced once and in order even by two controllers without a lease", func() {
		e.StartController()
		e.StartController()
		var runs []*harness.Run
		for range 8 {
			runs = append(runs, e.Sync("app", noHealth))
		}
		for _, run := range runs {
			e.complete(run, argocd.OperationSucceeded)
		}
		e.ExpectSynced(runs...)
	})

	It("ends although Argo CD's result is larger than a status can hold", func() {
		e.StartController()
		run := e.Sync("app", "")
		e.pickUp(run)
		results := slices.Repeat([]string{"{group: '', version: v1, kind: ConfigMap, namespace: ns, name: fine, status: Synced}"}, 300)
		results = append(results, fmt.Sprintf("{group: '', version: v1, kind: '', namespace: ns, name: %s, status: SyncFailed, message: %s}",
			strings.Repeat("n", 300), strings.Repeat("é", 50000)))
		e.PatchApp("app", "status: {operationState: {syncResult: {revision: %s, resources: [%s]}}}", commit, strings.Join(results, ","))
		e.finish(argocd.OperationFailed, "")
		status := run.Fails(api.ReasonSyncFailed)
		Expect(status.Resources).To(HaveLen(api.MaxResourceResults))
		Expect(status.Resources[0].Result).To(Equal(api.ResourceFailed))
		Expect(status.ResourceTotals).To(Equal(&api.ResourceTotals{Total: 301, Synced: 300, Failed: 1}))
	})
})

// throughProxy makes the controllers that start from now on reach the API server through handle.
func (e env) throughProxy(handle func(w http.ResponseWriter, r *http.Request, upstream http.Handler)) {
	config, err := clientcmd.LoadFromFile(e.Kubeconfig)
	e.Must(err)
	target, err := url.Parse(cluster.Config.Host)
	e.Must(err)
	upstream := httputil.NewSingleHostReverseProxy(target)
	upstream.FlushInterval, upstream.ErrorLog = -1, log.New(io.Discard, "", 0)
	upstream.Transport, err = rest.TransportFor(rest.AnonymousClientConfig(cluster.Config))
	e.Must(err)
	proxy := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, upstream) }))
	DeferCleanup(proxy.Close)

	server := config.Clusters["sandbox"]
	server.Server, server.CertificateAuthorityData, server.InsecureSkipTLSVerify = proxy.URL, nil, true
	e.Kubeconfig += ".proxied"
	e.Must(clientcmd.WriteToFile(*config, e.Kubeconfig))
}
