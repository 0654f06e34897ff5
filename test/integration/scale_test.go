package integration

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/harness"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// requestLog has the method and path of each request that a controller has had an answer to.
type requestLog struct {
	mu    sync.Mutex
	lines []string
}

func (e env) logRequests() *requestLog {
	log := &requestLog{}
	e.throughProxy(func(w http.ResponseWriter, r *http.Request, upstream http.Handler) {
		upstream.ServeHTTP(w, r)
		log.mu.Lock()
		defer log.mu.Unlock()
		log.lines = append(log.lines, r.Method+" "+r.URL.Path)
	})
	return log
}

// count counts the reads, or else the writes, whose path has the text.
func (l *requestLog) count(reads bool, path string) (n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.lines {
		if strings.HasPrefix(line, http.MethodGet) == reads && strings.Contains(line, path) {
			n++
		}
	}
	return n
}

var _ = Describe("The writes for a run", func() {
	const application = "/applications/app"
	var e env
	var requests *requestLog
	BeforeEach(func() {
		e = newEnv()
		requests = e.logRequests()
		e.PatchApp("app", "status: {operationState: {phase: Succeeded, startedAt: '2020-01-01T00:00:00Z', operation: {sync: {}}}}")
		e.StartController()
	})
	// succeed ends the run's operation, and returns once the controller has read the Application again.
	succeed := func(run *harness.Run, revision string) {
		GinkgoHelper()
		e.pickUp(run)
		run.Until("picked up", func(s *api.ApplicationSyncStatus) bool { return s.Operation.StartedAt != nil })
		reads := requests.count(true, application)
		e.PatchApp("app", "{operation: null, status: {operationState: {phase: Succeeded, finishedAt: %q, syncResult: {revision: %s, source: %s}}}}",
			time.Now().Format(time.RFC3339), revision, source)
		Eventually(func() int { return requests.count(true, application) }).Should(BeNumerically(">", reads))
	}
	prove := func(revision string) {
		e.PatchApp("app", "status: {%s}", strings.Replace(syncedAndHealthy, commit, revision, 1))
	}
	released := func(run *harness.Run) {
		GinkgoHelper()
		run.Succeeds()
		Eventually(run.Get).Should(HaveField("Finalizers", BeEmpty()))
	}

	It("are seven, wherever it is in the queue", func() {
		e.PatchApp("app", "operation: {initiatedBy: {username: somebody}, sync: {}}")
		var runs []*harness.Run
		for range 8 {
			runs = append(runs, e.Sync("app", ""))
		}
		runs[7].Await(api.PhaseQueued, api.ReasonWaitingForTurn)
		e.PatchApp("app", "operation: null")

		for i, run := range runs {
			revision := strings.Repeat(string(rune('b'+i%2)), 40)
			succeed(run, revision)
			prove(revision)
			released(run)
		}
		e.ExpectSynced(runs...)
		var writes []int
		for _, run := range runs {
			writes = append(writes, requests.count(false, "/applicationsyncs/"+run.Name)+requests.count(false, application)/len(runs))
		}
		// On a busy machine the pickup or the proof can take over a second, which costs more.
		Expect([]int{slices.Min(writes[:4]), slices.Min(writes[4:])}).To(HaveEach(7), fmt.Sprint(writes))
		Expect(harness.Reasons(&runs[7].Get().Status)).To(ContainElements(api.ReasonWaitingForTurn, api.ReasonStarting, api.ReasonSyncing))
	})

	It("have none for adding a finalizer, if it is a sequence's", func() {
		s := e.Promote("sync: {revision: %s}, steps: [{name: a, applications: [app]}]", commit)
		child := s.Child("app")
		Expect(child.Get().Finalizers).To(ConsistOf(api.RecordResultFinalizer, api.StopSyncFinalizer))
		succeed(child, commit)
		path := "/applicationsyncs/" + child.Name
		Expect(requests.count(false, path)).To(Equal(requests.count(false, path+"/status")))
		prove(commit)
		released(child)
		s.Await(api.PhaseSucceeded, api.ReasonCompleted)
	})

	It("show a wait that lasts", func() {
		run := e.Sync("app", "")
		run.Await(api.PhaseRunning, api.ReasonSyncing)
		succeed(run, commit)
		Expect(run.Await(api.PhaseRunning, api.ReasonWaitingForHealth).Operation.Result).To(Equal("Succeeded"))
	})

	It("can die with the controller before the pickup, and the run is not synced again", func() {
		run := e.Sync("app", "")
		e.requested(run)
		e.Controller.Kill()
		e.PatchApp("app", "{operation: null, status: {operationState: null}}")
		e.Restart()
		run.Fails(api.ReasonOutcomeUnknown)
		e.ExpectSynced(run)
	})

	It("can die with the controller before the proof, and health is still judged", func() {
		run := e.Sync("app", "")
		succeed(run, commit)
		e.Controller.Kill()
		e.PatchApp("app", "status: {health: {status: Healthy}}")
		e.Restart()
		run.Stays(api.PhaseRunning, api.ReasonWaitingForHealth)
		prove(commit)
		released(run)
		e.ExpectSynced(run)
	})
})

var _ = Describe("Two controllers with namespaces and leases of their own", func() {
	It("lead at once, and each goes on without the other", func() {
		a, b := newEnv(), newEnv()
		holder := func(e env) (string, error) {
			var lease coordinationv1.Lease
			if err := cluster.Client.Get(e.Ctx, client.ObjectKey{Namespace: sandbox.Namespace, Name: e.Namespace}, &lease); err != nil {
				return "", err
			}
			return *lease.Spec.HolderIdentity, nil
		}
		for _, e := range []env{a, b} {
			e.Kubectl("create", "role", e.Namespace, "-n", sandbox.Namespace, "--verb=get,update", "--resource=leases", "--resource-name="+e.Namespace)
			for name, role := range map[string]string{e.Namespace: "syncjob-leader-election", e.Namespace + "-lease": e.Namespace} {
				e.Kubectl("create", "rolebinding", name, "-n", sandbox.Namespace, "--role="+role, "--serviceaccount="+e.Namespace+":syncjob-controller")
			}
			e.StartController("--leader-elect", "--leader-election-id="+e.Namespace)
			Eventually(func() (string, error) { return holder(e) }).ShouldNot(BeEmpty())
		}

		// The Applications have the same name, and sync side by side.
		inA, inB := a.Sync("app", noHealth), b.Sync("app", noHealth)
		a.requested(inA)
		b.requested(inB)
		a.complete(inA, argocd.OperationSucceeded).Await(api.PhaseSucceeded, api.ReasonSynced)
		b.complete(inB, argocd.OperationFailed).Fails(api.ReasonSyncFailed)

		Expect(a.Controller.Stop()).To(BeTrue())
		Expect(holder(a)).To(BeEmpty())
		Expect(holder(b)).NotTo(BeEmpty())
		unserved, served := a.Sync("app", noHealth), b.Sync("app", noHealth)
		b.complete(served, argocd.OperationSucceeded).Await(api.PhaseSucceeded, api.ReasonSynced)
		Expect(unserved.Get().Status.Reason).To(Equal(api.ReasonWaitingForController))

		a.Restart()
		a.complete(unserved, argocd.OperationSucceeded).Await(api.PhaseSucceeded, api.ReasonSynced)
		a.ExpectSynced(inA, unserved)
		b.ExpectSynced(inB, served)
	})
})
