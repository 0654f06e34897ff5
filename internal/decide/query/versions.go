package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// Versions are the two sides of a diff.
type Versions struct {
	// From is nil if nothing was deployed.
	From *argocd.Question
	To   argocd.Question
	// recorded is the digest that From had when it was deployed, if that is known.
	recorded string
}

// VersionsOf returns what to render for a diff. An error is the end of a sentence.
func VersionsOf(app *argocd.Application, asked *v1alpha1.DiffQuery, now time.Time) (versions Versions, err error) {
	from := app.Deployed.Current
	if asked.Past != nil {
		from, err = replacedBy(asked.Past, app.Deployed)
		versions.To = app.About(appliedBy(asked.Past, app.Deployed))
	} else {
		versions.To, err = wanted(app, &asked.Sync)
	}
	switch {
	case err != nil:
		return versions, err
	case len(asked.From) > 0:
		versions.From = new(app.At(asked.From))
	case from != nil && from.SourceDigest == "":
		return versions, fmt.Errorf("the record does not say with which parameters %s was deployed", deployed.Describe(from))
	case from != nil:
		if versions.From = new(app.About(from.Version)); !app.Key.Foreign(from.ContentDigest) {
			versions.recorded = from.ContentDigest
		}
	}
	if versions.From != nil {
		err = prepare(versions.From, now)
	}
	return versions, cmp.Or(err, prepare(&versions.To, now))
}

// prepare has a branch resolved anew, and refuses a version that cannot be rendered.
func prepare(question *argocd.Question, now time.Time) error {
	if slices.ContainsFunc(question.Revisions, func(revision string) bool { return !argocd.IsFixed(revision) }) {
		question.After = now
	}
	switch {
	case len(question.Revisions) == 0:
		return errors.New("the revisions of one version are not known")
	case len(question.Sources) != len(question.Revisions):
		return fmt.Errorf("the Application and its history no longer have the sources and parameters of %s", argocd.Abbreviate(question.Revisions...))
	default:
		return nil
	}
}

// wanted returns the version that a sync with these parameters would apply now.
func wanted(app *argocd.Application, sync *v1alpha1.SyncParameters) (argocd.Question, error) {
	if len(app.Sources) == 0 {
		return argocd.Question{}, errors.New("the Application has no source")
	}
	revisions, refusal := syncplan.NamedRevisions(sync, app)
	if refusal != nil {
		return argocd.Question{}, errors.New(refusal.Message)
	}
	for i, revision := range revisions {
		// Under auto-sync, a run takes HEAD for the newest of what the Application follows.
		if revision == "" || (revision == "HEAD" && app.AutoSync && !ptr.Deref(sync.DryRun, false)) {
			revisions[i] = app.Sources[i].Target
		}
	}
	return app.At(revisions), nil
}

// appliedBy prefers the record's account of a sync, which also has the destination.
func appliedBy(past *v1alpha1.PastSync, record deployed.Record) v1alpha1.Version {
	version := v1alpha1.Version{Revisions: past.Revisions, SourceDigest: past.SourceDigest}
	for _, deployment := range deployed.Timeline(record) {
		// The record names only the first and the last sync of a version.
		between := deployment.StartedAt.Before(&past.At) && !deployed.LastSync(&deployment).StartedAt.Time.Before(past.At.Time)
		if (deployment.Run == past.Run || deployed.LastSync(&deployment).Run == past.Run || between) && deployed.Same(deployment.Version, version) {
			deployment.SourceDigest = cmp.Or(deployment.SourceDigest, past.SourceDigest)
			return deployment.Version
		}
	}
	return version
}

// replacedBy returns what was deployed when a sync began, or nil if nothing was.
func replacedBy(past *v1alpha1.PastSync, record deployed.Record) (*v1alpha1.Deployment, error) {
	timeline := deployed.Timeline(record)
	own := slices.IndexFunc(timeline, func(d v1alpha1.Deployment) bool { return d.Run == past.Run && !d.StartedAt.Before(&past.At) })
	for _, earlier := range timeline[own+1:] {
		// One of the same second could be the sync itself, unless the run says what it has replaced.
		older := own >= 0 || earlier.StartedAt.Before(&past.At) || (earlier.StartedAt.Equal(&past.At) && len(past.Previous) > 0)
		if earlier.Incomplete == "" && older {
			if len(past.Previous) == 0 || deployed.SameRevisions(earlier.Revisions, past.Previous) {
				return &earlier, nil
			}
			break
		}
	}
	if len(past.Previous) > 0 || len(record.Previous) == v1alpha1.MaxPreviousDeployments {
		return nil, errors.New("the record no longer has the deployment that the sync replaced")
	}
	return nil, nil
}
