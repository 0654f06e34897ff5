package policy

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// No one record says what is in the cluster. Argo CD's history has only full successes and none of the engine's, its
// operation state only the latest, and runs get deleted. So all three are read, and what they show is kept in the status.

// applied is a sync that has ended, and has changed the cluster or may have.
type applied struct {
	// Content lacks what its record does not say.
	argocd.Content
	// at is when it began, in whole seconds.
	at time.Time
	// requested orders the runs of one second. Argo CD's records lack it.
	requested time.Time
	// whole is true for a full, successful sync.
	whole, failed, own bool
}

// is reports whether the sync is known to have had that content.
func (s applied) is(content argocd.Content) bool {
	return len(s.Revisions) > 0 && slices.Equal(s.Revisions, content.Revisions) && (s.SourceDigest == "" || s.SourceDigest == content.SourceDigest)
}

func (m *member) owns(run *v1alpha1.ApplicationSync) bool {
	return run.Labels[v1alpha1.PolicyLabel] == m.policy.Name
}

// appliedBy returns what a run has applied to the Application, and not to an earlier one of its name.
func (m *member) appliedBy(run *v1alpha1.ApplicationSync) (sync applied, ok bool) {
	status, result := &run.Status, ""
	sync.Revisions, sync.own = syncrun.AppliedRevisions(status), m.owns(run)
	switch observed, record := run.Spec.Observed, status.Operation; {
	case observed != nil:
		sync.at, result = observed.StartedAt.Time, observed.Result
		ok = !sync.at.Before(m.app.CreatedAt) && (len(sync.Revisions) > 0 || observed.LocalManifests)
	case record != nil:
		sync.requested, sync.SourceDigest, result = record.RequestedAt.Time, record.SourceDigest, record.Result
		sync.at = sync.requested.Truncate(time.Second)
		if record.StartedAt != nil {
			sync.at = record.StartedAt.Truncate(time.Second)
		}
		if len(sync.Revisions) == 0 && syncrun.Abandoned(run) {
			sync.Revisions = record.RequestedRevisions
		}
		ok = record.Before.UID == string(m.app.UID) && (len(sync.Revisions) > 0 || syncrun.Abandoned(run))
	}
	sync.failed = result != string(argocd.OperationSucceeded)
	sync.whole = !sync.failed && len(run.Spec.Resources) == 0 && len(sync.Revisions) > 0
	return sync, ok && (status.Phase.Finished() || result != "") && !ptr.Deref(run.Spec.DryRun, false)
}

// lastOperation returns the sync in Argo CD's operation state.
func (m *member) lastOperation() (sync applied, ok bool) {
	state := m.app.State
	if state == nil || !state.Phase.Completed() || !state.Rendered() || state.Operation.DryRun {
		return sync, false
	}
	sync = applied{at: state.StartedAt.Truncate(time.Second), failed: state.Phase != argocd.OperationSucceeded}
	if !state.Operation.LocalManifests {
		sync.Content, sync.whole = state.Content, !sync.failed && len(state.Operation.Resources) == 0
	}
	return sync, true
}

// findSyncs lists a sync once for each record of it. Only a run says whose it was.
func (m *member) findSyncs() (syncs []applied) {
	for _, entry := range m.app.History {
		syncs = append(syncs, applied{Content: entry.Content, at: entry.StartedAt.Truncate(time.Second), whole: true})
	}
	if last, ok := m.lastOperation(); ok {
		syncs = append(syncs, last)
	}
	echoes := len(syncs)
	for _, run := range m.Runs[m.entry.Name] {
		sync, ok := m.appliedBy(run)
		if !ok {
			continue
		}
		for i := range syncs[:echoes] {
			if echo := &syncs[i]; sync.own && sync.is(echo.Content) && echo.at.Equal(sync.at) {
				echo.own = true
			}
		}
		syncs = append(syncs, sync)
	}
	slices.SortStableFunc(syncs, func(a, b applied) int { return cmp.Or(a.at.Compare(b.at), a.requested.Compare(b.requested)) })
	return syncs
}

// findDeployed returns the newest full, successful sync in the history, the runs or the status.
func (m *member) findDeployed() *argocd.Deployment {
	deployed, entry := m.app.LastDeployment(), m.entry
	consider := func(at time.Time, content argocd.Content) {
		if deployed == nil || at.After(deployed.StartedAt) {
			deployed = &argocd.Deployment{StartedAt: at, Content: content}
		}
	}
	for _, sync := range slices.Backward(m.syncs) { // Of one second's syncs, the first to be considered wins.
		if sync.whole && sync.SourceDigest != "" {
			consider(sync.at, sync.Content)
		}
	}
	if entry.LastSyncedAt != nil {
		consider(entry.LastSyncedAt.Time, argocd.Content{Revisions: entry.LastSyncedRevisions, SourceDigest: string(entry.LastSyncedSource)})
	}
	return deployed
}

// deployedSince reports whether the last full sync came after one that began at that time.
func (m *member) deployedSince(at time.Time) bool {
	if m.deployed == nil {
		return false
	}
	began := m.deployed.StartedAt.Truncate(time.Second)
	last, ok := m.lastOperation()
	return began.After(at) || (began.Equal(at) && ok && last.whole)
}

// intact reports whether the last full sync is all that was applied since, and went where the Application points now.
func (m *member) intact() bool {
	return m.deployed != nil && m.entry.Partial == nil && m.entry.MovedAt == nil
}

func (m *member) destination() v1alpha1.Digest { return digest(m.app.Destination) }

// noteDeployed stores what the records show, since they do not last.
func (m *member) noteDeployed() {
	entry, fresh := m.entry, m.noteLastSync()
	m.notePartial()
	m.noteDestination()
	if !m.intact() || (fresh && !m.atTarget()) {
		m.forgetPrunes()
	}
	for _, line := range []*v1alpha1.Attempts{&entry.Update, &entry.Upkeep} {
		if fresh && line.Run != nil && line.Run.FinishedAt != nil && m.deployed.StartedAt.After(line.Run.FinishedAt.Time) {
			line.Owed = false
		}
	}
}

// noteLastSync reports whether the last full sync is one that the policy did not know of.
func (m *member) noteLastSync() (fresh bool) {
	entry := m.entry
	if m.deployed == nil {
		return false
	}
	if at := lifecycle.Stamp(m.deployed.StartedAt); !at.IsZero() && !at.Equal(entry.LastSyncedAt) {
		entry.LastSyncedAt, fresh = at, true
	}
	if revisions := deployed.ClipRevisions(m.deployed.Revisions); !slices.Equal(revisions, entry.LastSyncedRevisions) {
		entry.LastSyncedRevisions, entry.LastSyncedRun, fresh = revisions, "", true
	}
	entry.LastSyncedSource = v1alpha1.Digest(m.deployed.SourceDigest)
	var newest time.Time
	for _, run := range m.Runs[entry.Name] {
		sync, ok := m.appliedBy(run)
		if ok && sync.whole && sync.is(m.deployed.Content) && run.Status.Phase == v1alpha1.PhaseSucceeded &&
			cmp.Or(sync.at.Compare(newest), cmp.Compare(run.Name, entry.LastSyncedRun)) > 0 {
			entry.LastSyncedRun, newest = run.Name, sync.at
		}
	}
	return fresh
}

// notePartial records a sync that has applied something else since the last full one. Only another full one clears that.
func (m *member) notePartial() {
	entry := m.entry
	if entry.Partial != nil && m.deployedSince(entry.Partial.StartedAt.Time) {
		entry.Partial = nil
	}
	for _, sync := range m.syncs {
		if m.deployedSince(sync.at) || (m.deployed != nil && (sync.is(m.deployed.Content) || sync.whole && !sync.at.After(m.deployed.StartedAt))) {
			continue
		}
		partial := ptr.Deref(entry.Partial, v1alpha1.PartialSync{})
		if partial.Failed = partial.Failed || sync.failed; sync.at.After(partial.StartedAt.Time) {
			partial.StartedAt = *lifecycle.Stamp(sync.at)
		}
		if !partial.StartedAt.IsZero() {
			entry.Partial = &partial
		}
	}
}

// noteDestination keeps track of where the last full sync went, which no record says.
func (m *member) noteDestination() {
	switch entry, now := m.entry, m.destination(); {
	case entry.Destination == "", entry.Destination == now, m.deployed == nil,
		entry.MovedAt != nil && !m.deployed.StartedAt.Before(entry.MovedAt.Time):
		entry.Destination, entry.MovedAt = now, nil
	case entry.MovedAt == nil:
		// A sync that began in this second, and has ended, went to the old one.
		entry.MovedAt = lifecycle.Stamp(slices.MaxFunc([]time.Time{m.now, m.deployed.StartedAt.Add(time.Second)}, time.Time.Compare))
	}
}
