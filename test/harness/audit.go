package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// auditor watches every version of a namespace's runs and Applications, apart from the controller.
type auditor struct {
	mu   sync.Mutex
	runs map[types.UID]*v1alpha1.ApplicationSync
	apps map[types.UID]*argocd.Application
	// requests are the runs whose operations have appeared, in order.
	requests   []types.UID
	mostActive int
	forced     types.UID
	faults     []string
}

func (e *Env) audit() {
	a := &auditor{runs: map[types.UID]*v1alpha1.ApplicationSync{}, apps: map[types.UID]*argocd.Application{}}
	e.auditor = a
	apps := &unstructured.UnstructuredList{}
	apps.SetGroupVersionKind(applicationKind.GroupVersion().WithKind("ApplicationList"))
	for _, list := range []client.ObjectList{apps, &v1alpha1.ApplicationSyncList{}} {
		changes, err := e.Cluster.Watch(e.Ctx, list, e.Namespace)
		e.Must(err)
		e.T.Cleanup(changes.Stop)
		go func() {
			for event := range changes.ResultChan() {
				a.see(event)
			}
		}()
	}
	e.T.Cleanup(func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if len(a.faults) > 0 {
			// Ginkgo shows the log, but only a spec's first failure.
			e.T.Log(strings.Join(a.faults, "\n"))
			e.T.Error("broken promise:", a.faults[0])
		}
	})
}

func (a *auditor) see(event watch.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch object := event.Object.(type) {
	case *v1alpha1.ApplicationSync:
		a.seeRun(object, event.Type == watch.Deleted)
	case *unstructured.Unstructured:
		app, err := parseApplication(object)
		if a.require(err == nil, "%v", err) {
			a.seeApp(app)
		}
	default:
		a.require(false, "the auditor's watch failed: %v", object)
	}
}

func (a *auditor) require(holds bool, format string, args ...any) bool {
	if !holds {
		a.faults = append(a.faults, fmt.Sprintf(format, args...))
	}
	return holds
}

func (a *auditor) seeApp(app *argocd.Application) {
	before := a.apps[app.UID]
	a.apps[app.UID] = app
	if before == nil || app.Requested == nil || app.Requested.Run == "" || before.Requested.MarkedFor(app.Requested.Run) {
		return
	}
	if app.Requested.Initiator == "admin" {
		return // A test has copied a marker into a sync by Argo CD's own user.
	}
	a.require(before.Requested == nil, "run %s overwrote an operation of %s", app.Requested.Run, app.Name)
	a.require(app.State == nil, "run %s left the previous operation's state on %s", app.Requested.Run, app.Name)
	a.require(!slices.Contains(a.requests, app.Requested.Run), "run %s was synced twice", app.Requested.Run)
	a.requests = append(a.requests, app.Requested.Run)
}

func active(run *v1alpha1.ApplicationSync) bool {
	return run.Status.Phase == v1alpha1.PhaseRunning || run.Status.Phase == v1alpha1.PhaseTerminating
}

func (a *auditor) seeRun(run *v1alpha1.ApplicationSync, deleted bool) {
	status := run.Status
	if before := a.runs[run.UID]; before != nil {
		was := before.Status
		a.require(!was.Phase.Finished() || (was.Phase == status.Phase && was.Reason == status.Reason), "%s changed after its end", run.Name)
		a.require(!active(before) || active(run) || status.Phase.Finished(), "%s went back to %s", run.Name, status.Phase)
	}
	a.seeEngine(a.runs[run.UID], run)
	a.require(!deleted || !active(run) || run.UID == a.forced, "%s disappeared while %s", run.Name, status.Phase)
	a.runs[run.UID] = run
	a.checkStatus(run)

	busy := map[string]bool{}
	for _, other := range a.runs {
		if active(other) {
			a.require(!busy[other.Spec.Application], "two runs of %s are active", other.Spec.Application)
			busy[other.Spec.Application] = true
		}
	}
	a.mostActive = max(a.mostActive, len(busy))
}

// seeEngine counts a sync by the engine as requested once its progress is stored. That only ever moves on.
func (a *auditor) seeEngine(before, run *v1alpha1.ApplicationSync) {
	now := run.Status.Engine
	switch {
	case before != nil && before.Status.Engine != nil:
		was := before.Status.Engine
		a.require(now != nil && now.Step >= was.Step && now.StartedAt.Equal(&was.StartedAt), "the engine began %s again", run.Name)
	case now != nil:
		a.require(!slices.Contains(a.requests, run.UID), "run %s was synced twice", run.UID)
		a.requests = append(a.requests, run.UID)
	}
}

func (a *auditor) checkStatus(run *v1alpha1.ApplicationSync) {
	status := run.Status
	if status.Reason == v1alpha1.ReasonWaitingForController {
		return
	}
	a.require(run.Spec.Observed == nil || (status.Operation == nil && status.Phase.Finished()), "the record %s was taken for a run", run.Name)
	want := []string{"Reconciling"}
	if status.Phase == v1alpha1.PhaseSucceeded {
		want = []string{"Complete", "Finished"}
		own := status.Operation != nil && status.Operation.Result == "Succeeded" && status.ShortRevision != ""
		skipped := status.Reason == v1alpha1.ReasonUnchanged && run.Spec.SkipIfUnchanged != nil && *run.Spec.SkipIfUnchanged &&
			status.ShortRevision != "" && !slices.Contains(a.requests, run.UID)
		a.require(own || skipped || (run.Spec.Observed != nil && run.Spec.Observed.Result == "Succeeded"), "%s succeeded without a successful operation", run.Name)
	} else if status.Phase.Finished() {
		want = []string{"Failed", "Finished", "Stalled"}
	}
	var got []string
	for _, condition := range status.Conditions {
		got = append(got, condition.Type)
		a.require(condition.Status == "True" && condition.ObservedGeneration == status.ObservedGeneration && condition.Reason == string(status.Reason),
			"%s has the condition %+v", run.Name, condition)
	}
	slices.Sort(got)
	a.require(slices.Equal(got, want), "%s is %s with the conditions %v", run.Name, status.Phase, got)
	a.require(status.Reason != "" && status.Message != "", "%s is %s without a cause", run.Name, status.Phase)
	a.require(status.Phase.Finished() == (status.FinishedAt != nil), "%s is %s with finishedAt %v", run.Name, status.Phase, status.FinishedAt)
}

// ExpectSynced checks that operations have been requested for exactly these runs, in this order.
func (e *Env) ExpectSynced(runs ...*Run) {
	e.T.Helper()
	var want []types.UID
	for _, run := range runs {
		want = append(want, run.UID)
	}
	requests := func() []types.UID {
		e.auditor.mu.Lock()
		defer e.auditor.mu.Unlock()
		return slices.Clone(e.auditor.requests)
	}
	e.Eventually(func() int { return len(requests()) }).Should(BeNumerically(">=", len(want)))
	e.Consistently(requests, "300ms").Should(Equal(want))
}

// MostActive returns the largest number of runs that have been active at once.
func (e *Env) MostActive() int {
	e.auditor.mu.Lock()
	defer e.auditor.mu.Unlock()
	return e.auditor.mostActive
}

// Last returns the last status that the run was seen with, even if it has been deleted.
func (r *Run) Last() v1alpha1.ApplicationSyncStatus {
	r.env.auditor.mu.Lock()
	defer r.env.auditor.mu.Unlock()
	if run := r.env.auditor.runs[r.UID]; run != nil {
		return run.Status
	}
	return v1alpha1.ApplicationSyncStatus{}
}

// Synced returns, in order, the Application of each operation that runs have requested. That of a sequence's dry run or
// rollback has the prefix "resolve:" or "rollback:".
func (e *Env) Synced() (apps []string) {
	e.auditor.mu.Lock()
	defer e.auditor.mu.Unlock()
	for _, uid := range e.auditor.requests {
		if run := e.auditor.runs[uid]; run != nil {
			apps = append(apps, strings.TrimPrefix(cmp.Or(run.Labels[v1alpha1.RoleLabel], "sync")+":"+run.Spec.Application, "sync:"))
		}
	}
	return apps
}
