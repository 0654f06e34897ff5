package sequence

import (
	"fmt"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// OnlyProgress reports whether a pass has done no more than note how far the syncs are whose runs the stored status
// knows to exist. That can wait to be written: those runs are held until it is, so a later pass finds the same.
func OnlyProgress(stored, next *Sequence, actions Actions) bool {
	before := &stored.Status
	if actions.Any() || before.Reason != v1alpha1.ReasonSyncing || before.ObservedGeneration != stored.Generation {
		return false
	}
	rest := next.Status.DeepCopy()
	rest.Message, rest.Conditions, rest.Progress = before.Message, before.Conditions, before.Progress
	for i, step := range before.Steps {
		if step.Reason != v1alpha1.ReasonSyncing {
			continue
		}
		rest.Steps[i].Message = step.Message
		for j, was := range step.Applications {
			if entry := &rest.Steps[i].Applications[j]; inFlight(&was) && was.Phase != v1alpha1.StepPending {
				entry.Phase, entry.Reason, entry.Changed, entry.Previous = was.Phase, was.Reason, was.Changed, was.Previous
			}
		}
	}
	return lifecycle.Semantic.DeepEqual(before, rest)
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
