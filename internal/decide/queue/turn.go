package queue

import (
	"errors"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// WindowClosed is the state of a run that has its turn and waits for a sync window.
func WindowClosed(project, cause string) lifecycle.State {
	return lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonSyncWindowClosed,
		"Waiting for the sync windows of project %q to allow a sync: %s.", project, cause)
}

// LimitReached is the state of a run that has its turn and waits for room under one of the operator's limits.
func LimitReached(limit string, capacity int) lifecycle.State {
	return lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonConcurrencyLimit,
		"Waiting for room under the operator's limit of %d at once for %s.", capacity, limit)
}

// Refusal is the state of a run after Argo CD has refused it, with nothing synced. It is final unless the cause can
// pass by itself.
func Refusal(run *v1alpha1.ApplicationSync, err error) lifecycle.State {
	fail := func(reason v1alpha1.Reason, remedy string) lifecycle.State {
		return lifecycle.Newf(v1alpha1.PhaseFailed, reason,
			"Cannot sync Application %q in namespace %q. %s Cause: %v", run.Spec.Application, run.Namespace, remedy, err)
	}
	switch {
	case errors.Is(err, argocd.ErrNotFound):
		return fail(v1alpha1.ReasonApplicationNotFound, "Check spec.application, and create the run in the Application's namespace.")
	case errors.Is(err, argocd.ErrDenied):
		return fail(v1alpha1.ReasonPermissionDenied, "Give the controller the right to sync it.")
	case errors.Is(err, argocd.ErrUnknownRevision):
		return fail(v1alpha1.ReasonUnknownRevision, "Check the revision, and that it has been pushed.")
	case errors.Is(err, argocd.ErrRejected):
		return fail(v1alpha1.ReasonSyncRejected, "Mend the cause and create a new run.")
	case errors.Is(err, argocd.ErrBusy), errors.Is(err, argocd.ErrStale):
		return lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonApplicationBusy, "Waiting for an Argo CD sync started elsewhere to finish.")
	case errors.Is(err, argocd.ErrWindowClosed):
		return lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonSyncWindowClosed, "Waiting for the sync windows to allow a sync.")
	default:
		return lifecycle.Unreachable(&run.Status.RunStatus, v1alpha1.PhaseQueued, err)
	}
}
