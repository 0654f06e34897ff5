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

// reviewChanges gives the sequence a new digest if an Application behind a gate has changed.
func reviewChanges(p *pass) {
	if p.status.Digest == "" || p.status.Stop != nil {
		return
	}
	var changes []any
	for step, entry := range entries(p.status) {
		app := p.Apps[entry.Name]
		if app == nil || !p.gated(step) || !yetToSync(&p.status.Steps[step], entry) {
			continue
		}
		// A sequence from a release without fingerprints takes its first here, and keeps its approvals.
		was := entry.Fingerprint
		if entry.Fingerprint = syncplan.Fingerprint(app, p.FingerprintKey); was != "" && !syncplan.HasFingerprint(app, p.FingerprintKey, was) {
			p.status.Steps[step].ChangedApplication, changes = entry.Name, append(changes, entry.Name, entry.Fingerprint)
		}
	}
	if changes == nil {
		return
	}
	// No earlier digest ever returns, so neither does an approval that was void.
	p.status.Digest = "sha256:" + hash(p.status.Digest, changes)
	for i := range p.status.Steps {
		if step := &p.status.Steps[i]; step.Phase == v1alpha1.StepPending {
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
func returnToGate(p *pass, s activeStep) bool {
	if result := s.WriteBack; result != nil && result.Phase == v1alpha1.StepPending {
		s.WriteBack = nil
	}
	if result := s.WriteBack; (result != nil && result.Phase != v1alpha1.StepSucceeded) || tooManyFailures(p, s) {
		return true // Neither starts a sync.
	}
	var busy []string
	for j := range s.Applications {
		switch entry := &s.Applications[j]; {
		case entry.Phase == v1alpha1.StepPending:
			entry.Phase = ""
		case inFlight(entry):
			p.children.cancel(p.children.syncOf(entry), false)
			busy = append(busy, entry.Name)
		}
	}
	switch {
	case len(busy) > 0:
		return s.wait(v1alpha1.ReasonSyncing, "Application %q has changed since the approval. The step starts nothing more, and waits for the runs of %s.",
			s.ChangedApplication, some(busy))
	case !slices.ContainsFunc(s.Applications, func(entry v1alpha1.ApplicationResult) bool { return entry.Phase == "" }):
		s.ChangedApplication = ""
		return true
	}
	askAgain(s.StepStatus)
	s.Phase = v1alpha1.StepPending
	return false
}
