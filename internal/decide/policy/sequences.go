package policy

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// A policy follows only its latest sequence, and stops none because of a new commit. It creates the next one, which
// waits for its turn and pins the newest commit when it starts. So a soak finishes however fast the commits come.

// sequences is the state of a policy's sequences. It is nil for a policy that creates none.
type sequences struct {
	attempts *v1alpha1.Attempts
	// latest is nil if there is no such sequence.
	latest *sequence.Sequence
	// leaders are the Applications whose new commits start a sequence.
	leaders Scope
	// rolledBack is an Application whose rollback a new sequence would undo, if there is one.
	rolledBack *application
}

// followSequence takes in the status of the latest sequence.
func followSequence(p *pass, apps []*application) *sequences {
	attempts := &p.policy.Status.Sequence
	if p.spec.Sequence == nil {
		*attempts = v1alpha1.Attempts{}
		return nil
	}
	s := &sequences{attempts: attempts, latest: latestRun(attempts, p.facts.Sequences), leaders: leadersOf(p.spec)}
	if follow(p, attempts, p.facts.Sequences) && s.latest != nil && !attempts.Run.Outdated {
		switch status := &s.latest.Status; {
		case status.Reason == v1alpha1.ReasonSuperseded && slices.ContainsFunc(apps, s.overtakenByUpkeep):
			renew(attempts, true)
		// Something has spoken against its revisions, or has replaced them. A further sequence would undo that.
		case status.Rollback != "", status.Reason == v1alpha1.ReasonRolledBack:
			attempts.Held = v1alpha1.ReasonRolledBack
		case status.Reason == v1alpha1.ReasonSuperseded, status.Reason == v1alpha1.ReasonGateFailed:
			attempts.Held = v1alpha1.ReasonCancelled
		}
	}
	if attempts.Failures > 0 && attempts.Held == "" && slices.ContainsFunc(apps, func(a *application) bool { return a.touchedAfter(attempts.Run) }) {
		attempts.Held = v1alpha1.ReasonRolledBack
	}
	return s
}

// overtakenByUpkeep reports whether the policy itself has deployed something, such as a capture, to an Application that
// the latest sequence had yet to sync. Nobody has decided against the release then, and no commit makes it due again.
func (s *sequences) overtakenByUpkeep(a *application) bool {
	_, entry := s.result(a.entry.Name)
	last, decidedAt := deployed.Latest(a.record), s.latest.Status.DecidedAt
	return entry != nil && entry.Phase != v1alpha1.StepSucceeded && last != nil && last.Policy == a.policy && last.Sequence == "" &&
		decidedAt != nil && last.DecidedAt.After(decidedAt.Time)
}

// pinning reports whether it is too early to tell if the latest sequence has the revisions that Argo CD now shows.
func (s *sequences) pinning() bool {
	return s != nil && open(s.attempts) && s.latest.Status.StartedAt != nil && s.latest.Status.Digest == ""
}

// noteNewApplication makes a sequence due for an Application that is new to the policy, if it needs one.
func (s *sequences) noteNewApplication(a *application, rolledBack bool) {
	switch {
	case s == nil:
	case rolledBack:
		s.attempts.Held = v1alpha1.ReasonRolledBack
	case (!a.app.Compared.Synced || a.entry.Partial != nil) && !a.atTarget():
		if s.attempts.Due = true; s.attempts.Run != nil {
			s.attempts.Run.Outdated = true // It was planned without this Application.
		}
	}
}

// noteTarget makes a sequence due for an Application's new target, unless the latest one has that or will take it.
// changed is true for a target that counts even if the Application is no leader.
func (s *sequences) noteTarget(a *application, changed bool) {
	switch {
	case s == nil:
	// One that has not started pins the newest commit when it does, but of the sources that it was planned with.
	case open(s.attempts) && !s.attempts.Run.Outdated && s.latest.Status.StartedAt == nil && s.latest.Spec.RetryOf == "" &&
		(!changed || !sequence.Planned(s.latest)):
	case changed, s.leaders.Has(a.app) && !slices.Equal(s.pinned(a.entry.Name), a.app.Compared.Revisions):
		renew(s.attempts, true)
	}
}

// result returns an Application's step and result in the latest sequence, if it has them.
func (s *sequences) result(app string) (*v1alpha1.StepStatus, *v1alpha1.ApplicationResult) {
	if s.latest == nil {
		return nil, nil
	}
	return sequence.Find(s.latest, app)
}

func (s *sequences) pinned(app string) (revisions []string) {
	if _, entry := s.result(app); entry != nil {
		for _, pin := range entry.Pins {
			revisions = append(revisions, s.latest.Status.Pins[pin].Revision)
		}
	}
	return revisions
}

// decideSequence creates a sequence if one is due. One for an older revision may still be open.
func decideSequence(p *pass, apps []*application, s *sequences) {
	if s == nil {
		return
	}
	attempts := s.attempts
	trigger, onSchedule := v1alpha1.TriggerNewRevision, scheduled(p, attempts)
	if !attempts.Due || !p.spec.Triggers.NewRevision {
		trigger = v1alpha1.TriggerSchedule
	}
	noteRollbacks(p, apps, s)
	busy := s.rolledBack != nil || (open(attempts) && !attempts.Run.Outdated)
	if onSchedule && busy {
		attempts.ScheduledAt = nil
	}
	if (trigger == v1alpha1.TriggerSchedule && !onSchedule) || busy || s.pinning() || !mayAttempt(p, attempts) ||
		slices.ContainsFunc(apps, func(a *application) bool { return holdsUpSequence(a, p.timer) }) {
		return
	}
	createSequence(p, s, trigger)
}

// noteRollbacks finds the Applications that are rolled back. A sequence syncs them all, so none starts until each has a
// new target, whatever has made one due.
func noteRollbacks(p *pass, apps []*application, s *sequences) {
	var newest time.Time
	for _, a := range apps {
		if until := a.entry.JudgedUntil; until != nil && !until.After(p.timer.now) {
			newest = latest(newest, until.Time)
		}
	}
	for _, a := range apps {
		if !a.rolledBack() {
			continue
		}
		if s.rolledBack = a; s.attempts.Due && a.obstacle == nil && !p.spec.Suspend {
			refreshedSince(p, a, newest) // The commit that another Application has may be this one's too.
		}
		if open(s.attempts) && !s.latest.Spec.Cancel && wouldUndo(s.latest, a) {
			s.attempts.Run.Outdated, p.out.Supersede = true, append(p.out.Supersede, s.latest)
		}
	}
}

// wouldUndo reports whether a sequence was created before a rollback, but chooses its revisions after it. It would pass
// for the later decision. One that has chosen them before the rollback stops by itself.
func wouldUndo(s *sequence.Sequence, a *application) bool {
	if s.Status.Digest == "" {
		return true
	}
	rollback := a.lastSyncByOthers()
	began := rollback.StartedAt.Time
	if rollback.RequestedAt != nil {
		began = rollback.RequestedAt.Time
	}
	_, entry := sequence.Find(s, a.entry.Name)
	return entry != nil && s.Status.Rollback == "" && s.Status.DecidedAt != nil && s.Status.DecidedAt.After(began)
}

// holdsUpSequence reports whether a sequence must wait for the Application. Somebody's sync may turn out to be a rollback.
func holdsUpSequence(a *application, timer *timer) bool {
	if a.obstacle != nil || a.entry.Target == "" || a.capture.committing() || a.capture.uncaptured() || !wouldSeeRollback(a.entry, timer) {
		return true
	}
	if run := a.activeRun(); run != nil {
		return !a.owns(run)
	}
	return a.active()
}

func createSequence(p *pass, s *sequences, trigger v1alpha1.Trigger) {
	template := p.spec.Sequence
	run := &sequence.Sequence{Spec: v1alpha1.ApplicationSyncSequenceSpec{
		SequenceDefinition: v1alpha1.SequenceDefinition{
			Steps: template.Steps, Sync: template.Sync, OnFailure: template.OnFailure, ServiceAccountName: p.spec.ServiceAccountName,
		},
		RunSpec: runSpec(p, trigger, template.Timeout, true),
	}}
	if trigger == v1alpha1.TriggerNewRevision && s.attempts.Failures > 0 && s.latest != nil && s.latest.Status.Digest != "" {
		run.Spec.RetryOf = s.latest.Name
	}
	run.ObjectMeta = nameNext(p.policy, s.attempts, p.policy.Name, trigger)
	if author := p.spec.ChangedBy; author != "" {
		run.Annotations = map[string]string{v1alpha1.AuthorAnnotation: author}
	}
	p.out.Create = append(p.out.Create, run.DeepCopy())
}

// inSequence reports whether anybody's sequence is at work on an Application, or may yet roll it back. A sync in
// between would pass for somebody's intervention.
func inSequence(all []*sequence.Sequence, app string) bool {
	return slices.ContainsFunc(all, func(s *sequence.Sequence) bool {
		if s.Status.Phase.Finished() {
			return false
		}
		step, entry := sequence.Find(s, app)
		definition := sequence.DefinitionOf(s)
		return entry != nil && entry.Phase != "" && !definition.DryRun() && (!step.Phase.Finished() || definition.OnFailure == v1alpha1.OnFailureRollback)
	})
}
