package policy

import (
	"slices"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// member is one Application of a policy, in one pass.
type member struct {
	*advance
	entry *v1alpha1.PolicyApplication
	// app is nil if there is no such Application.
	app *argocd.Application
	// syncs are those on record that have applied anything, oldest first.
	syncs []applied
	// deployed is the last full, successful sync, or nil if none is known.
	deployed *argocd.Deployment
	// obstacle says why the policy leaves the Application alone, if it does.
	obstacle *verdict
	// captures is what the policy's write-backs mean for the Application's target.
	captures captures
}

func (a *advance) member(entry *v1alpha1.PolicyApplication) *member {
	m := &member{advance: a, entry: entry, app: a.Apps[entry.Name]}
	if m.app != nil {
		m.noteIdentity()
		m.syncs = m.findSyncs()
		m.deployed = m.findDeployed()
	}
	m.obstacle = m.findObstacle()
	return m
}

// noteIdentity forgets an earlier Application of the same name, but for its runs, which may have to be superseded.
func (m *member) noteIdentity() {
	entry, uid := m.entry, string(m.app.UID)
	if entry.UID != "" && entry.UID != uid {
		*entry = v1alpha1.PolicyApplication{
			Name: entry.Name, Update: v1alpha1.Attempts{Run: entry.Update.Run}, Upkeep: v1alpha1.Attempts{Run: entry.Upkeep.Run},
			Capture: v1alpha1.CaptureStatus{Attempts: v1alpha1.Attempts{Run: entry.Capture.Run}},
		}
		renew(&entry.Capture.Attempts, false)
		renew(&entry.Update, false)
		renew(&entry.Upkeep, false)
	}
	entry.UID = uid
}

// runOf returns a line's run, if it exists.
func (m *member) runOf(line *v1alpha1.Attempts) *v1alpha1.ApplicationSync {
	for _, run := range m.Runs[m.entry.Name] {
		if line.Run != nil && run.Name == line.Run.Name {
			return run
		}
	}
	return nil
}

// followRun returns the line's run if it has just ended with a successful sync, whatever health followed.
func (m *member) followRun(line *v1alpha1.Attempts) *v1alpha1.ApplicationSync {
	run := m.runOf(line)
	if run == nil {
		m.follow(line, nil)
	} else if m.follow(line, &run.Status.RunStatus) && ptr.Deref(run.Status.Operation, v1alpha1.OperationRecord{}).Result == string(argocd.OperationSucceeded) {
		return run
	}
	return nil
}

// atTarget reports whether what is deployed is what Argo CD compares with.
func (m *member) atTarget() bool {
	return m.intact() && digestOf(m.deployed.Content) == digestOf(m.app.Compared.Content)
}

// observe brings what the policy remembers up to date. The runs come first: they are about the target as it was.
func (m *member) observe(promotion *promotion) {
	if run := m.followRun(&m.entry.Update); run != nil && m.entry.Update.Run.Trigger == v1alpha1.TriggerPrune {
		m.notePruned(run.Spec.Resources)
	}
	if run := m.followRun(&m.entry.Upkeep); run != nil && m.entry.Upkeep.Run.Trigger == v1alpha1.TriggerDrift {
		m.entry.Heals, m.entry.HealedAt, m.entry.DriftSince = m.entry.Heals+1, m.entry.Upkeep.Run.FinishedAt, nil
	}
	if m.app == nil {
		return
	}
	m.noteDeployed()
	m.refreshIfDue()
	if m.obstacle != nil {
		return
	}
	m.noteTarget(promotion)
	m.noteRollback()
	if !m.active() && !m.targetDeferred() {
		m.noteMatch()
		m.listPrunes()
	}
	m.noteDrift()
	m.noteListed()
}

func (m *member) refreshIfDue() {
	interval := m.spec.Triggers.RefreshInterval.Or(0)
	// A comparison that failed, or that found a duplicate, is mended by a commit too.
	looked := m.obstacle == nil || m.obstacle.Reason == v1alpha1.ReasonComparisonFailed || m.obstacle.Reason == v1alpha1.ReasonDuplicateResource
	if interval > 0 && looked && !m.spec.Suspend && m.reached(m.RefreshedAt[m.entry.Name].Add(interval)) {
		m.refresh()
	}
}

func (m *member) refresh() {
	if !m.app.RefreshPending && !slices.Contains(m.out.Refresh, m.entry.Name) {
		m.out.Refresh = append(m.out.Refresh, m.entry.Name)
	}
}

func (m *member) targetDigest() v1alpha1.Digest {
	return digest(digestOf(m.app.Compared.Content), m.destination())
}

// noteTarget starts afresh when Argo CD has seen a new revision, source or destination.
func (m *member) noteTarget(promotion *promotion) {
	entry, compared, first := m.entry, m.app.Compared, m.entry.Target == ""
	target, source := m.targetDigest(), digest(compared.SourceDigest, compared.Targets, m.destination())
	// A sync that is under way at first sight may be a rollback.
	if target == entry.Target || promotion.pinning() || m.targetDeferred() || (first && m.active()) {
		return
	}
	rolledBack, captured := first && m.looksRolledBack(), m.targetCaptured()
	if changed := source != entry.Source || (captured && m.moreThanCaptured()); first || changed || !captured {
		promotion.noteTarget(m, first, changed, rolledBack)
		renew(&entry.Update, m.spec.Sequence == nil)
		m.renewCapture()
		entry.Heals = 0
	}
	renew(&entry.Upkeep, false)
	entry.Target, entry.Source, entry.MatchedWith, entry.DriftSince = target, source, "", nil
	if entry.JudgedUntil = m.beforeTarget(); rolledBack {
		m.holdRollback()
	}
}

// noteMatch records that the Application needs no sync for its target, or that somebody has taken it off that.
func (m *member) noteMatch() {
	entry, update := m.entry, &m.entry.Update
	deployed := digest("nothing")
	if m.deployed != nil {
		deployed = digestOf(m.deployed.Content)
	}
	synced, troubled := m.app.Compared.Synced, update.Failures > 0 || update.Held != "" || update.Owed
	switch {
	case m.atTarget() && troubled && update.Due:
		if entry.MatchedWith = deployed; synced && m.app.Health.Status == argocd.Healthy {
			update.Due, update.Failures, update.Held, update.Owed = false, 0, "", false
		}
	case m.atTarget():
		entry.MatchedWith, update.Due = deployed, false
		if update.Held == v1alpha1.ReasonRolledBack {
			update.Held = ""
		}
	case entry.MatchedWith != "" && entry.MatchedWith != deployed, update.Failures > 0 && m.touchedAfter(update.Run):
		if m.spec.Sequence == nil { // A sequence lands older commits, and rolls back, by itself.
			m.holdRollback()
		}
	// A failed hook leaves it Synced too, so that alone counts only if nothing has failed.
	case synced && !troubled && entry.Partial == nil:
		entry.MatchedWith, update.Due, entry.Destination, entry.MovedAt = deployed, false, m.destination(), nil
	}
}

// touchedAfter reports whether somebody has deployed something to the Application since a run ended.
func (m *member) touchedAfter(run *v1alpha1.PolicyRun) bool {
	if run == nil || run.FinishedAt == nil || m.app == nil {
		return false
	}
	for _, other := range m.Runs[m.entry.Name] {
		if started := other.Status.StartedAt; started != nil && !started.Before(run.FinishedAt) &&
			!m.owns(other) && !ptr.Deref(other.Spec.DryRun, false) {
			return true
		}
	}
	upkeep := m.entry.Upkeep.Run
	ownUpkeep := upkeep != nil && (upkeep.Trigger == v1alpha1.TriggerSchedule || upkeep.Trigger == v1alpha1.TriggerCapture)
	return m.deployed != nil && m.deployed.StartedAt.After(run.FinishedAt.Time) && !ownUpkeep
}

// activeRun returns a run of the Application that is under way or in its queue, whoever created it.
func (m *member) activeRun() *v1alpha1.ApplicationSync {
	var first *v1alpha1.ApplicationSync
	for _, run := range m.Runs[m.entry.Name] {
		held := run.Status.Operation == nil && (run.Spec.Suspend || run.Status.Reason == v1alpha1.ReasonNotYetDue)
		if !run.Status.Phase.Finished() && run.Spec.Observed == nil && !held && (first == nil || queue.Compare(run, first) < 0) {
			first = run
		}
	}
	return first
}

func (m *member) active() bool { return m.app.Requested != nil || m.activeRun() != nil }
