package deployed

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// renderedPast is how many previous deployments are rendered if they were not in their own time, as after an upgrade.
const renderedPast = 3

// WithContent returns the record with the digests and images that have been rendered, and has the others rendered.
func WithContent(record Record, app *argocd.Application) Record {
	if app.Renderer == nil {
		return record
	}
	all, asked := Timeline(record), len(record.Incomplete)+1+renderedPast
	for i := range all {
		version := &all[i].Version
		if app.Key.Foreign(version.ContentDigest) {
			version.ContentDigest = ""
		}
		// Without the digest of its sources, a version cannot be told from one with other parameters.
		if version.ContentDigest != "" || version.SourceDigest == "" || i >= asked {
			continue
		}
		question := app.About(*version)
		question.Idle = true
		if rendered := app.Render(question); rendered.State == content.Rendered {
			version.ContentDigest, version.Images = rendered.Digest, ClipImages(rendered.Images, v1alpha1.MaxImages)
		}
	}
	slices.Reverse(all)
	for now := range all {
		markUndone(all[:now], &all[now], sameContent, func(d *v1alpha1.Deployment) bool { return d.ContentDigest != "" })
	}
	slices.Reverse(all)
	return withTimeline(record, all)
}

func sameContent(a, b *v1alpha1.Deployment) bool {
	return a.ContentDigest != "" && a.ContentDigest == b.ContentDigest
}

// ClipImages returns a sorted list of images that fits in a status.
func ClipImages(images []string, most int) (clipped []string) {
	for _, image := range slices.Sorted(slices.Values(images))[:min(len(images), most)] {
		clipped = append(clipped, lifecycle.Clip(image, 512))
	}
	return clipped
}

// Likeness says whether the cluster was wholly given the manifests of a version. It says nothing of drift since.
func Likeness(app *argocd.Application, version content.Content) content.Likeness {
	if app.Deployed.Current == nil || len(app.Deployed.Incomplete) > 0 {
		return content.Different
	}
	if app.Deployed.Current.SourceDigest == "" {
		return content.Unknown
	}
	return content.Compare(app.ContentOf(app.Deployed.Current.Version), version)
}

// Undrifted is Likeness, but is Same only if Argo CD also finds those manifests in the cluster. It can find that only if
// its target has them too. Whoever skips a sync for this must have had Argo CD compare since it was asked for.
func Undrifted(app *argocd.Application, version content.Content) content.Likeness {
	if likeness := Likeness(app, version); likeness != content.Same {
		return likeness
	}
	if !app.Compared.Synced || app.Requested != nil {
		return content.Different
	}
	return content.Compare(app.TargetContent(), version)
}
