package sequence

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// A write-back is started as a sync is: its result is stored as Pending, which claims the step's Applications, and the
// run is created in a later pass.

// WriteBack is the kind of child that commits.
type WriteBack = v1alpha1.ApplicationWriteBack

// writeBacks yields the write-backs and the reverts that have begun, each with the index of its step.
func writeBacks(status *v1alpha1.ApplicationSyncSequenceStatus) iter.Seq2[int, *v1alpha1.WriteBackResult] {
	return func(yield func(int, *v1alpha1.WriteBackResult) bool) {
		for i := range status.Steps {
			for _, result := range []*v1alpha1.WriteBackResult{status.Steps[i].WriteBack, status.Steps[i].Revert} {
				if result != nil && !yield(i, result) {
					return
				}
			}
		}
	}
}

// writing reports whether a write-back exists, or is about to, and has not ended.
func writing(result *v1alpha1.WriteBackResult) bool { return result != nil && !result.Phase.Finished() }

// claimsByWriting reports whether a step has come to its Applications with a write-back of its own.
func claimsByWriting(step *v1alpha1.StepStatus) bool {
	return step.WriteBack != nil && step.WriteBack.Phase != v1alpha1.StepSkipped && step.WriteBack.Reason != v1alpha1.ReasonAlreadySucceeded
}

// ExpectedWriteBacks is Expected for write-backs.
func ExpectedWriteBacks(sequence *Sequence) (names []string) {
	for _, result := range writeBacks(&sequence.Status) {
		if writing(result) {
			names = append(names, result.Name)
		}
	}
	return names
}

func (a *advance) claimWriteBack(role Role, step int) *v1alpha1.WriteBackResult {
	return &v1alpha1.WriteBackResult{Name: ChildName(a.sequence, role, string(a.Steps[step].Name)), Phase: v1alpha1.StepPending}
}

func (a *advance) createWriteBack(role Role, step int, spec v1alpha1.ApplicationWriteBackSpec) {
	spec.Timeout, spec.Reason, spec.RequestedBy = a.Steps[step].WriteBack.Timeout, a.sequence.Spec.Reason, a.requester()
	child := &WriteBack{ObjectMeta: a.childMeta(role, step, string(a.Steps[step].Name)), Spec: spec}
	a.out.CreateWriteBacks = append(a.out.CreateWriteBacks, child.DeepCopy())
}

// stopWriteBack cancels a write-back even if it has started, since its pull request could stay open for days.
func (a *advance) stopWriteBack(result *v1alpha1.WriteBackResult, reason v1alpha1.Reason) {
	if child := a.WriteBacks[result.Name]; child == nil {
		result.Phase, result.Reason = v1alpha1.StepSkipped, reason
	} else {
		a.cancelWriteBack(child)
	}
}

func (a *advance) cancelWriteBack(child *WriteBack) {
	if !child.Status.Phase.Finished() && !child.Spec.Cancel && !slices.Contains(a.out.CancelWriteBacks, child) {
		a.out.CancelWriteBacks = append(a.out.CancelWriteBacks, child)
	}
}

// recordWriteBacks copies into the status how far each write-back is.
func (a *advance) recordWriteBacks() {
	for i, result := range writeBacks(a.status) {
		switch child := a.WriteBacks[result.Name]; {
		case !writing(result):
			if child != nil {
				a.cancelWriteBack(child) // Its creation may have landed after it was given up.
			}
		case child != nil:
			a.recordWriteBack(&a.status.Steps[i], result, child)
		case result.Phase != v1alpha1.StepPending:
			// Somebody has removed the finalizer. It is never created again.
			result.Phase, result.Reason = v1alpha1.StepFailed, v1alpha1.ReasonOutcomeUnknown
		case a.WriteBackOff, a.rejection(result.Name, result == a.status.Steps[i].Revert) != nil:
			result.Phase, result.Reason = v1alpha1.StepFailed, v1alpha1.ReasonWriteBackFailed
		}
	}
}

func (a *advance) recordWriteBack(step *v1alpha1.StepStatus, result *v1alpha1.WriteBackResult, child *WriteBack) {
	run := &child.Status
	result.Phase, result.Reason, result.Commit = v1alpha1.StepPhase(run.Phase), run.Reason, run.Commit
	if run.PullRequest != nil {
		result.PullRequest = run.PullRequest.URL
	}
	switch {
	case run.Phase == v1alpha1.PhaseSucceeded && run.Revision == "":
		result.Phase, result.Reason = v1alpha1.StepFailed, v1alpha1.ReasonOutcomeUnknown
	case run.Phase.Finished():
	case a.WriteBackOff && child.Spec.Cancel:
		// No controller is left to confirm the stop.
		if result.Phase, result.Reason = v1alpha1.StepCancelled, v1alpha1.ReasonCancelled; run.StartedAt != nil {
			result.Reason = v1alpha1.ReasonTerminationUnconfirmed
		}
	case run.Phase == "" || run.Phase == v1alpha1.PhasePending:
		result.Phase = v1alpha1.StepQueued
	}

	succeeded := result.Phase == v1alpha1.StepSucceeded
	// Others can push to a pull request. Only its success shows that the merged commit holds nothing of theirs.
	if run.Commit != "" && (succeeded || child.Spec.PullRequest == nil) && !slices.Contains(a.status.Commits, run.Commit) {
		a.status.Commits = append(a.status.Commits, run.Commit)
	}
	if succeeded && result == step.WriteBack {
		for j := range step.Applications {
			step.Applications[j].Written.Revision = run.Revision
		}
		a.status.ShortRevision = shortRevision(a.status, a.status.Steps...)
	}
}

// writeBack reports whether the step's syncs have their revision.
func (s stepper) writeBack() bool {
	result := s.step.WriteBack
	switch {
	case !s.writes(s.index):
		return true
	case result == nil:
		s.step.WriteBack = s.claimWriteBack(roleWriteBack, s.index)
		return s.committing()
	case result.Phase == v1alpha1.StepSucceeded:
		return true
	case result.Phase.Finished():
		return s.fail(failureOf(result), "Nothing of the step was synced. %s", s.writeBackCause(result))
	case result.Phase == v1alpha1.StepPending:
		return s.launchWriteBack()
	case result.Reason == "", result.Reason == v1alpha1.ReasonWaitingForController && !s.WriteBackOff:
		return s.committing()
	default:
		return s.wait(result.Reason, "Write-back %s: %s", result.Name, s.WriteBacks[result.Name].Status.Message)
	}
}

func (s stepper) committing() bool {
	return s.wait(v1alpha1.ReasonCommitting, "Committing the changes for %s.", some(namesOf(s.step)))
}

// failureOf returns the reason of a step whose write-back has not succeeded. None leads to a rollback.
func failureOf(result *v1alpha1.WriteBackResult) v1alpha1.Reason {
	switch {
	case lifecycle.InDoubt(result.Reason):
		return v1alpha1.ReasonOutcomeUnknown
	case result.Phase == v1alpha1.StepCancelled:
		return v1alpha1.ReasonWriteBackFailed
	default:
		return cmp.Or(result.Reason, v1alpha1.ReasonWriteBackFailed)
	}
}

// writeBackCause says why a write-back did not succeed, as fully as is still known.
func (a *advance) writeBackCause(result *v1alpha1.WriteBackResult) string {
	text := fmt.Sprintf("Write-back %s ended %s (%s).", result.Name, result.Phase, result.Reason)
	switch child := a.WriteBacks[result.Name]; {
	case child != nil && child.Status.Reason == result.Reason:
		return text + " " + child.Status.Message
	case a.Refused[result.Name].Err != nil:
		return text + " " + a.Refused[result.Name].Err.Error()
	case a.WriteBackOff:
		return text + " The controller has --write-back off."
	default:
		return text
	}
}

func (s stepper) launchWriteBack() bool {
	if s.sequence.Spec.Suspend {
		return s.wait(v1alpha1.ReasonSuspended, "The sequence is suspended.")
	}
	for j := range s.step.Applications {
		entry := &s.step.Applications[j]
		switch app, read := s.Apps[entry.Name]; {
		case s.reserved[entry.Name] != "":
			return s.waitForOlder(entry.Name)
		case s.ReadErr != nil:
			return s.unreachable(v1alpha1.ReasonArgoCDUnavailable)
		case !read:
			return s.committing()
		case app == nil || app.Deleting:
			return s.fail(v1alpha1.ReasonApplicationDeleted, "Nothing was committed: Application %q was deleted.", entry.Name)
		case !s.followsWrittenPin(entry, app):
			return s.fail(v1alpha1.ReasonSourcesChanged, "Nothing was committed: Application %q has another repository or branch than was pinned.", entry.Name)
		}
	}

	template, promotion := s.spec.WriteBack, &v1alpha1.WriteBackPromotion{}
	if !template.AllowBranchMoved {
		promotion.Pin, promotion.Commits = v1alpha1.CommitSHA(s.status.Pins[s.step.Applications[0].Written.Pin].Revision), s.status.Commits
	}
	for _, name := range copiedFrom(template) {
		switch _, entry := s.find(name); {
		case entry == nil || entry.Phase == "":
		case entry.Phase == v1alpha1.StepSucceeded:
			promotion.Deployed = append(promotion.Deployed, v1alpha1.DeployedRevisions{Application: name, Revisions: revisionsOf(s.status, entry)})
		default:
			// maxFailures has let its step pass. A copy would promote what it had before, or what has failed.
			return s.fail(v1alpha1.ReasonValueNotFound, "Nothing was committed: it copies from Application %q, whose sync ended %s.", name, entry.Phase)
		}
	}
	spec := writeBackSpec(template, s.step)
	spec.Promotion = promotion
	s.createWriteBack(roleWriteBack, s.index, spec)
	if delay := s.delay(s.step.WriteBack.Name); delay != "" {
		return s.wait(v1alpha1.ReasonCreationRefused, "%s", delay)
	}
	return s.committing()
}

// followsWrittenPin reports whether a write-back for an Application would still go to the branch that was pinned.
func (s stepper) followsWrittenPin(entry *v1alpha1.ApplicationResult, app *argocd.Application) bool {
	i, err := syncplan.GitSource(app, s.spec.WriteBack.Source)
	return err == nil && s.sameOrigins(entry, app.Sources) && entry.Pins[i] == entry.Written.Pin &&
		onTrackedBranch(s.status.Pins[entry.Written.Pin], app.Sources[i])
}

// writeBackSpec asks for one commit with the changes for each of a step's Applications.
func writeBackSpec(template *v1alpha1.WriteBackTemplate, step *v1alpha1.StepStatus) v1alpha1.ApplicationWriteBackSpec {
	spec := v1alpha1.ApplicationWriteBackSpec{Delivery: template.Delivery}
	for j, name := range namesOf(step) {
		if changes := (v1alpha1.ApplicationChanges{Application: name, Changes: template.Changes}); j == 0 {
			spec.ApplicationChanges = changes
		} else {
			spec.Additional = append(spec.Additional, changes)
		}
	}
	return spec
}

// copiedFrom names the Applications that a write-back takes values from.
func copiedFrom(template *v1alpha1.WriteBackTemplate) (names []string) {
	for _, image := range template.Images {
		if image.From != "" {
			names = append(names, image.From)
		}
	}
	for _, edit := range template.Edits {
		if edit.Copy != nil {
			names = append(names, edit.Copy.From)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// commitReport says what a sequence that has not succeeded leaves in Git, where no rollback has accounted for that.
func (a *advance) commitReport() (report string) {
	var left, uncertain []string
	for _, step := range a.status.Steps {
		switch result := step.WriteBack; {
		case result == nil || step.Revert != nil:
		case result.Commit != "":
			left = append(left, argocd.Abbreviate(string(result.Commit)))
		case lifecycle.InDoubt(result.Reason):
			uncertain = append(uncertain, string(step.Name))
		}
	}
	return listed("Committed, and not reverted", left) + listed("Steps that may have committed", uncertain)
}

// withCommitReport cuts a message so that the report always fits.
func (a *advance) withCommitReport(message string) string {
	report := a.commitReport()
	return lifecycle.Clip(message, v1alpha1.MaxMessageLength-len(report)) + report
}
