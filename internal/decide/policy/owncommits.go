package policy

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Argo CD can show a capture's commit before the write-back has named it. So a new target is not judged until that has
// ended, and Argo CD has looked again. In a sequence, whose leaders see the others' commits too, all wait together.

// captures is what write-backs mean for a new target, in one pass.
type captures struct {
	// unsettled is true while it is too early to tell the policy's own commit from a new revision.
	unsettled bool
	// commits are its own.
	commits []string
}

func (a *advance) followCaptures(members []*member, promotion *promotion) {
	for _, m := range members {
		if a.spec.Capture == nil {
			m.entry.Capture = v1alpha1.CaptureStatus{}
			continue
		}
		if m.followCapture(); promotion == nil {
			settleCaptures([]*member{m}, false)
		}
	}
	if promotion != nil {
		settleCaptures(members, promotion.pinning())
	}
}

// settleCaptures gives each of a group the same view of its commits, which are kept until a pass can judge by them.
func settleCaptures(group []*member, pinning bool) {
	var all captures
	for _, m := range group {
		m.awaitComparison(group)
		if all.unsettled = all.unsettled || m.committing(); m.entry.Capture.Commit != "" {
			all.commits = append(all.commits, string(m.entry.Capture.Commit))
		}
	}
	for _, m := range group {
		if m.captures = all; !all.unsettled && !pinning && m.obstacle == nil {
			m.entry.Capture.Commit = ""
		}
	}
}

// awaitComparison has Argo CD look at Git for those of the group that share a repository with the Application.
func (m *member) awaitComparison(group []*member) {
	since, seen := m.entry.Capture.UnseenSince, true
	if since == nil || m.obstacle != nil {
		return
	}
	for _, peer := range group {
		if peer.obstacle == nil && shareRepository(peer.app, m.app) && !peer.freshSince(since.Time) {
			seen = false
		}
	}
	if seen {
		m.entry.Capture.UnseenSince = nil
	}
}

func shareRepository(a, b *argocd.Application) bool {
	return slices.ContainsFunc(a.Sources, func(x argocd.Source) bool {
		return slices.ContainsFunc(b.Sources, func(y argocd.Source) bool { return argocd.SameRepository(x.RepoURL, y.RepoURL) })
	})
}

// targetDeferred reports whether the Application has a new target that cannot be judged yet.
func (m *member) targetDeferred() bool {
	return m.captures.unsettled && m.entry.Target != m.targetDigest()
}

// targetCaptured reports whether the target has a commit of the policy's own.
func (m *member) targetCaptured() bool {
	return slices.ContainsFunc(m.app.Compared.Revisions, func(revision string) bool { return slices.Contains(m.captures.commits, revision) })
}

// moreThanCaptured reports whether such a target brings something else for the Application: from another of its
// sources, or, if the pin was not its own, from a commit in between that Argo CD never showed.
func (m *member) moreThanCaptured() bool {
	if !m.captureUnsynced() {
		return m.entry.MatchedWith != "" && !m.app.Compared.Synced && !m.atTarget() && !m.uncaptured()
	}
	return !slices.EqualFunc(m.app.Compared.Revisions, m.entry.Capture.Revisions, func(compared, captured string) bool {
		return compared == captured || slices.Contains(m.captures.commits, compared)
	})
}
