package policy

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// A capture is pinned to what is deployed, so its commit adds nothing else to the Application, and the policy may sync it.
// If the branch has moved, the values are committed without a pin. That commit is a new revision like anybody's.
// A field that somebody has changed in Git meanwhile is not captured: their commit is deployed, and the policy says so.

// fightCommits is the most captures that are committed within fightWindow.
const fightCommits = 5

// conflictShown is how long the status tells of a change that has given way to a commit.
const conflictShown = 24 * time.Hour

func (m *member) captureFight() bool { return m.entry.Capture.Commits >= fightCommits }

// committing reports whether the branch may have a commit of the policy's that Argo CD's comparison lacks.
func (m *member) committing() bool {
	return open(&m.entry.Capture.Attempts) || m.entry.Capture.UnseenSince != nil
}

func (m *member) capturing() bool { return m.committing() || m.uncaptured() }

func (m *member) captureUnsynced() bool { return len(m.entry.Capture.Revisions) > 0 }

// withCaptures returns the deployed revisions, or those that add captures to them.
func (m *member) withCaptures() []string {
	if m.captureUnsynced() {
		return m.entry.Capture.Revisions
	}
	return m.deployed.Revisions
}

// writeBack returns the latest, if it exists.
func (m *member) writeBack() *v1alpha1.ApplicationWriteBack {
	for _, run := range m.WriteBacks {
		if last := m.entry.Capture.Run; last != nil && run.Name == last.Name {
			return run
		}
	}
	return nil
}

// capture creates a write-back, if one is due.
func (m *member) capture(promotion *promotion) {
	capture, changed := &m.entry.Capture, m.listedIn(v1alpha1.CaptureChanged)
	line := &capture.Attempts
	if len(changed) == 0 || !m.WriteBackOn || m.active() || m.committing() || m.captureFight() || m.captureWouldResume(promotion) || !m.free(line) {
		return
	}
	source, err := syncplan.GitSource(m.app, m.spec.Capture.Source)
	if err != nil {
		return
	}
	if line.Run != nil && (line.Run.Reason == v1alpha1.ReasonValueNotFound || line.Run.Reason == v1alpha1.ReasonCaptureConflict) {
		changed = changed[:1] // The reason does not say which of them it is about.
	}
	spec := v1alpha1.ApplicationWriteBackSpec{Delivery: m.spec.Capture.Delivery, RunSpec: m.runSpec(v1alpha1.TriggerCapture, nil, false)}
	spec.Application, spec.Source = m.entry.Name, m.spec.Capture.Source
	for _, entry := range m.spec.Capture.Resources {
		if slices.Contains(changed, entry.Resource) {
			spec.Capture = append(spec.Capture, entry)
		}
	}
	// Without a promotion, admission would ask for the controller's own right to write.
	if spec.Promotion = new(v1alpha1.WriteBackPromotion); m.pinnable() {
		spec.Promotion.Pin = v1alpha1.CommitSHA(m.withCaptures()[source])
	}
	if m.reappliable() {
		spec.Promotion.Deployed = []v1alpha1.DeployedRevisions{{Application: m.entry.Name, Revisions: deployed.ClipRevisions(m.withCaptures())}}
	}
	run := &v1alpha1.ApplicationWriteBack{ObjectMeta: m.name(line, m.policy.Name+"-"+m.entry.Name, v1alpha1.TriggerCapture), Spec: spec}
	m.out.Captures = append(m.out.Captures, run.DeepCopy())
}

func (m *member) pinnable() bool { return m.reappliable() && !m.entry.Capture.Diverged }

// captureWouldResume reports whether a commit could be the one that a rollback, or a run that was given up, waits for.
func (m *member) captureWouldResume(promotion *promotion) bool {
	stopped := m.stopped(&m.entry.Update) || (promotion != nil && (promotion.rolledBack != nil || m.stopped(promotion.line)))
	return m.entry.Update.Held == v1alpha1.ReasonRolledBack || (stopped && !m.pinnable())
}

// followCapture takes in the Application's write-back, and then what has been deployed.
func (m *member) followCapture() {
	capture := &m.entry.Capture
	line, run := &capture.Attempts, m.writeBack()
	var status *v1alpha1.RunStatus
	if run != nil {
		status = &run.Status.RunStatus
	}
	if m.follow(line, status) && !line.Run.Outdated {
		m.noteCaptured(run)
	}
	if m.app == nil {
		return
	}
	over := digest("nothing")
	if m.deployed != nil {
		over = digest(digestOf(m.deployed.Content), strconv.FormatInt(m.deployed.StartedAt.Unix(), 10))
	}
	if over != capture.Over {
		if m.deployed == nil || !slices.Equal(m.deployed.Revisions, capture.Revisions) {
			capture.Commits, capture.CommittedAt = 0, nil
		}
		capture.Over, capture.Resources, capture.Revisions, capture.Diverged = over, nil, nil, false
		renew(line, false)
	}
	// The values that it has read are no longer in the cluster.
	if open(line) && line.Run.Outdated && !run.Spec.Cancel {
		m.out.Withdraw = append(m.out.Withdraw, run)
	}
}

// noteCaptured draws the consequences of a write-back's end. run is nil if it was refused, or is gone.
func (m *member) noteCaptured(run *v1alpha1.ApplicationWriteBack) {
	capture := &m.entry.Capture
	if run == nil {
		if capture.Run.Reason == v1alpha1.ReasonDeleted {
			m.diverge()
		}
		return
	}
	listed := capturedBy(run)
	switch status, pinned := &run.Status, run.Spec.Promotion != nil && run.Spec.Promotion.Pin != ""; {
	case status.Phase == v1alpha1.PhaseSucceeded:
		if !pinned {
			m.diverge()
			capture.UnseenSince = v1alpha1.NewInstant(m.now) // Even without a commit: the values may be only in the newest.
		}
		if m.mark(listed, v1alpha1.CaptureChecked); status.Commit != "" {
			m.mark(listed, "")
			m.noteCommit(run)
		}
	case status.Reason == v1alpha1.ReasonBranchMoved && pinned:
		capture.Failures--
		m.diverge()
	case status.Reason == v1alpha1.ReasonValueNotFound: // A resource or a field that is gone is for a heal to put back.
		if capture.Failures--; len(listed) == 1 {
			m.mark(listed, v1alpha1.CaptureChecked)
		}
	case status.Reason == v1alpha1.ReasonCaptureConflict:
		m.yieldToGit(listed)
	case capture.Held == v1alpha1.ReasonOutcomeUnknown:
		m.diverge()
	}
}

func capturedBy(run *v1alpha1.ApplicationWriteBack) (listed []v1alpha1.ResourceRef) {
	for _, entry := range run.Spec.Capture {
		if !slices.Contains(listed, entry.Resource) {
			listed = append(listed, entry.Resource)
		}
	}
	return listed
}

// yieldToGit gives up the change of a resource whose field somebody has committed to. Of several, each is first tried alone.
func (m *member) yieldToGit(listed []v1alpha1.ResourceRef) {
	if m.diverge(); len(listed) > 1 {
		m.entry.Capture.Failures--
		return
	}
	// Until Argo CD has seen that commit, the difference would pass for drift again. If it still does, the failure counts.
	m.mark(listed, "")
	m.entry.Capture.UnseenSince = v1alpha1.NewInstant(m.now)
}

// conflictNote is the sentence about the latest change that has given way to a commit, or empty.
func (m *member) conflictNote() string {
	var latest *v1alpha1.ApplicationWriteBack
	for _, run := range m.WriteBacks {
		ended := run.Status.FinishedAt
		if run.Spec.Application == m.entry.Name && run.Status.Reason == v1alpha1.ReasonCaptureConflict && len(capturedBy(run)) == 1 &&
			ended != nil && (latest == nil || latest.Status.FinishedAt.Before(ended)) {
			latest = run
		}
	}
	if latest == nil || m.reached(latest.Status.FinishedAt.Add(conflictShown)) {
		return ""
	}
	return fmt.Sprintf(" %s was not captured, because a newer commit has changed the same field. That commit stays (%s, write-back %s).",
		some(capturedBy(latest)), latest.Status.Reason, latest.Name)
}

func (m *member) diverge() { m.entry.Capture.Diverged, m.entry.Capture.Revisions = true, nil }

func (m *member) noteCommit(run *v1alpha1.ApplicationWriteBack) {
	capture := &m.entry.Capture
	if capture.Commits++; capture.Commits == 1 {
		capture.CommittedAt = capture.Run.FinishedAt
	}
	if capture.UnseenSince = v1alpha1.NewInstant(m.now); m.app == nil || !m.pinnable() {
		m.diverge()
		return
	}
	source, err := syncplan.GitSource(m.app, run.Spec.Source)
	if err != nil {
		m.diverge()
		return
	}
	// Argo CD refuses two revisions of one branch in one sync.
	revisions, written := deployed.ClipRevisions(m.withCaptures()), m.app.Sources[source]
	for i, other := range m.app.Sources {
		if argocd.SameRepository(other.RepoURL, written.RepoURL) && other.Target == written.Target {
			revisions[i] = string(run.Status.Commit)
		}
	}
	capture.Revisions, capture.Commit = revisions, run.Status.Commit
}

// renewCapture gives a capture another chance with a new revision, or lets that undo what nobody wants captured.
func (m *member) renewCapture() {
	capture := &m.entry.Capture
	if capture.Held == v1alpha1.ReasonCancelled || m.captureFight() {
		m.mark(m.listedIn(v1alpha1.CaptureChanged), "")
	}
	capture.Failures, capture.Held = 0, ""
}

// maySyncCapture reports whether the captured commit can become the deployed one now. That sync runs no hooks, so it
// must not pass for a run that is owed.
func (m *member) maySyncCapture() bool {
	return !m.entry.Update.Owed && !m.entry.Upkeep.Owed && !slices.ContainsFunc(m.differing(), m.unchecked) && m.mayOverwrite()
}

// captureHalfSynced reports whether all that keeps the Application from being intact is a failed sync of a capture.
func (m *member) captureHalfSynced() bool {
	entry, run := m.entry, m.entry.Upkeep.Run
	return m.captureUnsynced() && m.deployed != nil && entry.Partial != nil && entry.MovedAt == nil && entry.Update.Held != v1alpha1.ReasonRolledBack &&
		run != nil && run.Trigger == v1alpha1.TriggerCapture && (run.FinishedAt == nil || !entry.Partial.StartedAt.After(run.FinishedAt.Time))
}
