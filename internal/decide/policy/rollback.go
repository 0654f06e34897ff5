package policy

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// holdRollback leaves the Application as it is until it has a new target. The runs that wait are superseded.
func (m *member) holdRollback() {
	m.entry.Update.Held = v1alpha1.ReasonRolledBack
	if line := &m.entry.Update; open(line) {
		line.Run.Outdated = true
	}
	if line := &m.entry.Upkeep; open(line) && !m.intact() {
		line.Run.Outdated = true
	}
	m.forgetPrunes()
}

// beforeTarget returns the last second whose syncs are older than a target that is seen now. Their times are no finer,
// so the present second is one only if a sync has already begun.
func (m *member) beforeTarget() *metav1.Time {
	now, run := lifecycle.Stamp(m.now), m.activeRun()
	if m.app.Requested != nil || (run != nil && run.Status.Operation != nil) ||
		slices.ContainsFunc(m.syncs, func(sync applied) bool { return !sync.at.Before(now.Time) }) {
		return now
	}
	return lifecycle.Stamp(m.now.Add(-time.Second))
}

// judging reports whether a sync that began now would count as newer than the target. The policy creates no sync or
// sequence before that, or it would miss a rollback of it in the same second.
func (m *member) judging() bool {
	return m.entry.JudgedUntil == nil || m.reached(m.entry.JudgedUntil.Add(time.Second))
}

// noteRollback takes any sync by somebody else that applies another revision than the target for a rollback, however it ends.
func (m *member) noteRollback() {
	entry := m.entry
	// Until a run of its own has ended, the policy cannot tell that from another's in Argo CD's records.
	if entry.JudgedUntil == nil || slices.ContainsFunc(m.Runs[entry.Name], func(run *v1alpha1.ApplicationSync) bool {
		return m.owns(run) && run.Status.Operation != nil && !run.Status.Phase.Finished()
	}) {
		return
	}
	until := entry.JudgedUntil.Time
	for _, sync := range m.syncs {
		if !sync.at.After(until) {
			continue
		}
		if m.leavesTarget(sync) {
			m.holdRollback()
		}
		// Another sync can still begin in the same second, and take a moment to show.
		if !m.active() && m.reached(sync.at.Add(2*time.Second)) {
			entry.JudgedUntil = lifecycle.Stamp(sync.at)
		}
	}
}

func (m *member) leavesTarget(sync applied) bool {
	if sync.own || sync.is(m.app.Compared.Content) || m.atTarget() {
		return false
	}
	// A revision that was seen to give the target's manifests is as good as the target.
	return m.deployed == nil || !sync.is(m.deployed.Content) || m.entry.MatchedWith != digestOf(m.deployed.Content)
}

// looksRolledBack judges by the records alone, for a policy that has no memory of the Application. They do not say
// whether the target came after a rollback, so it is taken not to have.
func (m *member) looksRolledBack() bool {
	if m.atTarget() || len(m.syncs) == 0 {
		return false
	}
	last, target := m.syncs[len(m.syncs)-1], m.app.Compared.Content
	if last.is(target) && (m.deployed == nil || !last.whole) {
		return false
	}
	// left is where the syncs of what is there now begin.
	left := len(m.syncs) - 1
	for left > 0 && (m.syncs[left-1].is(last.Content) || last.is(m.syncs[left-1].Content)) {
		left--
	}
	return slices.ContainsFunc(m.syncs[:left], func(earlier applied) bool {
		wentBack := last.is(earlier.Content) || (earlier.own && !m.syncs[left].own)
		return (earlier.is(target) && !last.is(target)) || (wentBack && !m.app.Compared.Synced)
	})
}
