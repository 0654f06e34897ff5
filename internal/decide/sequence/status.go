package sequence

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// entries yields each Application with the index of its step.
func entries(status *v1alpha1.ApplicationSyncSequenceStatus) iter.Seq2[int, *v1alpha1.ApplicationResult] {
	return func(yield func(int, *v1alpha1.ApplicationResult) bool) {
		for i := range status.Steps {
			for j := range status.Steps[i].Applications {
				if !yield(i, &status.Steps[i].Applications[j]) {
					return
				}
			}
		}
	}
}

// applicationsWhere names the Applications that match, each of which is given with the index of its step.
func applicationsWhere(status *v1alpha1.ApplicationSyncSequenceStatus, matches func(int, *v1alpha1.ApplicationResult) bool) (names []string) {
	for step, entry := range entries(status) {
		if matches(step, entry) {
			names = append(names, entry.Name)
		}
	}
	return names
}

// applicationsOf names all the Applications of a planned sequence.
func applicationsOf(sequence *Sequence) sets.Set[string] {
	return sets.New(applicationsWhere(&sequence.Status, func(int, *v1alpha1.ApplicationResult) bool { return true })...)
}

func namesOf(step *v1alpha1.StepStatus) (names []string) {
	for _, entry := range step.Applications {
		names = append(names, entry.Name)
	}
	return names
}

func find(status *v1alpha1.ApplicationSyncSequenceStatus, app string) (int, *v1alpha1.ApplicationResult) {
	for step, entry := range entries(status) {
		if entry.Name == app {
			return step, entry
		}
	}
	return 0, nil
}

// Find returns an Application's step and result in a sequence, or nil.
func Find(sequence *Sequence, app string) (*v1alpha1.StepStatus, *v1alpha1.ApplicationResult) {
	if step, entry := find(&sequence.Status, app); entry != nil {
		return &sequence.Status.Steps[step], entry
	}
	return nil, nil
}

// inFlight reports whether an Application's sync exists, or is about to, and has not ended.
func inFlight(entry *v1alpha1.ApplicationResult) bool {
	return entry.Phase != "" && !entry.Phase.Finished()
}

func rollingBack(entry *v1alpha1.ApplicationResult) bool {
	return entry.Rollback == v1alpha1.RollbackOfAppPending || entry.Rollback == v1alpha1.RollbackOfAppRunning
}

// yetToSync reports whether an Application's sync is still to start.
func yetToSync(step *v1alpha1.StepStatus, entry *v1alpha1.ApplicationResult) bool {
	return (step.Phase == v1alpha1.StepPending || step.Phase == v1alpha1.StepRunning) &&
		(entry.Phase == "" || entry.Phase == v1alpha1.StepPending || entry.Phase == v1alpha1.StepQueued)
}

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

func anyWriting(status *v1alpha1.ApplicationSyncSequenceStatus) bool {
	return slices.ContainsFunc(status.Steps, func(step v1alpha1.StepStatus) bool { return writing(step.WriteBack) || writing(step.Revert) })
}

// Planned reports whether a sequence has passed its preflight.
func Planned(sequence *Sequence) bool { return len(sequence.Status.Steps) > 0 }

// revisionsOf returns what an Application is synced to, by source. One that is yet to be written is empty, so that the
// pin is never taken for it.
func revisionsOf(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult) []string {
	revisions := pinsOf(status, entry)
	for k, pin := range entry.Pins {
		if entry.Written != nil && entry.Written.Pin == pin {
			revisions[k] = string(entry.Written.Revision)
		}
	}
	return revisions
}

// isPinned reports whether revisions that Argo CD has recorded are those that the sequence syncs the Application to.
func isPinned(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, revisions []string) bool {
	pinned := revisionsOf(status, entry)
	if len(revisions) != len(pinned) {
		return false
	}
	for k, revision := range revisions {
		if pin := status.Pins[entry.Pins[k]]; revision != pinned[k] && (pin.Alias == "" || revision != pin.Alias || pinned[k] != pin.Revision) {
			return false
		}
	}
	return true
}

// inPlace returns the revisions that a sequence leaves on an Application.
func inPlace(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult) []string {
	if unsynced(entry) {
		return entry.Previous
	}
	return revisionsOf(status, entry)
}

// isRelease is isPinned, but also true of the revisions that stay on an Application which has needed no sync.
func isRelease(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, revisions []string) bool {
	return isPinned(status, entry, revisions) || (unsynced(entry) && len(revisions) > 0 && slices.Equal(entry.Previous, revisions))
}

// pinsOf returns what an Application is pinned to, by source.
func pinsOf(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult) []string {
	var revisions []string
	for _, pin := range entry.Pins {
		revisions = append(revisions, status.Pins[pin].Revision)
	}
	return revisions
}

// sameOrigins reports whether these are the sources that were pinned for an Application.
func sameOrigins(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, sources []argocd.Source) bool {
	return slices.EqualFunc(entry.Pins, sources, func(pin v1alpha1.Count, source argocd.Source) bool {
		return keyOf(status.Pins[pin]).origin == originOf(source.RepoURL, source.Chart)
	})
}
