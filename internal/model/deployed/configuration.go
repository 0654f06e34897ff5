package deployed

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// ConfigurationOf returns what a record repeats of its Application.
func ConfigurationOf(app *argocd.Application) v1alpha1.ApplicationConfiguration {
	return configurationOf(app, v1alpha1.ApplicationConfiguration{})
}

// configurationOf keeps the stored sources where their digest takes a key that the caller does not have.
func configurationOf(app *argocd.Application, stored v1alpha1.ApplicationConfiguration) v1alpha1.ApplicationConfiguration {
	c := v1alpha1.ApplicationConfiguration{Labels: app.Labels, Sources: SourcesOf(app.Sources), SourceDigest: app.SourceDigest(), Destination: DestinationOf(app)}
	if app.Hydrator != nil {
		c.SourceDigest = app.Compared.SourceDigest // Argo CD derives the source that it syncs, so the spec does not have it.
	}
	if c.SourceDigest == "" && stored.SourceDigest != "" {
		c.Sources, c.SourceDigest = stored.Sources, stored.SourceDigest
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", c.SourceDigest, *c.Destination))
	c.Digest = hex.EncodeToString(sum[:8])
	return c
}

// Differences says how an Application's spec differs from the one that a version was synced with, as far as that is known.
// It shows no parameter, since the record has none.
func Differences(then v1alpha1.Version, now v1alpha1.ApplicationConfiguration) (all []string) {
	note := func(field, was, is string) {
		if was != is {
			all = append(all, fmt.Sprintf("%s was %q, and is %q now", field, was, is))
		}
	}
	switch {
	case len(now.Sources) > 0 && len(then.Revisions) != len(now.Sources):
		all = append(all, fmt.Sprintf("it had %d sources, and has %d now", len(then.Revisions), len(now.Sources)))
	case then.SourceDigest == "" || now.SourceDigest == "" || then.SourceDigest == now.SourceDigest:
	case len(then.Sources) != len(now.Sources):
		all = append(all, "the repository, path or parameters of its source have changed")
	default:
		for i, source := range then.Sources {
			note("the repository", source.RepoURL, now.Sources[i].RepoURL)
			note("the chart", source.Chart, now.Sources[i].Chart)
			if source.Path != "" { // Not every account of a sync has it.
				note("the path", source.Path, now.Sources[i].Path)
			}
		}
		if len(all) == 0 {
			all = append(all, "the parameters of its source have changed (such as Helm values or Kustomize images)")
		}
	}
	if was, is := then.Destination, now.Destination; was != nil && is != nil {
		note("the destination cluster", was.Server+was.Name, is.Server+is.Name)
		note("the destination namespace", was.Namespace, is.Namespace)
	}
	return all
}
