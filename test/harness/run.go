package harness

import (
	"fmt"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Run is a test's handle on an ApplicationSync.
type Run struct {
	handle[v1alpha1.ApplicationSync, *v1alpha1.ApplicationSync]
	UID types.UID
}

func (e *Env) runOf(object metav1.Object) *Run {
	run := &Run{UID: object.GetUID()}
	run.Name, run.env = object.GetName(), e
	return run
}

// RunNamed returns the handle on a run that exists.
func (e *Env) RunNamed(name string) *Run {
	return e.runOf(e.runOf(&metav1.ObjectMeta{Name: name}).Get())
}

// Until waits for a status that meets a condition. It fails at once if the run ends without.
func (r *Run) Until(what string, condition func(*v1alpha1.ApplicationSyncStatus) bool) *v1alpha1.ApplicationSyncStatus {
	r.env.T.Helper()
	return until(r.env, r.Name, what, condition, func() (*v1alpha1.ApplicationSyncStatus, *v1alpha1.RunStatus) {
		status := &r.Get().Status
		return status, &status.RunStatus
	})
}

func until[S any](e *Env, name, what string, condition func(S) bool, read func() (S, *v1alpha1.RunStatus)) (status S) {
	e.T.Helper()
	var common *v1alpha1.RunStatus
	explain := func() string {
		common.Conditions = nil // They repeat the message.
		text, _ := yaml.Marshal(status)
		return fmt.Sprintf("%s/%s is not %s:\n%s", e.Namespace, name, what, text)
	}
	e.Eventually(func() bool {
		status, common = read()
		return condition(status) || common.Phase.Finished()
	}).Should(BeTrue(), explain)
	e.Expect(condition(status)).To(BeTrue(), explain)
	return status
}

// Await waits for a phase and a reason.
func (r *Run) Await(phase v1alpha1.Phase, reason v1alpha1.Reason) *v1alpha1.ApplicationSyncStatus {
	r.env.T.Helper()
	return r.Until(fmt.Sprintf("%s (%s)", phase, reason), func(s *v1alpha1.ApplicationSyncStatus) bool {
		return s.Phase == phase && s.Reason == reason
	})
}

// Succeeds waits for the run to end Healthy.
func (r *Run) Succeeds() *v1alpha1.ApplicationSyncStatus {
	r.env.T.Helper()
	return r.Await(v1alpha1.PhaseSucceeded, v1alpha1.ReasonHealthy)
}

// Fails waits for the run to end Failed.
func (r *Run) Fails(reason v1alpha1.Reason) *v1alpha1.ApplicationSyncStatus {
	r.env.T.Helper()
	return r.Await(v1alpha1.PhaseFailed, reason)
}

// Stays waits for a phase and a reason, and checks that they last.
func (r *Run) Stays(phase v1alpha1.Phase, reason v1alpha1.Reason) *v1alpha1.ApplicationSyncStatus {
	r.env.T.Helper()
	status := r.Await(phase, reason)
	r.env.Consistently(func() v1alpha1.RunStatus { return r.Get().Status.RunStatus }).
		Should(And(HaveField("Phase", phase), HaveField("Reason", reason)))
	return status
}

// Reasons returns the reasons in a status's history.
func Reasons(status *v1alpha1.ApplicationSyncStatus) (reasons []v1alpha1.Reason) {
	for _, entry := range status.History {
		reasons = append(reasons, entry.Reason)
	}
	return reasons
}

// Forget removes the run by force, finalizers and all, which the auditor is told to excuse.
func (r *Run) Forget() {
	r.env.T.Helper()
	r.env.auditor.mu.Lock()
	r.env.auditor.forced = r.UID
	r.env.auditor.mu.Unlock()
	r.Delete()
	r.env.Must(r.env.Patch(r.Object(), "metadata: {finalizers: null}"))
}
