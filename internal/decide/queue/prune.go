package queue

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// NeedsGitRead reports whether Argo CD must read Git again just before a run starts. A policy's prune is pinned to the
// commit that lacked the resources, so its sync would delete one whose file has come back while the run waited.
func NeedsGitRead(run *v1alpha1.ApplicationSync, request *argocd.Request) bool {
	return run.Labels[v1alpha1.TriggerLabel] == string(v1alpha1.TriggerPrune) && request.Pinned
}

// HoldPrune returns how such a run waits or ends, or nil if it may start. refreshed is true if a refresh was requested
// after the run's last wait, and before the Application was read.
func HoldPrune(run *v1alpha1.ApplicationSync, app *argocd.Application, refreshed bool) *lifecycle.State {
	back := slices.IndexFunc(app.Resources, func(resource argocd.Resource) bool {
		return !resource.Extraneous && slices.Contains(run.Spec.Resources, resource.ResourceRef)
	})
	switch {
	case !refreshed || app.RefreshPending:
		return new(lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonRefreshing,
			"Waiting for Argo CD to read the sources of Application %q again, before anything is deleted.", app.Name))
	case app.Compared.Failed:
		return new(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonComparisonFailed,
			"Nothing was deleted, because Argo CD cannot tell what the sources of Application %q have now. %s", app.Name, app.Compared.Error))
	case back >= 0:
		return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonSuperseded,
			"%s is back in the sources of Application %q. Nothing was deleted.", syncplan.Describe(app.Resources[back].ResourceRef), app.Name))
	default:
		return nil
	}
}
