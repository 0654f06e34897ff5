package deployed

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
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
