package policy

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
)

// promotion is the line of a policy's sequences, in one pass. It is nil for a policy that creates none.
type promotion struct {
	*advance
	line *v1alpha1.Attempts
	// latest is nil if there is no such sequence.
	latest  *sequence.Sequence
	leaders Scope
	// rolledBack is an Application whose rollback a new sequence would undo, if there is one.
	rolledBack *member
}

func (a *advance) followSequence(members []*member) *promotion {
	if a.spec.Sequence == nil {
		a.status.Sequence = v1alpha1.Attempts{}
		return nil
	}
	p := &promotion{advance: a, line: &a.status.Sequence, leaders: leadersOf(a.spec)}
	var status *v1alpha1.RunStatus
	for _, s := range a.Sequences {
		if p.line.Run != nil && s.Name == p.line.Run.Name {
			p.latest, status = s, &s.Status.RunStatus
		}
	}
	// Its own rollback has judged against the revision, and a retry would undo that.
	if a.follow(p.line, status) && !p.line.Run.Outdated && p.latest != nil && p.latest.Status.Rollback != "" {
		p.line.Held = v1alpha1.ReasonRolledBack
	}
	if p.line.Failures > 0 && p.line.Held == "" && slices.ContainsFunc(members, func(m *member) bool { return m.touchedAfter(p.line.Run) }) {
		p.line.Held = v1alpha1.ReasonRolledBack
	}
	return p
}

// pinning reports whether it is too early to tell if the latest sequence has the revisions that Argo CD now shows.
func (p *promotion) pinning() bool {
	return p != nil && open(p.line) && p.latest.Status.StartedAt != nil && p.latest.Status.Digest == ""
}

// noteTarget makes a sequence due for an Application's new target, unless the latest one has that or will take it.
// changed is true for a target that counts even if the Application is no leader.
func (p *promotion) noteTarget(m *member, first, changed, rolledBack bool) {
	switch {
	case p == nil:
	case first && rolledBack:
		p.line.Held = v1alpha1.ReasonRolledBack
	case first && (!m.app.Compared.Synced || m.entry.Partial != nil) && !m.atTarget():
		if p.line.Due = true; p.line.Run != nil {
			p.line.Run.Outdated = true // It was planned without this Application.
		}
	case first:
	case open(p.line) && p.latest.Status.StartedAt == nil && p.latest.Spec.RetryOf == "": // It pins the newest when it starts.
	case changed, p.leaders.Has(m.app) && !slices.Equal(p.pinned(m.entry.Name), m.app.Compared.Revisions):
		renew(p.line, true)
	}
}

// result returns an Application's step and result in the latest sequence, if it has them.
func (p *promotion) result(app string) (*v1alpha1.StepStatus, *v1alpha1.ApplicationResult) {
	if p == nil || p.latest == nil {
		return nil, nil
	}
	return sequence.Find(p.latest, app)
}

func (p *promotion) pinned(app string) (revisions []string) {
	if _, entry := p.result(app); entry != nil {
		for _, pin := range entry.Pins {
			revisions = append(revisions, p.latest.Status.Pins[pin].Revision)
		}
	}
	return revisions
}

// decide creates a sequence if one is due. One for an older revision may still be open; the new one supersedes it.
func (p *promotion) decide(members []*member) {
	if p == nil {
		return
	}
	trigger, scheduled := v1alpha1.TriggerNewRevision, p.scheduled(p.line)
	if !p.line.Due || !p.spec.Triggers.NewRevision {
		trigger = v1alpha1.TriggerSchedule
	}
	p.noteRollbacks(members)
	busy := p.rolledBack != nil || (open(p.line) && !p.line.Run.Outdated)
	if scheduled && busy {
		p.line.ScheduledAt = nil
	}
	if (trigger == v1alpha1.TriggerSchedule && !scheduled) || busy || p.pinning() || !p.free(p.line) || slices.ContainsFunc(members, (*member).unsettled) {
		return
	}
	p.create(trigger)
}

// noteRollbacks finds the Applications that are rolled back. A sequence syncs them all, so none starts until each has a
// new target, whatever has made one due.
func (p *promotion) noteRollbacks(members []*member) {
	var newest time.Time
	for _, m := range members {
		if until := m.entry.JudgedUntil; until != nil && until.After(newest) && !until.After(p.now) {
			newest = until.Time
		}
	}
	for _, m := range members {
		if m.entry.Update.Held != v1alpha1.ReasonRolledBack {
			continue
		}
		if p.rolledBack = m; p.line.Due && m.obstacle == nil && !p.spec.Suspend {
			m.freshSince(newest) // The commit that another Application has may be this one's too.
		}
	}
}

// unsettled reports whether a sequence must wait for the Application. Somebody's sync may turn out to be a rollback.
func (m *member) unsettled() bool {
	if m.obstacle != nil || m.entry.Target == "" || m.capturing() || !m.judging() {
		return true
	}
	if run := m.activeRun(); run != nil {
		return !m.owns(run)
	}
	return m.active()
}

func (p *promotion) create(trigger v1alpha1.Trigger) {
	template := p.spec.Sequence
	run := &sequence.Sequence{Spec: v1alpha1.ApplicationSyncSequenceSpec{
		SequenceDefinition: v1alpha1.SequenceDefinition{
			Steps: template.Steps, Sync: template.Sync, OnFailure: template.OnFailure, ServiceAccountName: p.spec.ServiceAccountName,
		},
		RunSpec: p.runSpec(trigger, template.Timeout, true),
	}}
	if trigger == v1alpha1.TriggerNewRevision && p.line.Failures > 0 && p.latest != nil && p.latest.Status.Digest != "" {
		run.Spec.RetryOf = p.latest.Name
	}
	run.ObjectMeta = p.name(p.line, p.policy.Name, trigger)
	if author := p.spec.ChangedBy; author != "" {
		run.Annotations = map[string]string{v1alpha1.AuthorAnnotation: author}
	}
	p.out.Sequence = run.DeepCopy()
}

// inSequence reports whether anybody's sequence is at work on the Application, or may yet roll it back. A sync in
// between would pass for somebody's intervention.
func (m *member) inSequence() bool {
	return slices.ContainsFunc(m.Sequences, func(s *sequence.Sequence) bool {
		if s.Status.Phase.Finished() {
			return false
		}
		step, entry := sequence.Find(s, m.entry.Name)
		definition := sequence.DefinitionOf(s)
		return entry != nil && entry.Phase != "" && !definition.DryRun() && (!step.Phase.Finished() || definition.OnFailure == v1alpha1.OnFailureRollback)
	})
}
