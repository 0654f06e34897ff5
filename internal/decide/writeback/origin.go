package writeback

import (
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// Origin is an Application that is copied from, as it is deployed.
type Origin struct {
	Place
	Tree Tree
	// Content is that of the version. Running are the images of its pods, if those still come from Tree.
	Content content.Content
	Running []string
}

// Deployed returns the origin, but for its tree.
func Deployed(app *argocd.Application, choice *v1alpha1.SourceRef, promotion *v1alpha1.WriteBackPromotion) (origin Origin, _ error) {
	version, pods, err := versionToCopy(app, promotedTo(promotion, app))
	if err != nil {
		return origin, err
	}
	then := *app
	if then.Sources = app.SourcesWith(version.SourceDigest); len(then.Sources) != len(version.Revisions) {
		return origin, Failf(v1alpha1.ReasonValueNotFound, "the sources of Application %q have changed since it was synced to %s, and Argo CD's "+
			"history does not have the earlier ones; sync it, and copy again", app.Name, argocd.Abbreviate(version.Revisions...))
	}
	if _, err := syncplan.GitSource(&then, nil); err == nil {
		choice = nil
	}
	origin.Place, err = Locate(&then, choice, "")
	origin.deployed, origin.Content, origin.Running = version.Revisions, app.ContentOf(version), pods
	return origin, err
}

// Basis changes whenever a copy from an Application could give other values, or be refused.
func Basis(app *argocd.Application, promotion *v1alpha1.WriteBackPromotion) []any {
	version, _, err := versionToCopy(app, promotedTo(promotion, app))
	return []any{version.Revisions, version.SourceDigest, err != nil}
}

// versionToCopy returns the last version that was synced in full, unless something has spoken against it. If a sequence
// has synced the Application, it is the one with the promoted revisions, whose health and gate that sequence has judged.
func versionToCopy(app *argocd.Application, promoted []string) (_ v1alpha1.Version, pods []string, _ error) {
	timeline := deployed.Timeline(app.Deployed)
	i := slices.IndexFunc(timeline, func(d v1alpha1.Deployment) bool {
		return d.Incomplete == "" && (promoted == nil || slices.Equal(d.Revisions, promoted))
	})
	switch {
	case i < 0 && promoted != nil:
		return v1alpha1.Version{Revisions: promoted, SourceDigest: app.SourceDigest()}, nil, nil
	case i < 0:
		return v1alpha1.Version{}, nil, Failf(v1alpha1.ReasonValueNotFound, "the Application %q has never been synced in full, so there is nothing to copy", app.Name)
	}
	deployment := &timeline[i]
	if objection := objectionTo(deployment, promoted != nil); objection != "" {
		return v1alpha1.Version{}, nil, Failf(v1alpha1.ReasonValueNotFound, "it would copy from Application %q at %s, which %s; "+
			"deploy a good version there first, or give the values yourself", app.Name, deployed.Describe(deployment), objection)
	}
	switch {
	case i == 0 && !app.Changing():
		pods = app.Images
	case i <= len(app.Deployed.Incomplete): // An earlier one may have been replaced before its own pods were seen.
		pods = deployment.Images
	}
	return deployment.Version, pods, nil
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

// promotedTo returns the revisions that a sequence or a policy says an Application is at, or nil.
func promotedTo(promotion *v1alpha1.WriteBackPromotion, app *argocd.Application) []string {
	if promotion == nil {
		return nil
	}
	return revisionsIn(promotion.Deployed, app)
}

func revisionsIn(all []v1alpha1.DeployedRevisions, app *argocd.Application) []string {
	if i := slices.IndexFunc(all, func(d v1alpha1.DeployedRevisions) bool { return d.Application == app.Name }); i >= 0 {
		return all[i].Revisions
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
