package policy

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/queue"
	"syncjob.argoproj.io/syncjob/internal/syncrun"
)

// member is one Application of a policy, in one pass.
type member struct {
	*advance
	entry *v1alpha1.PolicyApplication
	// app is nil if there is no such Application.
	app *argocd.Application
	// deployed is nil if the Application's history does not say what is.
	deployed *argocd.Deployment
	// obstacle says why the policy leaves the Application alone, if it does.
	obstacle *verdict
}

func (a *advance) member(entry *v1alpha1.PolicyApplication) *member {
	m := &member{advance: a, entry: entry, app: a.Apps[entry.Name]}
	if m.app != nil {
		m.deployed = m.app.LastDeployment()
	}
	// The engine's syncs leave the history when their runs are deleted. What comes to the top then is not what is deployed.
	if m.deployed != nil && entry.LastSyncedAt != nil && m.deployed.StartedAt.Before(entry.LastSyncedAt.Time) {
		m.deployed = nil
	}
	m.obstacle = m.findObstacle()
	return m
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

// followRun returns the line's run if it has just succeeded.
func (m *member) followRun(line *v1alpha1.Attempts) *v1alpha1.ApplicationSync {
	run := m.runOf(line)
	if run == nil {
		m.follow(line, nil)
	} else if m.follow(line, &run.Status.RunStatus) && run.Status.Phase == v1alpha1.PhaseSucceeded {
		return run
	}
	return nil
}

// atTarget reports whether what was last deployed is what Argo CD compares with.
func (m *member) atTarget() bool {
	return m.deployed != nil && digestOf(m.deployed.Content) == digestOf(m.app.Compared.Content)
}

// observe brings what the policy remembers up to date. The runs come first: they are about the target as it was.
func (m *member) observe(promotion *promotion) {
	if run := m.followRun(&m.entry.Update); run != nil && m.entry.Update.Run.Trigger == v1alpha1.TriggerPrune {
		m.notePruned(run.Spec.Resources)
	}
	if run := m.followRun(&m.entry.Upkeep); run != nil && m.entry.Upkeep.Run.Trigger == v1alpha1.TriggerDrift {
		m.entry.Heals, m.entry.HealedAt, m.entry.DriftSince = m.entry.Heals+1, m.entry.Upkeep.Run.FinishedAt, nil
	}
	m.noteLastSync()
	m.refreshIfDue()
	if m.obstacle != nil {
		return
	}
	m.noteTarget(promotion)
	if !m.active() {
		m.noteMatch()
		m.listPrunes()
	}
	m.noteDrift()
}

func (m *member) noteLastSync() {
	entry := m.entry
	if m.deployed == nil {
		if m.app != nil && m.app.LastDeployment() == nil {
			entry.LastSyncedRevisions, entry.LastSyncedRun = nil, ""
		}
		return
	}
	if !m.deployed.StartedAt.IsZero() {
		entry.LastSyncedAt = lifecycle.Stamp(m.deployed.StartedAt)
	}
	if revisions := syncrun.ClipRevisions(m.deployed.Revisions); !slices.Equal(revisions, entry.LastSyncedRevisions) {
		entry.LastSyncedRevisions, entry.LastSyncedRun = revisions, ""
	}
	var newest time.Time
	for _, run := range m.Runs[entry.Name] {
		status := &run.Status
		if status.Phase == v1alpha1.PhaseSucceeded && !ptr.Deref(run.Spec.DryRun, false) && len(run.Spec.Resources) == 0 && status.FinishedAt != nil &&
			slices.Equal(syncrun.AppliedRevisions(status), entry.LastSyncedRevisions) &&
			(status.FinishedAt.After(newest) || (status.FinishedAt.Time.Equal(newest) && run.Name > entry.LastSyncedRun)) {
			entry.LastSyncedRun, newest = run.Name, status.FinishedAt.Time
		}
	}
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

// noteTarget starts afresh when Argo CD has seen a new revision or source.
func (m *member) noteTarget(promotion *promotion) {
	entry, compared := m.entry, m.app.Compared
	target, source, first := digestOf(compared.Content), digest(compared.SourceDigest, compared.Targets), entry.Target == ""
	if target == entry.Target || promotion.pinning() {
		return
	}
	// Without a memory of its own, the policy takes the history's word for a rollback.
	rolledBack := first && !m.atTarget() && slices.ContainsFunc(m.app.History, func(d argocd.Deployment) bool { return digestOf(d.Content) == target })
	promotion.noteTarget(m, first, source != entry.Source, rolledBack)
	renew(&entry.Update, m.spec.Sequence == nil)
	renew(&entry.Upkeep, false)
	entry.Target, entry.Source, entry.MatchedWith, entry.Heals, entry.DriftSince = target, source, "", 0, nil
	if rolledBack {
		entry.Update.Held = v1alpha1.ReasonRolledBack
	}
}

// noteMatch records that the Application needs no sync for its target, or that somebody has taken it off that.
func (m *member) noteMatch() {
	entry, update := m.entry, &m.entry.Update
	deployed := digest("nothing")
	if m.deployed != nil {
		deployed = digestOf(m.deployed.Content)
	}
	synced, troubled := m.app.Compared.Synced, update.Failures > 0 || update.Held != ""
	switch {
	case m.atTarget() && troubled && update.Due:
		if entry.MatchedWith = deployed; synced && m.app.Health.Status == argocd.Healthy {
			update.Due, update.Failures, update.Held = false, 0, ""
		}
	// A failed hook leaves it Synced too, so that alone counts only if nothing has failed.
	case m.atTarget(), synced && !troubled:
		entry.MatchedWith, update.Due = deployed, false
		if update.Held == v1alpha1.ReasonRolledBack {
			update.Held = ""
		}
	case entry.MatchedWith != "" && entry.MatchedWith != deployed, update.Failures > 0 && m.touchedAfter(update.Run):
		update.Held = v1alpha1.ReasonRolledBack
	}
}

// touchedAfter reports whether somebody has deployed something to the Application since a run ended.
func (m *member) touchedAfter(run *v1alpha1.PolicyRun) bool {
	if run == nil || run.FinishedAt == nil || m.app == nil {
		return false
	}
	for _, other := range m.Runs[m.entry.Name] {
		if started := other.Status.StartedAt; started != nil && !started.Before(run.FinishedAt) &&
			other.Labels[v1alpha1.PolicyLabel] != m.policy.Name && !ptr.Deref(other.Spec.DryRun, false) {
			return true
		}
	}
	ownUpkeep := m.entry.Upkeep.Run != nil && m.entry.Upkeep.Run.Trigger == v1alpha1.TriggerSchedule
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
