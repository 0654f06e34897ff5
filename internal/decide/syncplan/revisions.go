package syncplan

import (
	"fmt"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// NamedRevisions is WrittenRevisions with the full commit in place of another SHA, where the Application shows it.
func NamedRevisions(parameters *v1alpha1.SyncParameters, app *argocd.Application) ([]string, *Refusal) {
	named, refusal := WrittenRevisions(parameters, app)
	for i, revision := range named {
		if argocd.IsSHA(revision) && app.Sources[i].InGit() && revision != app.Sources[i].Target {
			named[i] = fullCommit(revision, app, i)
		}
	}
	return named, refusal
}

// fullCommit returns the one commit that the Application knows a SHA of a source to mean, or else that SHA.
func fullCommit(sha string, app *argocd.Application, source int) string {
	known := []string{comparedRevision(app, source)}
	if last, _ := app.LastProgress(); last.Result == argocd.OperationSucceeded && len(last.Content.Revisions) == len(app.Sources) {
		synced := last.Content.Revisions[source]
		// That sync has shown the commit of a tag's SHA, which Argo CD's cache would now hide.
		if argocd.IsCommit(sha) && argocd.IsCommit(synced) && last.Asked == sha && !last.Content.MultiSource &&
			last.Content.SourceDigest == app.SourceDigest() {
			return synced
		}
		known = append(known, synced)
	}
	for _, past := range deployed.Timeline(app.Deployed) {
		if len(past.Revisions) == len(app.Sources) {
			known = append(known, past.Revisions[source])
		}
	}
	known = slices.Compact(slices.DeleteFunc(known, func(commit string) bool { return !argocd.Abbreviates(sha, commit) }))
	if len(known) != 1 {
		return sha
	}
	return known[0]
}

// WrittenRevisions returns, for each source, the revision that the run names, or an empty string.
func WrittenRevisions(parameters *v1alpha1.SyncParameters, app *argocd.Application) ([]string, *Refusal) {
	named := make([]string, len(app.Sources))
	if revision := parameters.Revision; revision != nil {
		if !moveTogether(app.Sources) {
			return nil, refuse(v1alpha1.ReasonAmbiguousRevision,
				"spec.revision could mean any source of Application %q. Use spec.revisions to choose among them: %s.",
				app.Name, listSources(app.Sources))
		}
		for i := range named {
			named[i] = *revision
		}
	}
	for n, entry := range parameters.Revisions {
		var chosen []argocd.Source
		for i, source := range app.Sources {
			if !Chooses(entry, i, source) {
				continue
			}
			if named[i] != "" && named[i] != entry.Revision {
				return nil, refuse(v1alpha1.ReasonAmbiguousRevision,
					"spec.revisions gives source %d of Application %q both %q and %q. Keep one.", i+1, app.Name, named[i], entry.Revision)
			}
			named[i], chosen = entry.Revision, append(chosen, source)
		}
		if len(chosen) == 0 {
			return nil, refuse(v1alpha1.ReasonInvalidSpec,
				"spec.revisions[%d] matches no source of Application %q. Choose among them: %s.", n, app.Name, listSources(app.Sources))
		}
		if !moveTogether(chosen) {
			return nil, refuse(v1alpha1.ReasonAmbiguousRevision,
				"spec.revisions[%d] matches sources of Application %q that follow different revisions. Choose by position: %s.",
				n, app.Name, listSources(app.Sources))
		}
	}
	return named, nil
}

// Pin makes the parameters name a revision for each of the Application's sources.
func Pin(parameters *v1alpha1.SyncParameters, app *argocd.Application, revisions []string) {
	if !app.MultiSource {
		parameters.Revision = &revisions[0]
		return
	}
	for _, revision := range revisions {
		position := int32(len(parameters.Revisions) + 1) //nolint:gosec // At most 64.
		parameters.Revisions = append(parameters.Revisions, v1alpha1.SourceRevision{Position: position, Revision: revision})
	}
}

// Chooses reports whether an entry of spec.revisions means the source at that index.
func Chooses(entry v1alpha1.SourceRevision, index int, source argocd.Source) bool {
	switch {
	case entry.Position != 0:
		return int(entry.Position) == index+1
	case entry.Name != "":
		return entry.Name == source.Name
	default:
		return argocd.SameRepository(deployed.PublicURL(entry.RepoURL), deployed.PublicURL(source.RepoURL))
	}
}

// moveTogether reports whether one revision means the same for all the sources.
func moveTogether(sources []argocd.Source) bool {
	first := sources[0]
	return !slices.ContainsFunc(sources, func(source argocd.Source) bool {
		return !argocd.SameRepository(source.RepoURL, first.RepoURL) || source.Chart != first.Chart || source.Target != first.Target ||
			source.PrefixFor(source.Target) != first.PrefixFor(first.Target)
	})
}

func listSources(sources []argocd.Source) string {
	var list []string
	for i, source := range sources {
		words := slices.DeleteFunc([]string{source.Name, deployed.PublicURL(source.RepoURL), source.Chart}, func(word string) bool { return word == "" })
		list = append(list, fmt.Sprintf("%d (%s at %s)", i+1, strings.Join(words, " "), source.Target))
	}
	return strings.Join(list, ", ")
}

// reconcileWithAutoSync refuses any revision but the Application's target, and rewrites the other names for that.
func reconcileWithAutoSync(named []string, app *argocd.Application) *Refusal {
	for i, revision := range named {
		target, current := app.Sources[i].Target, comparedRevision(app, i)
		switch revision {
		case "", target, current:
		case "HEAD":
			named[i] = "" // The newest of what the Application follows is the only head that can stand.
		default:
			return refuse(v1alpha1.ReasonAutoSyncConflict,
				"Application %q has auto-sync on and follows %s (now %q), so Argo CD would undo a sync to %q at once. "+
					"Turn auto-sync off, or change the Application's targetRevision.",
				app.Name, target, argocd.Abbreviate(current), revision).fromStatus()
		}
	}
	return nil
}

// comparedRevision returns what a source's target resolved to in the last comparison, or an empty string.
func comparedRevision(app *argocd.Application, source int) string {
	if len(app.Compared.Revisions) != len(app.Sources) {
		return ""
	}
	return app.Compared.Revisions[source]
}
