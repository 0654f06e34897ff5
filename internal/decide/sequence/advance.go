package sequence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/check"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Facts is all that is known around a sequence.
type Facts struct {
	// Children are by name. One that Expected names and that is not here does not exist.
	Children map[string]*v1alpha1.ApplicationSync
	// WriteBacks are the children of that kind, with ExpectedWriteBacks in place of Expected.
	WriteBacks map[string]*WriteBack
	// Refused has, by name, the children that the API server has not created.
	Refused map[string]Refusal
	// Others are the namespace's unfinished sequences.
	Others []*Sequence
	// Original is the sequence that spec.retryOf names, before the preflight.
	Original *Sequence

	// Apps has those that were read, with nil for one that does not exist: before the preflight all that the steps
	// name or select, and afterwards those that Needs names.
	Apps map[string]*argocd.Application
	// Copied has in the same way, before the preflight, those that write-backs copy from.
	Copied map[string]*argocd.Application
	// ReadErr is set if some could not be read.
	ReadErr error
	// Current is true if all of Apps were read for this very pass.
	Current bool
	// Refreshed has the Applications for which a refresh was requested before they were read.
	Refreshed map[string]bool

	// ResourceNotes are those of earlier Actions. After a restart, a soak goes back to the notes of its runs.
	ResourceNotes map[string]v1alpha1.ResourceNotes

	// FollowedSince is when this process first advanced the sequence.
	FollowedSince time.Time

	// FingerprintKey is that of syncplan.Fingerprint.
	FingerprintKey string

	Rights *access.Rights
	Checks map[check.Key]check.Result
	Hosts  check.Hosts
	// WriteBackOff is true if no controller carries write-backs out.
	WriteBackOff bool
}

// Actions are to be taken once the status is stored, and not otherwise.
type Actions struct {
	Create []*v1alpha1.ApplicationSync
	Cancel []*v1alpha1.ApplicationSync

	CreateWriteBacks, CancelWriteBacks []*WriteBack

	// Refresh has the Applications to refresh, unless that was already requested or is pending.
	Refresh []string
	// Jobs are all the checks that are to be running.
	Jobs []check.Job
	// Warnings are about objects that were left behind.
	Warnings []string
	// ResourceNotes are to be remembered for the Applications in a soak, whether or not the status is stored. They change
	// with every commit, and the status has no room for them.
	ResourceNotes map[string]v1alpha1.ResourceNotes
	// Confirm asks for another pass, with Facts.Current.
	Confirm bool
	WakeAt  time.Time
}

// Any reports whether there is more to do than to set a timer.
func (a Actions) Any() bool {
	return a.Confirm || len(a.Create)+len(a.Cancel)+len(a.CreateWriteBacks)+len(a.CancelWriteBacks)+len(a.Refresh)+len(a.Jobs)+len(a.Warnings) > 0
}

type advance struct {
	Facts
	Definition
	neighbours
	sequence *Sequence
	status   *v1alpha1.ApplicationSyncSequenceStatus
	now      time.Time
	out      Actions
}

// Advance updates the status of an unfinished sequence.
func Advance(sequence *Sequence, facts Facts, now time.Time) Actions {
	a := &advance{Facts: facts, Definition: DefinitionOf(sequence), sequence: sequence, status: &sequence.Status, now: now}
	if a.status.Queue == nil {
		a.status.Queue = &v1alpha1.QueueStatus{Ticket: sequence.ResourceVersion}
	}
	a.status.Queue.Behind, a.status.CurrentStep = "", ""
	a.status.Admitted = facts.Rights.Admitted(sequence, &a.status.RunStatus)
	lifecycle.Enter(&a.status.RunStatus, a.next(), 0, now)
	a.status.Progress = progress(a.status)
	return a.out
}

func (a *advance) next() lifecycle.State {
	if !Planned(a.sequence) {
		if state := cmp.Or(lifecycle.Cancellation(a.sequence, &a.sequence.Spec.RunSpec), a.hold()); state != nil {
			return *state
		}
		if a.ReadErr != nil {
			return lifecycle.Unreachable(&a.status.RunStatus, v1alpha1.PhaseQueued, a.ReadErr)
		}
		if refusal := a.preflight(); refusal != nil {
			return *refusal
		}
	}
	a.neighbours = a.survey()
	a.recordChildren()
	a.recordWriteBacks()
	a.noteStop()
	if hold := a.hold(); hold != nil && hold.Phase.Finished() {
		a.stop(*hold)
	} else if hold != nil && a.status.Stop == nil {
		return *hold
	}
	wait := a.begin()
	if objections := Objections(a.sequence, a.recordOf); len(objections) > 0 {
		a.stop(objections[0].State)
		a.out.Create, a.out.Refresh = nil, nil
	} else if wait != nil {
		return *wait
	}

	a.review()
	ordered, _ := a.order()
	for _, i := range ordered {
		a.advanceStep(i)
	}
	if a.status.Rollback == "" && a.status.Stop == nil && a.wantsRollback() {
		a.status.Rollback = v1alpha1.RollbackRunning
		// What was decided for other steps before this was known is taken back.
		a.out.Create, a.out.CreateWriteBacks = nil, nil
		for _, i := range ordered {
			a.advanceStep(i)
		}
	}
	return a.conclude(ordered)
}

// recordOf returns the record of an Application that was read, or else an empty one.
func (f Facts) recordOf(name string) deployed.Record {
	if app := f.Apps[name]; app != nil {
		return app.Deployed
	}
	return deployed.Record{}
}

// reached reports whether t has come, and sets a timer for it if not.
func (a *advance) reached(t time.Time) bool {
	if a.now.Before(t) {
		a.out.WakeAt = lifecycle.Earliest(a.out.WakeAt, t)
		return false
	}
	return true
}

func (a *advance) stop(cause lifecycle.State) {
	if a.status.Stop == nil {
		a.status.Stop = &v1alpha1.StopRecord{RequestedAt: *v1alpha1.NewInstant(a.now), Phase: cause.Phase, Reason: cause.Reason, Message: cause.Message}
	}
}

// noteStop records the first cause to end the sequence early.
func (a *advance) noteStop() {
	spec, clock := &a.sequence.Spec, a.status.Clock
	for _, cause := range []*lifecycle.State{lifecycle.Cancellation(a.sequence, &spec.RunSpec), a.overtaken()} {
		if cause != nil {
			a.stop(*cause)
		}
	}
	switch {
	case clock == nil:
		return
	case spec.Suspend && clock.PausedAt == nil:
		clock.PausedAt = v1alpha1.NewInstant(a.now)
	case !spec.Suspend && clock.PausedAt != nil:
		clock.Since, clock.PausedAt = *v1alpha1.NewInstant(clock.Since.Add(a.now.Sub(clock.PausedAt.Time))), nil
	}
	if limit := spec.Timeout.Or(0); limit > 0 && !spec.Suspend && a.reached(clock.Since.Add(limit)) {
		a.stop(lifecycle.Newf(v1alpha1.PhaseTimedOut, v1alpha1.ReasonSequenceTimeout,
			"The sequence did not finish within its timeout of %s. Last state: %s", limit, a.status.Message))
	}
}

// begin takes the sequence through its queue and pins its revisions. It returns nil once the steps are to be advanced.
func (a *advance) begin() *lifecycle.State {
	status := a.status
	if status.Stop != nil || status.Digest != "" {
		return nil
	}
	if a.sequence.Spec.Suspend {
		if status.StartedAt == nil {
			status.Queue.Since = nil
			return new(suspended(v1alpha1.PhasePending))
		}
		return new(suspended(v1alpha1.PhaseRunning))
	}
	if status.StartedAt == nil {
		if status.Queue.Since == nil {
			status.Queue.Since = v1alpha1.NewInstant(a.now)
		}
		if wait := a.waitForTurn(); wait != nil && !wait.Phase.Finished() {
			return wait
		} else if wait != nil {
			a.stop(*wait)
			return nil
		}
		status.StartedAt, status.Clock = lifecycle.Stamp(a.now), &v1alpha1.Clock{Since: *v1alpha1.NewInstant(a.now)}
	}
	if wait := a.pin(); status.Stop == nil {
		return wait
	}
	a.out = Actions{}
	return nil
}

func suspended(phase v1alpha1.Phase) lifecycle.State {
	return lifecycle.Newf(phase, v1alpha1.ReasonSuspended, "The sequence is suspended, and starts nothing new. Set spec.suspend to false to go on.")
}

// conclude returns the state of the whole, from its steps and its rollback.
func (a *advance) conclude(ordered []int) lifecycle.State {
	stop, unfinished := a.status.Stop, a.busiestStep()
	childrenLeft := false
	for _, child := range a.Children {
		childrenLeft = childrenLeft || !child.Status.Phase.Finished()
		if stop != nil {
			// Where nobody has asked for the stop, it is better to let a sync finish than to leave it half done.
			unasked := stop.Reason == v1alpha1.ReasonSuperseded || stop.Reason == v1alpha1.ReasonRolledBack || stop.Reason == v1alpha1.ReasonGateFailed
			a.cancel(child, !unasked || a.sequence.Spec.Cancel || a.sequence.DeletionTimestamp != nil)
		}
	}
	if unfinished == nil && a.status.Rollback == v1alpha1.RollbackRunning {
		if wait := a.rollBack(ordered); wait != nil && stop == nil {
			return *wait
		}
	}

	switch {
	case stop != nil && (unfinished != nil || childrenLeft || a.status.Rollback == v1alpha1.RollbackRunning):
		return lifecycle.Newf(v1alpha1.PhaseTerminating, stop.Reason, "Waiting for the %s to stop. %s", a.work(), stop.Message)
	case stop != nil && a.status.Rollback == "":
		return lifecycle.State{Phase: stop.Phase, Reason: stop.Reason, Message: a.withCommitReport(stop.Message)}
	case unfinished == nil:
		return a.outcome()
	case a.sequence.Spec.Suspend:
		return suspended(v1alpha1.PhaseRunning)
	case unfinished.Phase == v1alpha1.StepTerminating:
		a.status.CurrentStep = unfinished.Name
		return lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonSyncing, "Step %q is ending, and waits for its %s: %s", unfinished.Name, a.work(), unfinished.Message)
	default:
		a.status.CurrentStep = unfinished.Name
		return lifecycle.Newf(v1alpha1.PhaseRunning, unfinished.Reason, "Step %q: %s", unfinished.Name, unfinished.Message)
	}
}

// work names what has to stop before the sequence can end.
func (a *advance) work() string {
	if len(ExpectedWriteBacks(a.sequence)) > 0 {
		return "write-backs, syncs and checks"
	}
	return "syncs and checks"
}

// busiestStep returns the unfinished step that speaks for the sequence. It is at a gate only if no step is syncing,
// which is what later sequences go by.
func (a *advance) busiestStep() (busiest *v1alpha1.StepStatus) {
	idleness := func(step *v1alpha1.StepStatus) int {
		return slices.Index([]v1alpha1.Reason{
			v1alpha1.ReasonSoaking, v1alpha1.ReasonVerifying, v1alpha1.ReasonCreationRefused, v1alpha1.ReasonWaitingForMerge,
			v1alpha1.ReasonWaitingForApproval, v1alpha1.ReasonWaitingForDependencies, v1alpha1.ReasonAlreadySucceeded,
		}, step.Reason)
	}
	for i := range a.status.Steps {
		if step := &a.status.Steps[i]; !step.Phase.Finished() && (busiest == nil || idleness(step) < idleness(busiest)) {
			busiest = step
		}
	}
	return busiest
}

// outcome returns how a sequence ends whose steps have all ended by themselves.
func (a *advance) outcome() lifecycle.State {
	for _, phase := range []v1alpha1.StepPhase{v1alpha1.StepFailed, v1alpha1.StepTimedOut, v1alpha1.StepCancelled, v1alpha1.StepSkipped} {
		if i := slices.IndexFunc(a.status.Steps, func(step v1alpha1.StepStatus) bool { return step.Phase == phase }); i >= 0 {
			step, end := a.status.Steps[i], v1alpha1.PhaseFailed
			if phase == v1alpha1.StepTimedOut {
				end = v1alpha1.PhaseTimedOut
			}
			a.status.CurrentStep = step.Name
			// The cause is cut so that the account of the rollback always fits.
			return lifecycle.Newf(end, step.Reason, "Step %q: %s%s%s", step.Name, lifecycle.Clip(step.Message, 600), a.rollbackReport(), a.commitReport())
		}
	}
	var tolerated []string
	for _, entry := range entries(a.status) {
		if entry.Phase != v1alpha1.StepSucceeded {
			tolerated = append(tolerated, entry.Name)
		}
	}
	switch {
	case len(tolerated) > 0:
		return lifecycle.Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonFailuresTolerated,
			"All steps succeeded at %s, with failures that maxFailures allows: %s.", a.status.ShortRevision, some(tolerated))
	case a.DryRun():
		note := ""
		if slices.ContainsFunc(a.Steps, func(step v1alpha1.Step) bool { return step.WriteBack != nil }) {
			note = " Nothing was committed, so the changes of writeBack were not tried."
		}
		return lifecycle.Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonDryRunSucceeded,
			"The dry run passed in all steps at %s. Nothing was changed.%s", a.status.ShortRevision, note)
	default:
		return lifecycle.Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonCompleted, "All steps succeeded at %s.", cmp.Or(a.status.ShortRevision, "no revision"))
	}
}

// some lists the first few names.
func some(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// listed is a sentence of a report, or empty if there are no names.
func listed(label string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(" %s: %s.", label, some(names))
}

func progress(status *v1alpha1.ApplicationSyncSequenceStatus) string {
	if len(status.Steps) == 0 {
		return ""
	}
	var synced, all int
	for _, entry := range entries(status) {
		if all++; entry.Phase == v1alpha1.StepSucceeded {
			synced++
		}
	}
	return fmt.Sprintf("%d/%d", synced, all)
}
