package sequence

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
)

// An approval covers the sources and destinations of the step's Applications. When one changes, so does the digest, and
// no earlier approval counts for a step that has yet to open. A step that is open goes back to its gate if the change is
// to one of its own Applications. Each run carries the fingerprint too, so the sync controller has the last word.

// gated reports whether a step needs approvals.
func (d Definition) gated(step int) bool { return d.Steps[step].Approval != nil && !d.DryRun() }

// underReview reports whether a change to an Application would still be deployed on the strength of an approval.
func underReview(definition Definition, status *v1alpha1.ApplicationSyncSequenceStatus, step int, entry *v1alpha1.ApplicationResult) bool {
	return definition.gated(step) && yetToSync(&status.Steps[step], entry)
}

// UnderReview names the Applications whose changes void approvals.
func UnderReview(sequence *Sequence) (names []string) {
	definition, status := DefinitionOf(sequence), &sequence.Status
	for step, entry := range entries(status) {
		if status.Digest != "" && status.Stop == nil && underReview(definition, status, step, entry) {
			names = append(names, entry.Name)
		}
	}
	return names
}

// review gives the sequence a new digest if an Application behind a gate has changed.
func (a *advance) review() {
	if a.status.Digest == "" || a.status.Stop != nil {
		return
	}
	var changes []any
	for step, entry := range entries(a.status) {
		app := a.Apps[entry.Name]
		if app == nil || !underReview(a.Definition, a.status, step, entry) {
			continue
		}
		// A sequence from a release without fingerprints takes its first here, and keeps its approvals.
		was := entry.Fingerprint
		if entry.Fingerprint = syncplan.Fingerprint(app, a.FingerprintKey); was != "" && was != entry.Fingerprint {
			a.status.Steps[step].ChangedApplication, changes = entry.Name, append(changes, entry.Name, entry.Fingerprint)
		}
	}
	if changes == nil {
		return
	}
	// No earlier digest ever returns, so neither does an approval that was void.
	a.status.Digest = "sha256:" + hash(a.status.Digest, changes)
	for i := range a.status.Steps {
		if step := &a.status.Steps[i]; step.Phase == v1alpha1.StepPending {
			askAgain(step)
		}
	}
}

func askAgain(step *v1alpha1.StepStatus) {
	if step.ApprovedBy = nil; step.ApprovalRequestedAt != nil {
		step.ApprovalRequestedAt, step.AskedAgain = nil, step.AskedAgain+1
	}
}

// lapsed reports whether a step was opened by approvals that no longer cover it.
func lapsed(step *v1alpha1.StepStatus) bool {
	return step.Phase == v1alpha1.StepRunning && step.ChangedApplication != ""
}

// withdrawn reports whether a run has ended for want of an approval, and has left its Application as it was.
func withdrawn(step *v1alpha1.StepStatus, run *v1alpha1.ApplicationSyncStatus) bool {
	return step.Phase == v1alpha1.StepRunning && !mayHaveApplied(run) && run.Phase == v1alpha1.PhaseCancelled &&
		(run.Reason == v1alpha1.ReasonSourcesChanged || (run.Reason == v1alpha1.ReasonCancelled && lapsed(step)))
}

// returnToGate takes back what a lapsed step has not started, and makes it Pending once the rest has ended. It reports
// whether the step goes on as it is instead, because it has failed or has nothing left to start.
func (s stepper) returnToGate() bool {
	if result := s.step.WriteBack; result != nil && result.Phase == v1alpha1.StepPending {
		s.step.WriteBack = nil
	}
	if result := s.step.WriteBack; (result != nil && result.Phase != v1alpha1.StepSucceeded) || s.tooManyFailures() {
		return true // Neither starts a sync.
	}
	var busy []string
	for j := range s.step.Applications {
		switch entry := &s.step.Applications[j]; {
		case entry.Phase == v1alpha1.StepPending:
			entry.Phase = ""
		case inFlight(entry):
			s.cancel(s.syncOf(entry), false)
			busy = append(busy, entry.Name)
		}
	}
	switch {
	case len(busy) > 0:
		return s.wait(v1alpha1.ReasonSyncing, "Application %q has changed since the approval. The step starts nothing more, and waits for the runs of %s.",
			s.step.ChangedApplication, some(busy))
	case !slices.ContainsFunc(s.step.Applications, func(entry v1alpha1.ApplicationResult) bool { return entry.Phase == "" }):
		s.step.ChangedApplication = ""
		return true
	}
	askAgain(s.step)
	s.step.Phase = v1alpha1.StepPending
	return false
}
