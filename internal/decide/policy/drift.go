package policy

import (
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	// driftSettle outlasts the moment after a sync in which Argo CD's comparison is still the old one.
	driftSettle = 3 * time.Second
	// Drift that has come back after fightHeals heals, each time within fightWindow, is another controller's doing.
	fightHeals  = 3
	fightWindow = 10 * time.Minute
	// maxHealed is the most resources that a run can name.
	maxHealed = 500
)

// differing returns the resources that are in the target, and not so in the cluster.
func (m *member) differing() []v1alpha1.ResourceRef {
	return m.resources(func(r argocd.Resource) bool { return r.OutOfSync && !r.Extraneous })
}

func (m *member) resources(wanted func(argocd.Resource) bool) (refs []v1alpha1.ResourceRef) {
	for _, resource := range m.app.Resources {
		if wanted(resource) {
			refs = append(refs, syncrun.ClipResource(resource.ResourceRef))
		}
	}
	return refs
}

// reappliable reports whether a sync at the deployed revision would apply what was deployed. It would take today's
// sources and destination.
func (m *member) reappliable() bool {
	return (m.intact() || m.captureHalfSynced()) && m.deployed.SourceDigest == m.app.Compared.SourceDigest && len(m.deployed.Revisions) == len(m.app.Sources)
}

// comparable reports whether a difference from the target is one from what is deployed. Argo CD compares only with the
// target, so that takes the two to be the same revision, or to have been seen to give the same manifests.
func (m *member) comparable() bool {
	return m.reappliable() && m.entry.MatchedWith == digestOf(m.deployed.Content) && !m.targetDeferred() && !m.captureUnsynced()
}

func (m *member) drifted() bool { return m.comparable() && len(m.differing()) > 0 }

// driftUnknown reports whether the drift trigger is on, and cannot tell what the differences are.
func (m *member) driftUnknown() bool {
	return m.spec.Triggers.Drift && !m.app.Compared.Synced && !m.comparable() && !m.active() && !m.committing()
}

func (m *member) fighting() bool { return m.entry.Heals >= fightHeals }

func (m *member) noteDrift() {
	entry := m.entry
	switch {
	case m.active():
		entry.DriftSince = nil
	case !m.drifted():
		if entry.DriftSince = nil; entry.HealedAt != nil && m.reached(entry.HealedAt.Add(fightWindow)) {
			entry.Heals, entry.HealedAt = 0, nil
		}
		if run := entry.Upkeep.Run; m.app.Compared.Synced && run != nil &&
			(run.Trigger == v1alpha1.TriggerDrift || (run.Trigger == v1alpha1.TriggerCapture && !m.captureUnsynced())) {
			entry.Upkeep.Failures, entry.Upkeep.Held = 0, ""
		}
	case entry.DriftSince == nil:
		if entry.DriftSince = v1alpha1.NewInstant(m.now); m.fighting() {
			entry.HealedAt = lifecycle.Stamp(m.now)
		}
	}
}

// upkeep creates a run that applies the deployed revision again, if one is due.
func (m *member) upkeep() {
	entry, line := m.entry, &m.entry.Upkeep
	// After an update that went wrong, what is deployed is not known well enough to be put back.
	doubtful := entry.Update.Held == v1alpha1.ReasonOutcomeUnknown || (entry.Update.Due && entry.Update.Failures > 0 && entry.Update.Held == "")
	if !m.reappliable() || doubtful {
		line.ScheduledAt = nil
		return
	}
	switch scheduled := m.scheduled(line); {
	case open(line) || !m.free(line):
	case scheduled && !entry.Capture.Diverged && m.mayOverwrite():
		m.reapply(v1alpha1.TriggerSchedule)
	case m.captureUnsynced():
		if m.maySyncCapture() {
			m.reapply(v1alpha1.TriggerCapture)
		}
	case m.spec.Triggers.Drift && entry.DriftSince != nil && !m.fighting() && m.reached(entry.DriftSince.Add(driftSettle)):
		if drifted := m.healable(); len(drifted) > 0 {
			m.create(line, v1alpha1.TriggerDrift, m.deployed.Revisions, drifted[:min(len(drifted), maxHealed)])
		}
	}
}

// reapply asks for a full sync of what is deployed, with what has been captured since.
func (m *member) reapply(trigger v1alpha1.Trigger) {
	if m.captureUnsynced() {
		m.entry.MatchedWith = "" // Or the change of what is deployed would pass for a rollback.
	}
	m.create(&m.entry.Upkeep, trigger, m.withCaptures(), nil)
}
