package syncrun

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// followEngine returns the progress of a sync that the engine applies. The run holds it, so it is never lost. It counts
// only beside the Application that it was made on, without which a success cannot be verified.
func (a *advance) followEngine() (argocd.Progress, *argocd.Application) {
	sync := argocd.ProgressOfEngine(a.status)
	a.record.StartedAt = new(metav1.NewTime(sync.StartedAt))
	a.markStarted()
	switch {
	case a.App == nil || a.applicationGone() != nil:
		return argocd.Progress{}, a.App
	case sync.InFlight() && !a.Traits.Applies:
		a.enter(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonOutcomeUnknown,
			"The engine began this sync, and the controller now runs with another --executor, which cannot go on with it. "+
				"Check Application %q, then create a new run.", a.App.Name))
	}
	return sync, a.App
}
