package policy

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// Argo CD can show a capture's commit before the write-back has named it. So a new target is not judged until that has
// ended, and Argo CD has looked again. In a sequence, whose leaders see the others' commits too, all wait together.

// ownCommits is what the policy's write-backs mean for a new target, in one pass.
type ownCommits struct {
	// unsettled is true while it is too early to tell the policy's own commit from a new revision.
	unsettled bool
	commits   []string
}

func followCaptures(p *pass, apps []*application, sequences *sequences) {
	for _, a := range apps {
		if p.spec.Capture == nil {
			a.entry.Capture = v1alpha1.CaptureStatus{}
			continue
		}
		if followCapture(p, a); sequences == nil {
			shareOwnCommits(p, []*application{a})
		}
	}
	if sequences != nil {
		shareOwnCommits(p, apps)
	}
}

// shareOwnCommits gives each of a group the same view of its commits.
func shareOwnCommits(p *pass, group []*application) {
	var all ownCommits
	for _, a := range group {
		awaitComparison(p, a, group)
		if all.unsettled = all.unsettled || a.capture.committing(); a.capture.Commit != "" {
			all.commits = append(all.commits, string(a.capture.Commit))
		}
	}
	for _, a := range group {
		a.own = all
	}
}

// forgetOwnCommits drops the commits by which every target that may have them has been judged.
func forgetOwnCommits(apps []*application, sequences *sequences) {
	waits := func(a *application) bool { return a.awaited != "" }
	if sequences.pinning() || (sequences != nil && slices.ContainsFunc(apps, waits)) {
		return
	}
	for _, a := range apps {
		if !a.own.unsettled && a.obstacle == nil && !waits(a) {
			a.capture.Commit = ""
		}
	}
}

// awaitComparison has Argo CD look at Git for those of the group that share a repository with the Application.
func awaitComparison(p *pass, a *application, group []*application) {
	since, seen := a.capture.UnseenSince, true
	if since == nil || a.obstacle != nil {
		return
	}
	for _, peer := range group {
		if peer.obstacle == nil && shareRepository(peer.app, a.app) && !refreshedSince(p, peer, since.Time) {
			seen = false
		}
	}
	if seen {
		a.capture.UnseenSince = nil
	}
}

func shareRepository(a, b *argocd.Application) bool {
	return slices.ContainsFunc(a.Sources, func(x argocd.Source) bool {
		return slices.ContainsFunc(b.Sources, func(y argocd.Source) bool { return argocd.SameRepository(x.RepoURL, y.RepoURL) })
	})
}

// targetCaptured reports whether the target has a commit of the policy's own.
func targetCaptured(a *application) bool {
	return slices.ContainsFunc(a.app.Compared.Revisions, func(revision string) bool { return slices.Contains(a.own.commits, revision) })
}

// moreThanCaptured reports whether such a target brings something else for the Application: from another of its
// sources, or, if the pin was not its own, from a commit in between that Argo CD never showed.
func moreThanCaptured(a *application, c change) bool {
	switch {
	case c.captured == content.Same:
		return false
	case !a.capture.unsynced() && c.likeness == content.Different:
		return !a.atTarget() && !a.capture.uncaptured()
	case !a.capture.unsynced():
		return a.entry.MatchedWith != "" && !a.app.Compared.Synced && !a.atTarget() && !a.capture.uncaptured()
	}
	return !slices.EqualFunc(a.app.Compared.Revisions, a.capture.Revisions, func(compared, captured string) bool {
		return compared == captured || slices.Contains(a.own.commits, compared)
	})
}
