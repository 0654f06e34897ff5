package queue

import (
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Facts describe one Application's queue.
type Facts struct {
	// Waiting are the unfinished runs that have not started, in order.
	Waiting []*v1alpha1.ApplicationSync
	// Active is the run that has started and not finished, if any.
	Active *v1alpha1.ApplicationSync
	// App is nil if it could not be read, and ReadErr says why.
	App     *argocd.Application
	ReadErr error
	// RefreshedFor has the runs for which a refresh was requested before App was read.
	RefreshedFor map[types.UID]bool
	Rights       *access.Rights
	// Window need only be set if a run that is not suspended is Automatic.
	Window argocd.Window
}

// Automatic reports whether the sync windows take a run for auto-sync. A rollback mends a sync that they have allowed,
// and a dry run changes nothing.
func Automatic(run *v1alpha1.ApplicationSync) bool {
	return run.Labels[v1alpha1.PolicyLabel] != "" && run.Labels[v1alpha1.RoleLabel] != v1alpha1.RoleRollback && changes(run)
}

// Verdict is what becomes of one waiting run.
type Verdict struct {
	Run *v1alpha1.ApplicationSync
	// State is where the run waits, or how it ends. It is unset if Turn is set.
	State lifecycle.State
	// Turn is the sync to request, if only sync windows and the operator's limits can still hold the run back.
	Turn *argocd.Request
	// Refresh is true if the Application must be refreshed before the run can be judged.
	Refresh bool
	Behind  string
	Since   *v1alpha1.Instant
	// WakeAt is when the verdict changes if nothing else happens.
	WakeAt time.Time
}

// Decide returns a verdict for each waiting run, in order. At most one has a Turn.
func Decide(facts Facts, now time.Time) []Verdict {
	replacer := Replacer(facts, now)
	ahead := facts.Active
	changing := changes(ahead) || (facts.App != nil && facts.App.Requested != nil && !facts.App.Requested.DryRun)
	verdicts := make([]Verdict, len(facts.Waiting))
	for i, run := range facts.Waiting {
		verdict, request := examine(run, facts, now)
		switch {
		case verdict.State.Phase.Finished():
		case replacer != nil && Compare(run, replacer) < 0:
			verdict = Verdict{Run: run, State: Replaced(replacer)}
		case verdict.State.Phase != v1alpha1.PhasePending:
			verdict.place(request, ahead, changing, facts)
			verdict.authorize(facts)
			if !verdict.State.Phase.Finished() {
				ahead, changing = run, changing || changes(run)
			}
		}
		verdicts[i] = verdict
	}
	return verdicts
}

// Replacer returns the newest waiting run that cancels those before it, or nil. A run that could not sync itself
// replaces nothing.
func Replacer(facts Facts, now time.Time) *v1alpha1.ApplicationSync {
	for i := len(facts.Waiting) - 1; i >= 0; i-- {
		if run := facts.Waiting[i]; run.Spec.ConcurrencyPolicy == v1alpha1.ConcurrencyReplace {
			if _, request := examine(run, facts, now); request != nil && syncplan.Authorize(run, request, facts.App, facts.Rights) == nil {
				return run
			}
		}
	}
	return nil
}

// Replaced is how a run ends that was created before the replacer.
func Replaced(replacer *v1alpha1.ApplicationSync) lifecycle.State {
	return lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonReplaced, "The run was replaced by ApplicationSync %q.", replacer.Name)
}

// examine judges a run by itself. It returns a request if the run is fit to sync once it has its turn.
func examine(run *v1alpha1.ApplicationSync, facts Facts, now time.Time) (Verdict, *argocd.Request) {
	verdict := Verdict{Run: run}
	var request argocd.Request
	var refusal *syncplan.Refusal
	if facts.App != nil {
		request, refusal = syncplan.Plan(run, facts.App)
	}

	admission := facts.Rights.Admit(run, &run.Status.RunStatus, v1alpha1.PhasePending)
	switch cancellation := lifecycle.Cancellation(run, &run.Spec.RunSpec); {
	case cancellation != nil:
		verdict.State = lifecycle.Newf(cancellation.Phase, cancellation.Reason, "%s Nothing was synced.", cancellation.Message)
	case admission != nil:
		verdict.State = *admission
	case errors.Is(facts.ReadErr, argocd.ErrNotFound):
		verdict.State = Refusal(run, facts.ReadErr)
	case refusal != nil && !refusal.FromStatus:
		verdict.State = refusal.State
	case run.Spec.Suspend:
		verdict.State = lifecycle.Newf(v1alpha1.PhasePending, v1alpha1.ReasonSuspended, "The run is suspended. Set spec.suspend to false to queue it.")
	case run.Spec.NotBefore != nil && now.Before(run.Spec.NotBefore.Time):
		verdict.WakeAt = run.Spec.NotBefore.Time
		verdict.State = lifecycle.Newf(v1alpha1.PhasePending, v1alpha1.ReasonNotYetDue,
			"The run joins the queue at %s (spec.notBefore).", verdict.WakeAt.UTC().Format(time.RFC3339))
	}
	if verdict.State.Phase != "" {
		return verdict, nil
	}

	verdict.Since = queuedSince(run, now)
	if limit := run.Spec.QueueTimeout.Or(0); limit > 0 {
		verdict.WakeAt = verdict.Since.Add(limit)
	}
	switch {
	case !verdict.WakeAt.IsZero() && !now.Before(verdict.WakeAt):
		verdict.State = lifecycle.Newf(v1alpha1.PhaseTimedOut, v1alpha1.ReasonQueueTimeout,
			"The run did not get its turn within spec.queueTimeout (%s). Nothing was synced.%s", run.Spec.QueueTimeout.Or(0), lastWait(run))
	case facts.App == nil:
		verdict.State = lifecycle.Unreachable(&run.Status.RunStatus, v1alpha1.PhaseQueued, facts.ReadErr)
	case refusal == nil && facts.Window.ManualOnly && Automatic(run):
		// It leaves the queue, or it would hold up the manual syncs that the window is there to allow.
		verdict.WakeAt = lifecycle.Earliest(verdict.WakeAt, facts.Window.RecheckAt)
		verdict.State = lifecycle.Newf(v1alpha1.PhasePending, v1alpha1.ReasonSyncWindowClosed,
			"A policy's run waits while the sync windows of project %q allow only manual syncs: %s.", facts.App.Project, facts.Window.Cause)
	case refusal == nil:
		return verdict, &request
	default:
		verdict.refuse(refusal, facts)
	}
	return verdict, nil
}

// refuse ends the run, unless the refusal rests on a status that has yet to be refreshed.
func (v *Verdict) refuse(refusal *syncplan.Refusal, facts Facts) {
	if !refusal.FromStatus || (facts.RefreshedFor[v.Run.UID] && !facts.App.RefreshPending) {
		v.State = refusal.State
		return
	}
	v.Refresh = !facts.App.RefreshPending
	v.State = lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonRefreshing,
		"Waiting for Argo CD to refresh Application %q, to check the run's revision and resources against it.", facts.App.Name)
}

// authorize takes the turn away from a run whose requester may not have it. Rights are asked about only now, so that
// they are current, and a long queue costs nothing.
func (v *Verdict) authorize(facts Facts) {
	if v.Turn == nil {
		return
	}
	refusal := syncplan.Authorize(v.Run, v.Turn, facts.App, facts.Rights)
	if unavailable := facts.Rights.Unavailable(&v.Run.Status.RunStatus, v1alpha1.PhaseQueued); unavailable != nil {
		v.Turn, v.State = nil, *unavailable
	} else if refusal != nil {
		v.Turn = nil
		v.refuse(refusal, facts)
	}
}

func changes(run *v1alpha1.ApplicationSync) bool {
	return run != nil && !ptr.Deref(run.Spec.DryRun, false)
}

// place puts a run that is in the queue behind whatever it waits for, or gives it its turn. changing is true if
// anything ahead of it is more than a dry run.
func (v *Verdict) place(request *argocd.Request, ahead *v1alpha1.ApplicationSync, changing bool, facts Facts) {
	// A rollback has Forbid only so as not to undo somebody's sync, and a dry run must not cost it.
	forbids := v.Run.Spec.ConcurrencyPolicy == v1alpha1.ConcurrencyForbid &&
		(changing || v.Run.Labels[v1alpha1.RoleLabel] != v1alpha1.RoleRollback)
	var blocker string
	switch {
	case ahead != nil:
		blocker = `ApplicationSync "` + ahead.Name + `"`
	case facts.App != nil && facts.App.Requested != nil:
		blocker = describeOperation(facts.App.Requested)
	}

	switch {
	case blocker != "" && forbids:
		*v = Verdict{Run: v.Run, Since: v.Since, State: lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonConcurrencyForbidden,
			"Application %q is busy with %s, and spec.concurrencyPolicy is Forbid. Try again later, or use Queue.",
			v.Run.Spec.Application, blocker)}
	case ahead != nil:
		v.Behind = ahead.Name
		v.State = lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonWaitingForTurn, "Waiting for %s to finish.", blocker)
	case request == nil:
	case blocker != "":
		v.State = lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonApplicationBusy, "Waiting for %s to finish.", blocker)
	default:
		v.Turn = request
	}
}

func describeOperation(operation *argocd.Operation) string {
	switch {
	case operation.Run != "":
		return "an Argo CD operation that another run left behind"
	case operation.Automated:
		return "an automated Argo CD sync"
	case operation.Initiator != "":
		return `an Argo CD sync started by "` + operation.Initiator + `"`
	default:
		return "an Argo CD sync started elsewhere"
	}
}

// queuedSince returns when the run became free to start, whether or not a controller was there to see it.
func queuedSince(run *v1alpha1.ApplicationSync, now time.Time) *v1alpha1.Instant {
	if queue := run.Status.Queue; queue != nil && queue.Since != nil {
		return queue.Since
	}
	if run.Generation > 1 && run.Status.Reason != v1alpha1.ReasonNotYetDue {
		return v1alpha1.NewInstant(now) // It may just have been resumed.
	}
	// The creation time is rounded down, and a wait must not be counted longer than it was.
	since := lifecycle.Earliest(run.CreationTimestamp.Add(time.Second), now)
	if due := run.Spec.NotBefore; due != nil && due.After(since) {
		since = due.Time
	}
	return v1alpha1.NewInstant(since)
}

func lastWait(run *v1alpha1.ApplicationSync) string {
	if run.Status.Phase != v1alpha1.PhaseQueued && run.Status.Reason != v1alpha1.ReasonSyncWindowClosed {
		return ""
	}
	return " Its last state: " + run.Status.Message
}
