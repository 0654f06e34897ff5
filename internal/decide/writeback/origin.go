package writeback

import (
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// Origin is an Application that is copied from, as it is deployed.
type Origin struct {
	Place
	Tree Tree
	// Running are the images of its pods, if those still come from Tree.
	Running []string
}

// Deployed returns the origin, but for its tree.
func Deployed(app *argocd.Application, choice *v1alpha1.SourceRef, promotion *v1alpha1.WriteBackPromotion) (origin Origin, _ error) {
	version, err := versionToCopy(app, promotedTo(promotion, app))
	if err != nil {
		return origin, err
	}
	then := *app
	if then.Sources = sourcesWith(app, version.SourceDigest); len(then.Sources) != len(version.Revisions) {
		return origin, Failf(v1alpha1.ReasonValueNotFound, "the sources of Application %q have changed since it was synced to %s, and Argo CD's "+
			"history does not have the earlier ones; sync it, and copy again", app.Name, argocd.Abbreviate(version.Revisions...))
	}
	if _, err := syncplan.GitSource(&then, nil); err == nil {
		choice = nil
	}
	origin.Place, err = Locate(&then, choice, "")
	origin.deployed, origin.Running = version.Revisions, version.Images
	return origin, err
}

// versionToCopy returns the last version that was synced in full, unless something has spoken against it. If a sequence
// has synced the Application, it is the one with the promoted revisions, whose health and gate that sequence has judged.
func versionToCopy(app *argocd.Application, promoted []string) (v1alpha1.Version, error) {
	timeline := deployed.Timeline(app.Deployed)
	i := slices.IndexFunc(timeline, func(d v1alpha1.Deployment) bool {
		return d.Incomplete == "" && (promoted == nil || slices.Equal(d.Revisions, promoted))
	})
	switch {
	case i < 0 && promoted != nil:
		return v1alpha1.Version{Revisions: promoted, SourceDigest: app.SourceDigest()}, nil
	case i < 0:
		return v1alpha1.Version{}, Failf(v1alpha1.ReasonValueNotFound, "the Application %q has never been synced in full, so there is nothing to copy", app.Name)
	}
	deployment := &timeline[i]
	if objection := objectionTo(deployment, promoted != nil); objection != "" {
		return v1alpha1.Version{}, Failf(v1alpha1.ReasonValueNotFound, "it would copy from Application %q at %s, which %s; "+
			"deploy a good version there first, or give the values yourself", app.Name, deployed.Describe(deployment), objection)
	}
	switch {
	case i == 0 && !app.Changing():
		deployment.Images = app.Images
	case i > len(app.Deployed.Incomplete): // It may have been replaced before its own pods were seen.
		deployment.Images = nil
	}
	return deployment.Version, nil
}

func objectionTo(deployment *v1alpha1.Deployment, judged bool) string {
	switch gate := deployment.Gate; {
	case deployment.RolledBack:
		return "was rolled back"
	case judged:
		return ""
	case gate != nil && gate.Failure != "":
		return fmt.Sprintf("failed step %q of sequence %q (%s)", gate.Step, gate.Sequence, gate.Failure)
	case deployment.HealthFailure != "" && deployment.HealthySince == nil:
		return fmt.Sprintf("has not become healthy (%s)", deployment.HealthFailure)
	default:
		return ""
	}
}

// sourcesWith returns the whole sources that have a digest, or nil. The record has no parameters, so they must be the
// Application's present ones, or in Argo CD's history.
func sourcesWith(app *argocd.Application, digest string) []argocd.Source {
	if digest == app.SourceDigest() {
		return app.Sources
	}
	for _, entry := range app.History {
		if entry.SourceDigest == digest {
			return entry.Sources
		}
	}
	return nil
}

// promotedTo returns the revisions that a sequence or a policy says an Application is at, or nil.
func promotedTo(promotion *v1alpha1.WriteBackPromotion, app *argocd.Application) []string {
	if promotion != nil {
		if i := slices.IndexFunc(promotion.Deployed, func(d v1alpha1.DeployedRevisions) bool { return d.Application == app.Name }); i >= 0 {
			return promotion.Deployed[i].Revisions
		}
	}
	return nil
}

// holds is false for another Application's values in a shared chart, although they are under the origin's path.
func (o Origin) holds(name string, world World) (bool, error) {
	if !Owns(o.App, o.key(), name) {
		return false, nil
	}
	all, err := world.Applications()
	if err != nil {
		return false, err
	}
	survey, err := NewSurvey(o.Tree, o.Repository, all)
	if err != nil {
		return false, err
	}
	held, err := survey.held(o.App, []string{name})
	return held != "", err
}
