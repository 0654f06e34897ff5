package deployed

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// Baseline returns what is deployed now, for the spec.promotion.over of a run that must land on nothing else.
func Baseline(record Record) *v1alpha1.Baseline {
	if record.Current == nil {
		return &v1alpha1.Baseline{}
	}
	return &v1alpha1.Baseline{Revisions: slices.Clone(record.Current.Revisions)}
}

// SameRevisions reports whether two lists name the same revisions. A short SHA stands for its commit on either side,
// because Argo CD can report a SHA as it was given.
func SameRevisions(a, b []string) bool {
	return slices.EqualFunc(a, b, func(a, b string) bool { return a == b || argocd.Abbreviates(a, b) || argocd.Abbreviates(b, a) })
}

// OnBaseline says whether the Application has had the manifests of a baseline ever since, or has those of the revisions
// that are to replace it.
func OnBaseline(app *argocd.Application, over *v1alpha1.Baseline, revisions []string) content.Likeness {
	current := app.Deployed.Current
	switch {
	case SameRevisions(over.Revisions, Baseline(app.Deployed).Revisions):
		return content.Same
	case current == nil:
		return content.Different
	}
	since, pending := unchangedSince(app, Timeline(app.Deployed)[len(app.Deployed.Incomplete):])
	if slices.ContainsFunc(since, func(d v1alpha1.Deployment) bool { return SameRevisions(d.Revisions, over.Revisions) }) {
		return content.Same
	}
	if likeness := holds(app, current, revisions); likeness == content.Same || !pending {
		return likeness
	}
	return content.NotYet
}
