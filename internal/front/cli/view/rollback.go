package view

import (
	"fmt"
	"slices"
	"strconv"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// RollbackTargets lists an Application's deployments by their positions. preferred is the default target's, or -1.
func RollbackTargets(app string, record deployed.Record, preferred int, l Layout) []screen.Line {
	var rows []row
	all := deployed.Timeline(record)
	for i, d := range all {
		alike := slices.IndexFunc(all[:i], func(later v1alpha1.Deployment) bool { return deployed.Alike(d.Version, later.Version) == content.Same })
		r := l.deploymentRow(&d)
		r["APPLICATION"], r["POSITION"] = app, strconv.Itoa(i)
		r["NOTES"] = join("; ", when(i == len(record.Incomplete), "deployed"), when(i == preferred, "last good version"),
			when(alike >= 0, fmt.Sprint("same version as ", alike)), r["NOTES"])
		rows = append(rows, r)
	}
	return l.table(rows, "APPLICATION", "POSITION", "TIME", "REVISION", "USER", "RUN", "IMAGES", "NOTES")
}
