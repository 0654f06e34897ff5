package syncrun

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	// pickupPatience is how long a pickup may take before the run says that it waits for one.
	pickupPatience = 5 * time.Second
	// watchPatience is how long the watch gets to deliver a result that a live read came too late for.
	watchPatience = 5 * time.Second
)

// identify saves what tells the run's operation from a later one that has inherited its marker.
func (a *advance) identify() {
	request := a.Trail.Request
	if request == nil && a.App != nil && a.App.Requested.MarkedFor(a.run.UID) {
		request = a.App.Requested
	}
	if a.record.RequestDigest == "" && isRuns(a.run, request) {
		a.record.Initiator, a.record.RequestDigest = lifecycle.Clip(request.Initiator, maxInitiatorLength), request.Digest
	}
	switch {
	case a.App != nil && isPickedUp(a.App, a.run.UID) && isRuns(a.run, &a.App.State.Operation):
		a.record.StartedAt = new(metav1.NewTime(a.App.State.StartedAt))
	case !a.Trail.StartedAt.IsZero() && isRuns(a.run, a.Trail.Request):
		a.record.StartedAt = new(metav1.NewTime(a.Trail.StartedAt))
	}
	if request != nil || a.Trail.Seen() {
		a.markStarted()
	}
}

func (a *advance) markStarted() {
	if a.status.StartedAt != nil {
		return
	}
	a.status.StartedAt, a.status.Attempts = lifecycle.Stamp(a.record.RequestedAt.Time), 1
	if a.status.Stop == nil {
		a.enter(a.syncing())
	}
}

func (a *advance) syncing() lifecycle.State {
	return lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonSyncing, "%s is syncing Application %q.", a.syncer(), a.run.Spec.Application)
}

// progress records what the operation in flight has done, and says what it waits for.
func (a *advance) progress() lifecycle.State {
	running := func(reason v1alpha1.Reason, format string, args ...any) lifecycle.State {
		return lifecycle.Newf(v1alpha1.PhaseRunning, reason, format, args...)
	}
	state := a.App.State
	if !state.MarkedFor(a.run.UID) || state.Phase.Completed() {
		if !a.reached(a.record.RequestedAt.Add(pickupPatience)) {
			return a.syncing()
		}
		return running(v1alpha1.ReasonWaitingForPickup, "Argo CD has not picked the sync up. Check that its application controller "+
			"runs and serves this namespace, and that the Application has no skip-reconcile annotation.")
	}

	a.recordState(state)
	switch {
	case state.BackingOff():
		return running(v1alpha1.ReasonRetrying, "Attempt %d failed, and will be retried: %s", a.status.Attempts, state.Message)
	// Under a window that allows manual syncs, Argo CD says this for a moment too.
	case argocd.SaysWindowClosed(state.Message) && a.reached(a.record.RequestedAt.Add(pickupPatience)):
		return running(v1alpha1.ReasonSyncWindowClosed, "A sync window has closed, and the sync is held until it opens.")
	case argocd.SaysPruneUnconfirmed(state.Message):
		return running(v1alpha1.ReasonWaitingForPruneConfirmation,
			"Confirm with `argocd app confirm-deletion %s`. %s says: %s", a.App.Name, a.syncer(), state.Message)
	case state.Message != "":
		return running(v1alpha1.ReasonSyncing, "%s is syncing Application %q: %s", a.syncer(), a.App.Name, state.Message)
	default:
		return a.syncing()
	}
}

// Attempts returns how often Argo CD has tried an operation.
func Attempts(state *argocd.OperationState) int32 {
	count := state.RetryCount + 1
	// Argo CD counts a retry when it schedules it, which is before it runs, if it ever does.
	if state.BackingOff() {
		count--
	}
	return int32(min(max(count, 1), math.MaxInt32)) //nolint:gosec // Clamped.
}

// whileRunning stays in the given state, unless the operation is to be stopped.
func (a *advance) whileRunning(state lifecycle.State) {
	if a.status.Stop == nil {
		cause := a.stopCause(state)
		if cause == nil {
			a.enter(state)
			return
		}
		if a.App != nil && a.App.AutoSync && a.status.Engine == nil && !a.dryRun() {
			cause = new(lifecycle.Newf(cause.Phase, cause.Reason,
				"%s Auto-sync does not restart a stopped sync; it goes on with the next revision, or after a full run.", cause.Message))
		}
		// No action yet: the decision is stored first, so that a restart cannot take the stop for a failure.
		a.status.Stop = &v1alpha1.StopRecord{
			RequestedAt: *v1alpha1.NewInstant(a.now), Phase: cause.Phase, Reason: cause.Reason, Message: cause.Message,
		}
	} else if NeedsTerminating(a.run, a.App) {
		a.action = Terminate
	}

	stop := a.status.Stop
	// Time in which no controller was there to ask does not count against Argo CD.
	asking := stop.RequestedAt.Time
	if a.Notes.FollowedSince.After(asking) {
		asking = a.Notes.FollowedSince
	}
	if a.reached(asking.Add(a.Timing.TerminationGrace)) {
		suspect := "Argo CD's application controller and, before Argo CD 3.6, the sync windows"
		if a.status.Engine != nil {
			suspect = "that the destination cluster answers"
		}
		a.enter(lifecycle.Newf(stop.Phase, v1alpha1.ReasonTerminationUnconfirmed,
			"%s did not confirm within %s that the sync has stopped, so it may still be running. Later runs wait for it. "+
				"Check %s. Why it was stopped: %s", a.syncer(), a.Timing.TerminationGrace, suspect, stop.Message))
		return
	}
	a.enter(lifecycle.Newf(v1alpha1.PhaseTerminating, stop.Reason, "Waiting for the sync to stop. %s", stop.Message))
}

func (a *advance) stopCause(state lifecycle.State) *lifecycle.State {
	if cause := cmp.Or(a.applicationGone(), a.interruption()); cause != nil {
		return cause
	}
	if state.Reason == v1alpha1.ReasonRetrying && argocd.SaysUnknownRevision(a.App.State.Message) {
		return new(unknownRevision(a.App.State))
	}
	if a.overdue() {
		return new(lifecycle.Newf(v1alpha1.PhaseTimedOut, v1alpha1.ReasonSyncTimeout,
			"The sync did not finish within the timeout of %s. Last state: %s", a.settings.Timeout, state.Message))
	}
	return nil
}

func stopState(stop *v1alpha1.StopRecord) *lifecycle.State {
	return &lifecycle.State{Phase: stop.Phase, Reason: stop.Reason, Message: stop.Message}
}

// untouched reports whether no operation has come to the Application since the run decided to request one. Any would
// have replaced the state that was there.
func (a *advance) untouched() bool {
	before := a.record.Before
	return a.App.Requested == nil && a.App.State.Digest() == before.OperationDigest && a.App.NextHistoryID() == before.NextHistoryID
}

// awaitRequest handles a request that was never answered and has left no trace so far.
func (a *advance) awaitRequest() {
	overtaken := a.Traits.Fenced && a.App.ResourceVersion != a.record.Before.ResourceVersion
	switch {
	case !overtaken && !a.reached(a.record.RequestedAt.Add(a.Traits.StartLimit)):
		if a.Notes.RequestErr != nil && a.status.Stop == nil {
			a.enter(lifecycle.Unreachable(&a.status.RunStatus, v1alpha1.PhaseQueued, a.Notes.RequestErr))
		}
	case !a.Traits.Fenced:
		a.enter(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonOutcomeUnknown,
			"Argo CD never confirmed the request to sync, and shows no sign of it. It is not sent again, because it could still "+
				"take effect. Check Application %q, then create a new run. Cause: %v",
			a.App.Name, cmp.Or(a.Notes.RequestErr, errors.New("the controller was restarted"))))
	case a.status.Stop != nil:
		a.enter(*stopState(a.status.Stop))
	default:
		// Of this request and the next, the resourceVersion lets only one land.
		Withdraw(a.status)
	}
}

// recover handles an operation that is no longer on the Application and whose result was not seen.
func (a *advance) recover() {
	if a.Notes.MissingSince.IsZero() {
		a.Notes.MissingSince = a.now
	}
	if !a.reached(a.Notes.MissingSince.Add(watchPatience)) {
		return
	}
	entry := a.historyEntry()
	if entry == nil {
		a.enter(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonOutcomeUnknown,
			"The run's operation was replaced or removed before its result was seen, and the Application's history has no entry "+
				"for it. The sync is not repeated. Check Application %q, then create a new run.", a.App.Name))
		return
	}
	a.record.Recovered = true
	a.recordResult(&argocd.OperationState{Phase: argocd.OperationSucceeded, StartedAt: entry.StartedAt, Content: entry.Content}, a.App)
	if !a.status.Phase.Finished() {
		a.afterSuccess()
	}
}

// historyEntry returns the entry that the run's operation left, if there is one that can be no other's.
func (a *advance) historyEntry() *argocd.Deployment {
	record := a.record
	unique := record.Initiator == argocd.RunInitiator(a.run.Name, a.run.UID)
	if a.dryRun() || len(a.run.Spec.Resources) > 0 || (!unique && (record.Initiator == "" || record.StartedAt == nil)) {
		return nil
	}
	for i, entry := range a.App.History {
		if entry.ID >= record.Before.NextHistoryID && entry.Initiator == record.Initiator &&
			(record.StartedAt == nil || record.StartedAt.Time.Equal(entry.StartedAt)) && !a.isImpostors(entry) {
			return &a.App.History[i]
		}
	}
	return nil
}

// isImpostors reports whether the entry was left by an operation that was patched over the run's, and kept its name.
func (a *advance) isImpostors(entry argocd.Deployment) bool {
	return slices.ContainsFunc([]*argocd.Application{a.Trail.Final, a.App}, func(app *argocd.Application) bool {
		return app != nil && app.State.MarkedFor(a.run.UID) && !isRuns(a.run, &app.State.Operation) &&
			app.State.StartedAt.Equal(entry.StartedAt) && a.record.StartedAt == nil
	})
}
