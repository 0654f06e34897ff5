package sequence

import (
	"cmp"
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// revertCommits undoes the write-backs one at a time, newest first. It returns nil when that is over.
func (a *advance) revertCommits(ordered []int) *lifecycle.State {
	steps := slices.DeleteFunc(slices.Clone(ordered), func(i int) bool { return !revertible(&a.status.Steps[i]) })
	slices.SortStableFunc(steps, func(i, j int) int { return cmp.Compare(a.recency(i), a.recency(j)) })
	// A newer sequence may have come and gone by the time that a step's turn comes.
	for _, i := range steps {
		step := &a.status.Steps[i]
		if obstacle := a.obstacleToReverting(step); obstacle != "" {
			if step.Revert = cmp.Or(step.Revert, a.claimWriteBack(roleRevert, i)); writing(step.Revert) {
				a.stopWriteBack(step.Revert, obstacle)
			}
		}
	}
	for _, i := range slices.Backward(steps) {
		step := &a.status.Steps[i]
		switch {
		case step.Revert == nil:
			step.Revert = a.claimWriteBack(roleRevert, i)
		case !writing(step.Revert):
			continue
		case step.Revert.Phase == v1alpha1.StepPending && !a.sequence.Spec.Suspend:
			a.createWriteBack(roleRevert, i, revertSpec(a.Steps[i].WriteBack, step))
		}
		a.status.CurrentStep = step.Name
		return new(a.describeRevert(step))
	}
	return nil
}

func (a *advance) describeRevert(step *v1alpha1.StepStatus) lifecycle.State {
	if a.sequence.Spec.Suspend {
		return suspended(v1alpha1.PhaseRunning)
	}
	reason, detail := v1alpha1.ReasonRollingBack, a.delay(step.Revert.Name)
	if detail != "" {
		reason = v1alpha1.ReasonCreationRefused
	}
	if child := a.WriteBacks[step.Revert.Name]; child != nil && (child.Status.Reason != v1alpha1.ReasonWaitingForController || a.WriteBackOff) {
		// Later sequences take this reason for a gate, so that an unmerged revert blocks no hotfix.
		if detail = child.Status.Message; child.Status.Reason == v1alpha1.ReasonWaitingForMerge {
			reason = v1alpha1.ReasonWaitingForMerge
		}
	}
	return lifecycle.Newf(v1alpha1.PhaseRunning, reason, "Reverting commit %s, of step %q. %s", argocd.Abbreviate(string(step.WriteBack.Commit)), step.Name, detail)
}

// revertible reports whether a rollback has to account for a step's write-back. As with the syncs, what a retry has
// taken over and has had no need to touch is not its to undo.
func revertible(step *v1alpha1.StepStatus) bool {
	result := step.WriteBack
	if result == nil || (result.Commit == "" && !lifecycle.InDoubt(result.Reason)) {
		return false
	}
	return step.StartedAt != nil && slices.ContainsFunc(step.Applications, func(entry v1alpha1.ApplicationResult) bool {
		return entry.Reason != v1alpha1.ReasonAlreadySucceeded
	})
}

// recency orders steps by their commits. One that is not in status.commits has ended its step, so none has followed from it.
func (a *advance) recency(step int) int {
	if n := slices.Index(a.status.Commits, a.status.Steps[step].WriteBack.Commit); n >= 0 {
		return n
	}
	return len(a.status.Commits)
}

// obstacleToReverting says why a step's commit is to stay, or is empty. It stays with an Application that is left alone.
func (a *advance) obstacleToReverting(step *v1alpha1.StepStatus) v1alpha1.Reason {
	if lifecycle.InDoubt(step.WriteBack.Reason) {
		return v1alpha1.ReasonOutcomeUnknown
	}
	for _, entry := range step.Applications {
		switch {
		case entry.Rollback == v1alpha1.RollbackOfAppUnknown:
			return v1alpha1.ReasonOutcomeUnknown
		case entry.Rollback == v1alpha1.RollbackOfAppSyncedSince, len(a.claimed[entry.Name]) > 0:
			return v1alpha1.ReasonOvertaken
		case entry.Reason == v1alpha1.ReasonAlreadySucceeded:
			return v1alpha1.ReasonAlreadySucceeded
		}
	}
	if a.status.Stop != nil {
		return v1alpha1.ReasonSequenceStopped
	}
	return ""
}

// revertSpec delivers a revert as the commit was delivered, but not under the words that describe the change.
func revertSpec(template *v1alpha1.WriteBackTemplate, step *v1alpha1.StepStatus) v1alpha1.ApplicationWriteBackSpec {
	spec := v1alpha1.ApplicationWriteBackSpec{Revert: step.WriteBack.Commit, Delivery: *template.Delivery.DeepCopy(), Promotion: &v1alpha1.WriteBackPromotion{}}
	spec.Application, spec.Source = step.Applications[0].Name, template.Source
	if spec.Commit != nil {
		spec.Commit.Message = ""
	}
	if spec.PullRequest != nil {
		spec.PullRequest.Title, spec.PullRequest.Body = "", ""
	}
	return spec
}

// revertReport says what a rollback has done about the commits.
func (a *advance) revertReport() (undone, standing string) {
	var reverted, failed, left []string
	for _, step := range a.status.Steps {
		if step.Revert == nil {
			continue
		}
		commit := cmp.Or(argocd.Abbreviate(string(step.WriteBack.Commit)), "any commit of step "+string(step.Name))
		switch explained := fmt.Sprintf("%s (%s)", commit, step.Revert.Reason); step.Revert.Phase {
		case v1alpha1.StepSucceeded:
			reverted = append(reverted, commit)
		case v1alpha1.StepSkipped:
			left = append(left, explained)
		default:
			failed = append(failed, explained)
		}
	}
	return listed("Reverted", reverted), listed("Revert failed", failed) + listed("Not reverted", left)
}
