package policy

import (
	"strconv"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// targetDigest identifies the revisions, sources and destination that Argo CD compares with.
func (a *application) targetDigest() v1alpha1.Digest { return sealed(a.app, plainTarget(a.app)) }

// sourceDigest identifies the target without its revisions.
func (a *application) sourceDigest() v1alpha1.Digest { return sealed(a.app, plainSource(a.app)) }

func plainTarget(app *argocd.Application) v1alpha1.Digest {
	return plainTargetAt(app, app.Compared.Revisions)
}

func plainTargetAt(app *argocd.Application, revisions []string) v1alpha1.Digest {
	return digest(digest(revisions, app.Compared.PlainDigest()), destinationDigest(app))
}

func plainSource(app *argocd.Application) v1alpha1.Digest {
	return digest(app.Compared.PlainDigest(), app.Compared.Targets, destinationDigest(app))
}

// sealed adds the key to a plain digest of a target whose sources may hold a secret.
func sealed(app *argocd.Application, plain v1alpha1.Digest) v1alpha1.Digest {
	if plain == "" || argocd.Keyed(string(plain)) || !app.Compared.Secret() {
		return plain
	}
	return v1alpha1.Digest(app.Seal(string(plain)))
}

// rekey translates the digests that an earlier release or another key has left in the status. Neither may pass for a
// new target, which would be synced and would end a rollback.
func rekey(a *application) {
	rekeyDeployed(a)
	entry, was := a.entry, a.entry.Target
	entry.Target, entry.Source = rekeyed(a.app, was, plainTarget(a.app)), rekeyed(a.app, entry.Source, plainSource(a.app))
	entry.Capture.Target = rekeyed(a.app, entry.Capture.Target, plainTarget(a.app))
	switch {
	case entry.Target != was && entry.MatchedWith != a.deployedDigest():
		entry.MatchedWith = sealed(a.app, entry.MatchedWith)
	case a.app.Key.Foreign(string(was)) && a.obstacle == nil:
		// Nobody can tell whether the target has changed, so it is not new, and a difference from it is not yet drift.
		storeTarget(a)
		entry.MatchedWith = ""
	}
	if a.app.Key.Foreign(string(entry.TargetContent)) {
		entry.TargetContent = ""
	}
	// An earlier release stored only the digest of the target.
	if len(entry.TargetRevisions) == 0 {
		if d := deployed.Newest(a.record, func(d *v1alpha1.Deployment) bool {
			return sealed(a.app, plainTargetAt(a.app, d.Revisions)) == entry.Target
		}); d != nil {
			entry.TargetRevisions = d.Revisions
		}
	}
}

// rekeyed returns today's form of a stored digest of a target, given the plain one of the present target.
func rekeyed(app *argocd.Application, stored, plain v1alpha1.Digest) v1alpha1.Digest {
	if string(stored) == app.Seal(string(plain)) && stored != "" {
		stored = plain // It was sealed while the Application had other sources.
	}
	return sealed(app, stored)
}

// rekeyDeployed follows the record, if that has another digest for the sources of the version that was last seen deployed.
func rekeyDeployed(a *application) {
	entry, current := a.entry, a.record.Current
	was := v1alpha1.Version{Revisions: entry.LastSyncedRevisions, SourceDigest: string(entry.LastSyncedSource)}
	if current == nil || was.SourceDigest == "" || was.SourceDigest == current.SourceDigest ||
		!deployed.Same(current.Version, v1alpha1.Version{Revisions: was.Revisions, SourceDigest: a.app.Digests().Translate(was.SourceDigest)}) {
		return
	}
	if entry.MatchedWith == digestOf(was) {
		entry.MatchedWith = a.deployedDigest()
	}
	if entry.LastSyncedAt != nil {
		if at := strconv.FormatInt(entry.LastSyncedAt.Unix(), 10); entry.Capture.Over == digest(digestOf(was), at) {
			entry.Capture.Over = digest(a.deployedDigest(), at)
		}
	}
}
