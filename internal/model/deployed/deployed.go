// Package deployed answers every question about what is or was deployed on an Application.
//
// The stored ApplicationDeployment is a checkpoint. Update brings it up to date from the Application and its runs, so a
// decision never waits for the record to be written, and a lost record is rebuilt in the same way.
package deployed

import (
	"cmp"
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Record is what is and was deployed on one Application.
type Record = v1alpha1.ApplicationDeploymentStatus

// Timeline returns all the record's deployments, incomplete ones too, newest first.
func Timeline(record Record) []v1alpha1.Deployment {
	all := slices.Clone(record.Incomplete)
	if record.Current != nil {
		all = append(all, *record.Current)
	}
	return append(all, record.Previous...)
}

// Latest returns the newest deployment, whole or not, or nil.
func Latest(record Record) *v1alpha1.Deployment {
	if len(record.Incomplete) > 0 {
		return &record.Incomplete[0]
	}
	return record.Current
}

// LastSync returns the latest sync that applied a deployment's version.
func LastSync(deployment *v1alpha1.Deployment) v1alpha1.SyncRecord {
	return *cmp.Or(deployment.LastRepeat, &deployment.SyncRecord)
}

// Same reports whether two versions are one, as far as both are known. The images follow from the rest.
func Same(a, b v1alpha1.Version) bool {
	return len(a.Revisions) > 0 && slices.Equal(a.Revisions, b.Revisions) &&
		(a.SourceDigest == "" || b.SourceDigest == "" || a.SourceDigest == b.SourceDigest) &&
		(a.Destination == nil || b.Destination == nil || *a.Destination == *b.Destination)
}

// Good reports whether a deployment was whole, and nothing has spoken against it.
func Good(deployment *v1alpha1.Deployment) bool {
	return deployment.Incomplete == "" && deployment.HealthFailure == "" && !deployment.RolledBack &&
		(deployment.Gate == nil || deployment.Gate.Failure == "")
}

// Describe names a deployment in a message, as in `39ad733 (run "hotfix-x7k2p" by alice)`.
func Describe(deployment *v1alpha1.Deployment) string {
	how := "a sync in Argo CD"
	switch {
	case deployment.Sequence != "":
		how = fmt.Sprintf("sequence %q", deployment.Sequence)
	case deployment.RequestedAt != nil:
		how = fmt.Sprintf("run %q", deployment.Run)
	}
	if deployment.User != "" {
		how += " by " + deployment.User
	}
	return fmt.Sprintf("%s (%s)", cmp.Or(argocd.Abbreviate(deployment.Revisions...), "manifests of no known revision"), how)
}

// maxSources bounds the sources of all previous deployments together, so that a record always fits in an object.
const maxSources = 256

// withTimeline is the inverse of Timeline. It drops what there is no room for.
func withTimeline(record Record, all []v1alpha1.Deployment) Record {
	record.Current, record.Incomplete, record.Previous = nil, nil, nil
	sources := 0
	for _, deployment := range thinned(all) {
		switch {
		case record.Current != nil:
			if sources += len(deployment.Revisions); len(record.Previous) == v1alpha1.MaxPreviousDeployments || sources > maxSources {
				return record
			}
			record.Previous = append(record.Previous, deployment)
		case deployment.Incomplete == "":
			record.Current = &deployment
		case len(record.Incomplete) < v1alpha1.MaxIncompleteSyncs:
			record.Incomplete = append(record.Incomplete, deployment)
		}
	}
	return record
}
