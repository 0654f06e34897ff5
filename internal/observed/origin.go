package observed

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/syncrun"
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
	i := slices.IndexFunc(runs, func(run *v1alpha1.ApplicationSync) bool { return run.UID == operation.Run })
	switch {
	case i >= 0 && syncrun.Owns(runs[i], s.App):
		return Ours
	case i >= 0 && !runs[i].Status.Phase.Finished() && (runs[i].Status.Operation == nil || runs[i].Status.Operation.ResultSeenAt == nil):
		return Undecided
	case i >= 0, operation.Automated, !s.FromHistory && operation.Run == "":
		return Elsewhere
	}
	// The run is gone, or the history has no marker to find it by.
	if initiator := s.initiator(); argocd.IsRunInitiator(initiator) || accounts[initiator] {
		return Ours
	}
	return Elsewhere
}

// initiator prefers the history's word. That is written from Argo CD's memory, while the state can inherit a name.
func (s Sighting) initiator() string {
	if last := s.App.LastDeployment(); !s.FromHistory && last != nil && left(s.State, last) {
		return last.Initiator
	}
	return s.State.Operation.Initiator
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
