package doctor

import (
	"context"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// renderedWithin is how long a new deployment may lack its content.
const renderedWithin = time.Minute

// rendering goes by the records, since only the controller can reach the repo server.
func (d *Doctor) rendering(ctx context.Context) Finding {
	if c := d.controller; c != nil && (c.repoServer == "" || c.renderWorkers == 0) {
		return found(Warning, "Rendering is off, so there are no diffs, and every commit counts as a change.").
			advise("If Argo CD is in this cluster, apply config/rendering and give the controller --repo-server, as the chart and install.yaml do.")
	}
	var known, unknown int
	var newest struct {
		name  string
		at    time.Time
		known bool
	}
	err := d.Runs.EachDeployment(ctx, d.Namespace, "", func(record *v1alpha1.ApplicationDeployment) {
		current := record.Status.Current
		switch {
		case current == nil || current.SourceDigest == "":
			return
		case current.ContentDigest != "":
			known++
		case time.Since(current.DecidedAt.Time) < renderedWithin || time.Since(record.CreationTimestamp.Time) < renderedWithin:
			return
		default:
			unknown++
		}
		if current.DecidedAt.After(newest.at) {
			newest.name, newest.at, newest.known = record.Name, current.DecidedAt.Time, current.ContentDigest != ""
		}
	})
	const log = "Look for \"content of a version is unknown\" in the controller's log."
	switch {
	case err != nil:
		return cannotRead("the ApplicationDeployments, which show what has been rendered", err)
	case known+unknown == 0:
		return found(OK, "Nothing is deployed yet that would show whether rendering works.")
	case unknown == 0:
		return found(OK, "The content of every deployed version is known (%d in this namespace).", known)
	case newest.known:
		return found(Warning, "Rendering works, but the content of %d of %d deployed versions is unknown.", unknown, known+unknown).advise("%s", log)
	default:
		return found(Warning, "The content of %d of %d deployed versions is unknown, including the newest, on %s.", unknown, known+unknown, newest.name).
			advise("%s A NetworkPolicy may keep it from the repo server.", log)
	}
}
