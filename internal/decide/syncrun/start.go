package syncrun

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/health"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	maxInitiatorLength = 1024
	maxNameLength      = 253
	maxWordLength      = 64
)

// Begin records the intent to request a sync. It must be stored before the request is made: from then on, the run is
// never started again unless it is certain that the request had no effect.
func Begin(run *v1alpha1.ApplicationSync, app *argocd.Application, request argocd.Request, traits argocd.Traits, now time.Time) {
	status := &run.Status
	recordIntent(run, app, now)
	status.Operation.Before.ResourceVersion = app.ResourceVersion
	status.Operation.Before.OperationDigest = app.State.Digest()
	if app.Compared.Synced {
		status.Operation.Before.SyncedRevisions = deployed.ClipRevisions(app.Compared.Revisions)
	}
	if notes := health.Before(app); notes != (v1alpha1.ResourceNotes{}) {
		status.ResourceNotes = &notes
	}
	if request.Pinned {
		status.Operation.RequestedRevisions = deployed.ClipRevisions(request.Revisions)
	}
	if traits.Fenced {
		status.Operation.Initiator = argocd.RunInitiator(run.Name, run.UID)
	}
	if last := app.LastDeployment(); last != nil {
		status.PreviousRevision, status.PreviousRevisions = SplitRevisions(last.Content)
	}
}

// LandedLate reports whether a fenced request has taken effect after the run had given it up. The marker does not show
// that, since `argocd app sync --info` can put it on any sync.
func LandedLate(run *v1alpha1.ApplicationSync, app *argocd.Application, trail Trail) bool {
	if !slices.ContainsFunc(run.Status.History, func(entry v1alpha1.HistoryEntry) bool { return entry.Reason == v1alpha1.ReasonStarting }) {
		return false
	}
	operations := []*argocd.Operation{trail.Request}
	for _, seen := range []*argocd.Application{app, trail.Final} {
		if seen != nil {
			operations = append(operations, seen.Requested)
		}
		if seen != nil && seen.State != nil {
			operations = append(operations, &seen.State.Operation)
		}
	}
	return slices.ContainsFunc(operations, func(operation *argocd.Operation) bool {
		return operation.MarkedFor(run.UID) && operation.Initiator == argocd.RunInitiator(run.Name, run.UID)
	})
}

// Adopt records a request that has landed late. What the Application was like before is then unknown.
func Adopt(run *v1alpha1.ApplicationSync, app *argocd.Application, now time.Time) {
	recordIntent(run, app, now)
	run.Status.Operation.Initiator = argocd.RunInitiator(run.Name, run.UID)
}

func recordIntent(run *v1alpha1.ApplicationSync, app *argocd.Application, now time.Time) {
	run.Status.Operation = &v1alpha1.OperationRecord{
		RequestedAt: *v1alpha1.NewInstant(now),
		Before: v1alpha1.ApplicationBaseline{
			UID: string(app.UID), Project: lifecycle.Clip(app.Project, maxNameLength), NextHistoryID: app.NextHistoryID(),
		},
	}
	lifecycle.Enter(&run.Status.RunStatus, lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonStarting,
		"Asking Argo CD to sync Application %q.", app.Name), 0, now)
}

// Withdraw undoes Begin, for a request that certainly had no effect.
func Withdraw(status *v1alpha1.ApplicationSyncStatus) {
	status.Operation, status.Engine, status.PreviousRevision, status.PreviousRevisions = nil, nil, "", nil
	status.ResourceNotes = nil
}

// Abandoned reports whether the run ended while its operation could still have been running, or yet to arrive.
func Abandoned(run *v1alpha1.ApplicationSync) bool {
	return run.Status.Phase.Finished() && lifecycle.InDoubt(run.Status.Reason)
}

// Settled reports whether the run has ended, and has not left the engine a sync to stop.
func Settled(run *v1alpha1.ApplicationSync) bool {
	progress := run.Status.Engine
	return run.Status.Phase.Finished() && (progress == nil || argocd.OperationPhase(progress.Phase).Completed())
}

// NeedsTerminating reports whether the run's operation is on the Application and has not been asked to stop. Argo CD
// can write Running over such a request, so it is repeated whenever this holds.
func NeedsTerminating(run *v1alpha1.ApplicationSync, app *argocd.Application) bool {
	if app == nil || run.Status.Operation == nil || !inFlight(run, app) {
		return false
	}
	return app.State == nil || (app.State.MarkedFor(run.UID) && app.State.Phase == argocd.OperationRunning)
}

// inFlight reports whether the run's operation holds the Application. Argo CD goes on with an operation that it has
// picked up even if somebody overwrites .operation.
func inFlight(run *v1alpha1.ApplicationSync, app *argocd.Application) bool {
	if isRuns(run, app.Requested) {
		return app.State == nil || app.State.Phase.Completed() || !app.State.MarkedFor(run.UID) || isRuns(run, &app.State.Operation)
	}
	return app.Requested != nil && run.Status.Operation.StartedAt != nil && ownsState(run, app) && !app.State.Phase.Completed()
}

// isRuns reports whether an operation has the run's marker, and is still what the run asked for.
func isRuns(run *v1alpha1.ApplicationSync, operation *argocd.Operation) bool {
	record := run.Status.Operation
	return operation.MarkedFor(run.UID) && operation.DryRun == ptr.Deref(run.Spec.DryRun, false) && !operation.LocalManifests &&
		(record.Initiator == "" || record.Initiator == operation.Initiator) &&
		(record.RequestDigest == "" || record.RequestDigest == operation.Digest)
}

// AwaitsArgoCD reports whether the run waits for Argo CD to notice a refresh or an operation.
func AwaitsArgoCD(run *v1alpha1.ApplicationSync, app *argocd.Application) bool {
	reason := run.Status.Reason
	return reason == v1alpha1.ReasonWaitingForPickup ||
		(app.RefreshPending && (reason == v1alpha1.ReasonRefreshing || reason == v1alpha1.ReasonWaitingForHealth))
}

// ownsState reports whether the Application's operation state is the run's. The marker alone does not prove it.
func ownsState(run *v1alpha1.ApplicationSync, app *argocd.Application) bool {
	record, state := run.Status.Operation, app.State
	switch {
	case string(app.UID) != record.Before.UID, state == nil, !isRuns(run, &state.Operation), state.Digest() == record.Before.OperationDigest:
		return false
	case record.StartedAt != nil:
		return record.StartedAt.Time.Equal(state.StartedAt)
	}
	// History is written from Argo CD's memory, so it can show that the marker and the name were both inherited.
	last := app.LastDeployment()
	return last == nil || last.ID < record.Before.NextHistoryID || !last.StartedAt.Equal(state.StartedAt) ||
		last.Initiator == state.Operation.Initiator
}

// Owns reports whether the Application's operation state is that of the run, which may not have started.
func Owns(run *v1alpha1.ApplicationSync, app *argocd.Application) bool {
	return run.Status.Operation != nil && ownsState(run, app)
}

// Over returns what is deployed now, for a run that is not to land on anything else.
func Over(app *argocd.Application) *v1alpha1.Baseline {
	if last := app.LastDeployment(); last != nil {
		return &v1alpha1.Baseline{Revisions: deployed.ClipRevisions(last.Revisions)}
	}
	return &v1alpha1.Baseline{}
}

// SplitRevisions returns the revision of a single source, or else the revisions of several.
func SplitRevisions(content argocd.Content) (string, v1alpha1.Revisions) {
	revisions := deployed.ClipRevisions(content.Revisions)
	if !content.MultiSource && len(revisions) == 1 {
		return revisions[0], nil
	}
	return "", revisions
}

// AppliedRevisions returns the revisions in a status, by source.
func AppliedRevisions(status *v1alpha1.ApplicationSyncStatus) []string {
	if status.Revision != "" {
		return []string{status.Revision}
	}
	return status.Revisions
}
