package observed

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// lookBack is how far back the syncs of an Application without records are caught up on.
const lookBack = time.Hour

// Origin is who started a sync.
type Origin int

// The origins.
const (
	// Undecided means that the run which the sync is marked for has yet to record its own operation.
	Undecided Origin = iota
	Ours
	Elsewhere
)

// OriginOf judges a sighting by the Application's runs. accounts has the user names that Argo CD is known to record for
// the controller's own syncs. The marker alone proves nothing: a sync can inherit it, and `argocd app sync --info` sets it.
func OriginOf(s Sighting, runs []*v1alpha1.ApplicationSync, accounts map[string]bool) Origin {
	operation := s.State.Operation
	i := slices.IndexFunc(runs, func(run *v1alpha1.ApplicationSync) bool { return !s.FromHistory && s.App.State.MarkedFor(run.UID) })
	switch {
	case i >= 0 && syncrun.Owns(runs[i], s.App):
		return Ours
	case i >= 0 && mayYetOwn(runs[i], operation, accounts):
		return Undecided
	case i >= 0, operation.Automated, !s.FromHistory && operation.Run == "":
		return Elsewhere
	}
	// The run is gone, or the history has no marker to find it by.
	if argocd.IsRunInitiator(operation.Initiator) || accounts[operation.Initiator] {
		return Ours
	}
	return Elsewhere
}

// mayYetOwn is false for a run that only waits, or its marker on another's sync would hold up all records meanwhile.
func mayYetOwn(run *v1alpha1.ApplicationSync, operation argocd.Operation, accounts map[string]bool) bool {
	switch record := run.Status.Operation; {
	case run.Status.Phase.Finished():
		return false
	case record != nil:
		return record.ResultSeenAt == nil
	default: // The cache may be behind.
		return run.Status.Queue == nil || argocd.IsRunInitiator(operation.Initiator) || accounts[operation.Initiator]
	}
}

// Horizon returns the time before which an Application's syncs are not recorded, by its runs when it is first looked at.
// Earlier ones have a record already, or had one that was collected.
func Horizon(runs []*v1alpha1.ApplicationSync, now time.Time) time.Time {
	var observed, own time.Time
	for _, run := range runs {
		if record := run.Spec.Observed; record != nil && record.StartedAt.After(observed) {
			observed = record.StartedAt.Time
		} else if started := run.Status.StartedAt; record == nil && started != nil && started.After(own) {
			own = started.Time
		}
	}
	if !observed.IsZero() {
		return observed
	}
	return lifecycle.Earliest(own, now.Add(-lookBack))
}
