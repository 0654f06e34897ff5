package view

import (
	"cmp"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

var healthStyles = map[argocd.HealthStatus]screen.Style{argocd.Healthy: screen.Green, argocd.Progressing: screen.Cyan, argocd.Degraded: screen.Red}

// Deployments lists each Application with its current deployment.
func Deployments(records []*v1alpha1.ApplicationDeployment, layout Layout) []screen.Line {
	type record = *v1alpha1.ApplicationDeployment
	current := func(cell func(v1alpha1.Deployment) screen.Span) func(record) screen.Span {
		return func(r record) screen.Span {
			if r.Status.Current == nil {
				return plain(none)
			}
			return cell(*r.Status.Current)
		}
	}
	return table(records, []column[record]{
		{"NAMESPACE", layout.Namespaces, func(r record) screen.Span { return plain(r.Namespace) }},
		{"APPLICATION", true, func(r record) screen.Span { return plain(r.Name) }},
		{"REVISION", true, current(layout.revisionCell)},
		{"HEALTH", true, func(r record) screen.Span {
			return healthStyles[argocd.HealthStatus(r.Status.Health)].Of(cmp.Or(r.Status.Health, none))
		}},
		{"SINCE", true, current(func(d v1alpha1.Deployment) screen.Span { return plain(age(d.StartedAt.Time, layout.Now)) })},
		{"USER", true, current(userCell)},
		{"RUN", layout.Wide, current(runCell)},
		{"IMAGES", true, current(layout.imagesCell)},
		{"NOTES", true, func(r record) screen.Span { return screen.Yellow.Of(sentence(deployed.Warnings(r.Status))) }},
	})
}

// Timeline lists all of one Application's deployments, newest first.
func Timeline(record deployed.Record, layout Layout) []screen.Line {
	all := deployed.Timeline(record)
	if len(all) == 0 {
		return nil
	}
	return section("Deployments", table(all, []column[v1alpha1.Deployment]{
		{"TIME", true, func(d v1alpha1.Deployment) screen.Span { return plain(timestamp(d.StartedAt.Time)) }},
		{"REVISION", true, layout.revisionCell},
		{"USER", true, userCell},
		{"RUN", true, runCell},
		{"IMAGES", true, layout.imagesCell},
		{"NOTES", true, func(d v1alpha1.Deployment) screen.Span { return screen.Yellow.Of(sentence(deployed.Marks(&d))) }},
	}))
}

func (l Layout) revisionCell(d v1alpha1.Deployment) screen.Span {
	if l.Wide {
		return orNone(strings.Join(d.Revisions, ","))
	}
	return orNone(shortRevisions(d.Revisions))
}

func (l Layout) imagesCell(d v1alpha1.Deployment) screen.Span {
	if l.Wide {
		return orNone(strings.Join(d.Images, ","))
	}
	var short []string
	for _, image := range d.Images {
		// The digest is cut as a commit is, and the registry and the folders go.
		if name, digest, found := strings.Cut(image, "@sha256:"); found {
			image = name + "@" + digest[:min(len(digest), 7)]
		}
		short = append(short, image[strings.LastIndex(image, "/")+1:])
	}
	return orNone(Some(short))
}

// userCell marks a name that only Argo CD has recorded, as the lists of runs do.
func userCell(d v1alpha1.Deployment) screen.Span {
	if d.RequestedAt == nil && d.User != "" {
		return plain(d.User + " (observed)")
	}
	return orNone(d.User)
}

func runCell(d v1alpha1.Deployment) screen.Span { return orNone(d.Run) }
