package policy

import (
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// decide creates the run that is due, and says where the Application stands.
func (m *member) decide(promotion *promotion) {
	entry := m.entry
	for _, line := range []*v1alpha1.Attempts{&entry.Update, &entry.Upkeep} {
		if run := m.runOf(line); open(line) && line.Run.Outdated && run != nil && run.Status.Operation == nil && !run.Spec.Cancel {
			m.out.Supersede = append(m.out.Supersede, run)
		}
	}
	state := m.obstacle
	if state == nil {
		m.capture(promotion)
		if !m.active() && !m.inSequence() && m.maySync() && m.judging() && !m.update() {
			m.upkeep()
		}
		state = m.standing(promotion)
	}
	entry.DriftUnknown = m.obstacle == nil && m.driftUnknown()
	if entry.DriftUnknown && state.Reason != v1alpha1.ReasonDriftUnknown {
		state.Message += " Drift is not healed meanwhile (DriftUnknown)."
	}
	if m.spec.Capture != nil && !m.WriteBackOn && state.state == v1alpha1.StateSynced {
		state.Message += " Nothing will be captured: the controller has --write-back off."
	}
	state.Message += m.conflictNote()
	entry.State, entry.Reason, entry.Message = state.state, state.Reason, lifecycle.Clip(state.Message, v1alpha1.MaxPolicyMessageLength)
}

// update creates a run that changes what is deployed, if one is due, and reports whether it has.
func (m *member) update() bool {
	line, compared := &m.entry.Update, m.app.Compared
	scheduled := m.scheduled(line)
	switch {
	case open(line) || !m.free(line):
		return false
	case line.Due && m.spec.Triggers.NewRevision:
		if !m.mayOverwrite() {
			return false
		}
		m.create(line, v1alpha1.TriggerNewRevision, compared.Revisions, nil)
	case scheduled:
		if !m.freshSince(line.ScheduledAt.Time) || !m.mayOverwrite() {
			return false
		}
		m.create(line, v1alpha1.TriggerSchedule, compared.Revisions, nil)
	default:
		return m.prune()
	}
	return true
}

// freshSince reports whether Argo CD has looked at Git since a time, and asks it to if not.
func (m *member) freshSince(t time.Time) bool {
	if m.RefreshedAt[m.entry.Name].Before(t) {
		m.refresh()
		return false
	}
	return !m.app.RefreshPending
}

// create asks for a sync of some resources, or of all. The run ends as Superseded if anything else is deployed first.
func (m *member) create(line *v1alpha1.Attempts, trigger v1alpha1.Trigger, revisions []string, resources []v1alpha1.ResourceRef) {
	template := templateOf(m.spec)
	run := &v1alpha1.ApplicationSync{ObjectMeta: m.name(line, m.policy.Name+"-"+m.entry.Name, trigger), Spec: v1alpha1.ApplicationSyncSpec{
		Application: m.entry.Name, SyncParameters: template.SyncParameters, QueueTimeout: template.QueueTimeout,
		RunSpec:   m.runSpec(trigger, template.Timeout, line == &m.entry.Update),
		Promotion: &v1alpha1.Promotion{Over: syncrun.Over(m.app)},
	}}
	if revisions != nil {
		syncplan.Pin(&run.Spec.SyncParameters, m.app, revisions)
	}
	if run.Spec.Resources = resources; trigger == v1alpha1.TriggerPrune {
		run.Spec.Prune, run.Spec.Health = new(true), &v1alpha1.HealthPolicy{Wait: new(false)}
		run.Spec.Retry = &v1alpha1.Retry{} // Argo CD would try again without reading Git. The policy's next run reads it.
	}
	// The cluster has the values already, and a release that waits to be promoted is not Healthy.
	if trigger == v1alpha1.TriggerCapture {
		run.Spec.Strategy, run.Spec.Health = new(v1alpha1.StrategyApply), &v1alpha1.HealthPolicy{Wait: new(false)}
		run.Spec.SyncOptions = syncplan.MergeOptions(run.Spec.SyncOptions, []string{"ApplyOutOfSyncOnly=true"})
	}
	m.out.Syncs = append(m.out.Syncs, run.DeepCopy())
}
