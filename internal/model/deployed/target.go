package deployed

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Syncs returns the first and the last sync of a deployment. The record keeps none of those in between.
func Syncs(deployment *v1alpha1.Deployment) []v1alpha1.SyncRecord {
	if deployment.LastRepeat == nil {
		return []v1alpha1.SyncRecord{deployment.SyncRecord}
	}
	return []v1alpha1.SyncRecord{deployment.SyncRecord, *deployment.LastRepeat}
}

// TakenOffTarget reports whether a sync of the Application's present target would undo somebody's choice. Either the
// target's own version was rolled back, or a person has synced another one while the Application had this target.
func TakenOffTarget(record Record, app *argocd.Application) bool {
	target := v1alpha1.Version{Revisions: app.Compared.Revisions, SourceDigest: app.Compared.SourceDigest, Destination: DestinationOf(app)}
	// A version that gives the target's manifests is as good as the target.
	digest, differs := app.TargetDigest(), !app.Compared.Synced || len(record.Incomplete) > 0
	// Going back in time, these say that the target was another, and that a person synced under a target that is not known.
	var targetChanged, unknown bool
	for _, deployment := range Timeline(record) {
		if Same(deployment.Version, target) {
			if left := deployment.RolledBack || unknown; left || deployment.Incomplete == "" {
				return left
			}
			continue
		}
		for _, sync := range slices.Backward(Syncs(&deployment)) {
			switch {
			// A digest of another key may be that of the present target.
			case targetChanged || (sync.Target != "" && sync.Target != digest && !app.Key.Foreign(sync.Target)):
				targetChanged = true
			case sync.Policy != "" || sync.User == AutoSync:
			case sync.Target == "":
				unknown = true
			case differs:
				return true
			}
		}
	}
	return false
}
