package sequence

import (
	"maps"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Two sequences agree on an Application through their statuses alone. The newer one claims it, by the phase Pending,
// and creates no run until the older one's status shows that it will not touch the Application again. The older one
// gives way when it sees the claim, if the newer has the rights. A stale view of either only makes the other wait.

// PositionOf returns a sequence's place in the order of creation.
func PositionOf(sequence *Sequence) queue.Position {
	return queue.Locate(sequence, sequence.Status.Queue)
}

// Planned reports whether a sequence has passed its preflight.
func Planned(sequence *Sequence) bool { return len(sequence.Status.Steps) > 0 }

// Overlap reports whether two sequences share an Application, or may, because one has no plan yet.
func Overlap(a, b *Sequence) bool {
	if !Planned(a) || !Planned(b) {
		return true
	}
	names := map[string]bool{}
	for _, entry := range entries(&a.Status) {
		names[entry.Name] = true
	}
	for _, entry := range entries(&b.Status) {
		if names[entry.Name] {
			return true
		}
	}
	return false
}

// neighbours is what the other unfinished sequences mean for this one.
type neighbours struct {
	// older share an Application, or may; oldest first.
	older []*Sequence
	// reserved has the Applications that an older sequence may still sync or judge, with its name.
	reserved map[string]string
	// claimed has the Applications that a newer sequence is about to sync or has synced.
	claimed  map[string][]*Sequence
	replacer *Sequence
	// newer share an Application, and have passed their preflight.
	newer []*Sequence
}

func (a *advance) survey() neighbours {
	n := neighbours{reserved: map[string]string{}, claimed: map[string][]*Sequence{}}
	if a.DryRun() {
		return n
	}
	own := PositionOf(a.sequence)
	for _, other := range a.Others {
		definition := DefinitionOf(other)
		switch status := &other.Status; {
		case other.UID == a.sequence.UID, status.Phase.Finished(), definition.DryRun(), !Overlap(a.sequence, other):
		// Without a ticket, its place within the same second is not settled.
		case PositionOf(other).Compare(own) < 0, status.Queue == nil && !other.CreationTimestamp.After(own.Created):
			n.older = append(n.older, other)
			for step, entry := range entries(status) {
				if atWork(&status.Steps[step], entry) || (status.Stop == nil && stillNeeds(definition, status, step, entry)) {
					n.reserved[entry.Name] = other.Name
				}
			}
		case Planned(other):
			n.newer = append(n.newer, other)
			if a.replacedBy(other) {
				n.replacer = other
			}
			for step, entry := range entries(status) {
				if claims(&status.Steps[step], entry) {
					n.claimed[entry.Name] = append(n.claimed[entry.Name], other)
				}
			}
		}
	}
	slices.SortFunc(n.older, func(x, y *Sequence) int { return PositionOf(x).Compare(PositionOf(y)) })
	return n
}

// atWork reports whether a sequence has a run for an Application, or is about to.
func atWork(step *v1alpha1.StepStatus, entry *v1alpha1.ApplicationResult) bool {
	return inFlight(entry) || rollingBack(entry) || writing(step.WriteBack) || writing(step.Revert)
}

// claims reports whether a sequence has come to an Application.
func claims(step *v1alpha1.StepStatus, entry *v1alpha1.ApplicationResult) bool {
	return claimsByWriting(step) || (entry.Phase != "" && entry.Phase != v1alpha1.StepSkipped && entry.Reason != v1alpha1.ReasonAlreadySucceeded)
}

func (a *advance) replacedBy(newer *Sequence) bool {
	return newer.Spec.ConcurrencyPolicy == v1alpha1.ConcurrencyReplace && newer.Status.Phase != v1alpha1.PhasePending && newer.Status.Stop == nil &&
		a.mayReplace(newer, a.sequence)
}

// stillNeeds reports whether a sequence has yet to sync an Application, or to judge it at a gate.
func stillNeeds(definition Definition, status *v1alpha1.ApplicationSyncSequenceStatus, i int, entry *v1alpha1.ApplicationResult) bool {
	if step := &status.Steps[i]; step.Phase.Finished() || step.Phase == v1alpha1.StepTerminating || step.Reason == v1alpha1.ReasonAlreadySucceeded {
		return false
	}
	return entry.Phase == "" || entry.Phase == v1alpha1.StepPending || (entry.Phase == v1alpha1.StepQueued && entry.Reason == v1alpha1.ReasonSyncWindowClosed) ||
		(entry.Phase == v1alpha1.StepSucceeded && i < len(definition.Steps) && definition.judgesAfterSync(i))
}

// overtaken returns how the sequence is to end, if a newer one replaces it or has come to an Application that it needs.
func (a *advance) overtaken() *lifecycle.State {
	if a.replacer != nil {
		return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonReplaced, "The sequence was replaced by %q.", a.replacer.Name))
	}
	for step, entry := range entries(a.status) {
		// A soak or a check gets to finish, unless the step is held up. Otherwise frequent releases would never pass one.
		judging := entry.Phase == v1alpha1.StepSucceeded && !a.sequence.Spec.Suspend && a.status.Steps[step].Phase == v1alpha1.StepRunning &&
			!held(a.status.Steps[step].Reason)
		if judging || !stillNeeds(a.Definition, a.status, step, entry) {
			continue
		}
		if i := slices.IndexFunc(a.claimed[entry.Name], func(newer *Sequence) bool { return a.maySupersede(newer, step, entry) }); i >= 0 {
			return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonSuperseded,
				"The newer sequence %q has come to Application %q of step %q, so this one goes no further.",
				a.claimed[entry.Name][i].Name, entry.Name, a.Steps[step].Name))
		}
	}
	return nil
}

// waitForTurn returns why the sequence cannot start yet, or nil.
func (a *advance) waitForTurn() *lifecycle.State {
	policy := a.sequence.Spec.ConcurrencyPolicy
	for _, other := range a.older {
		if policy == v1alpha1.ConcurrencyReplace && !a.mayReplace(a.sequence, other) {
			return refuse(v1alpha1.ReasonPermissionDenied, "spec.concurrencyPolicy is Replace, and %q may not sync every Application of "+
				"the earlier sequence %q. Use Queue, or ask its requester to cancel it.", a.requester().Username, other.Name)
		}
	}
	for _, other := range slices.Backward(a.older) {
		status := &other.Status
		judging := status.Reason == v1alpha1.ReasonSoaking || status.Reason == v1alpha1.ReasonVerifying
		switch {
		case !Planned(other), policy == v1alpha1.ConcurrencyReplace:
		case held(status.Reason):
			continue
		case policy == v1alpha1.ConcurrencyForbid:
			return refuse(v1alpha1.ReasonConcurrencyForbidden,
				"Sequence %q is at work on some of these Applications, and spec.concurrencyPolicy is Forbid. Try again later, or use Queue.", other.Name)
		case judging && !needsAnyOf(other, a.sequence):
			continue
		}
		if newest := a.successor(); newest != nil {
			return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonSuperseded,
				"The newer sequence %q waits for the same Applications, and goes next in place of this one. Nothing was synced.", newest.Name))
		}
		a.status.Queue.Behind = other.Name
		return new(lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonWaitingForTurn, "Waiting for the earlier sequence %q.", other.Name))
	}
	return nil
}

// held reports whether a reason is that of a wait which can last for days, and so must hold no other sequence up.
func held(reason v1alpha1.Reason) bool {
	return slices.Contains([]v1alpha1.Reason{
		v1alpha1.ReasonSuspended, v1alpha1.ReasonWaitingForApproval, v1alpha1.ReasonWaitingForMerge, v1alpha1.ReasonSyncWindowClosed,
		v1alpha1.ReasonCreationRefused,
	}, reason)
}

// needsAnyOf reports whether a sequence has yet to sync or judge one of another's Applications.
func needsAnyOf(sequence, other *Sequence) bool {
	definition, names := DefinitionOf(sequence), targetsOf(other)
	for step, entry := range entries(&sequence.Status) {
		if names[entry.Name] != "" && stillNeeds(definition, &sequence.Status, step, entry) {
			return true
		}
	}
	return false
}

// successor returns a newer sequence that makes this waiting one needless, or nil. That is only behind one with a soak
// or checks, where a queue would otherwise grow for as long as releases come faster than they can pass.
func (a *advance) successor() *Sequence {
	if !slices.ContainsFunc(a.older, func(older *Sequence) bool { return older.Status.StartedAt != nil && DefinitionOf(older).judgesAny() }) {
		return nil
	}
	own := targetsOf(a.sequence)
	var newest *Sequence
	for _, newer := range a.newer {
		// A retry is newer only as an object: its pins are old.
		if newer.Status.Reason == v1alpha1.ReasonWaitingForTurn && newer.Status.Stop == nil && newer.Spec.RetryOf == "" &&
			(newest == nil || PositionOf(newer).Compare(PositionOf(newest)) > 0) && covers(targetsOf(newer), own) && a.mayTakeOver(newer) {
			newest = newer
		}
	}
	return newest
}

// targetsOf returns, by Application, a digest of what a sequence changes there, whatever the values and the revisions.
func targetsOf(sequence *Sequence) map[string]string {
	definition, targets := DefinitionOf(sequence), map[string]string{}
	for i := range sequence.Status.Steps {
		parts := []any{definition.SyncOf(i).Resources}
		if template := definition.Steps[i].WriteBack; template != nil {
			parts = append(parts, template.Source, template.Capture)
			for _, image := range template.Images {
				parts = append(parts, image.Name)
			}
			for _, edit := range template.Edits {
				parts = append(parts, edit.File, edit.Document, edit.Copy, slices.Sorted(maps.Keys(edit.Set)))
			}
		}
		digest := hash(parts...)
		for _, entry := range sequence.Status.Steps[i].Applications {
			targets[entry.Name] = digest
		}
	}
	return targets
}

func covers(targets, others map[string]string) bool {
	for app, digest := range others {
		if targets[app] != digest {
			return false
		}
	}
	return true
}
