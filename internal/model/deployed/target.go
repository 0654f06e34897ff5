package deployed

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// Syncs returns the first and the last sync of a deployment. The record keeps none of those in between.
func Syncs(deployment *v1alpha1.Deployment) []v1alpha1.SyncRecord {
	if deployment.LastRepeat == nil {
		return []v1alpha1.SyncRecord{deployment.SyncRecord}
	}
	return []v1alpha1.SyncRecord{deployment.SyncRecord, *deployment.LastRepeat}
}

// Undoing says whether a sync would undo somebody's choice.
type Undoing int

// The answers.
const (
	UndoesNothing Undoing = iota
	// MayUndo means that the answer depends on content which has not been rendered.
	MayUndo
	Undoes
)

// TakenOffTarget says whether a sync of the Application's present target would undo somebody's choice. Either the
// target's manifests were rolled back, or a person has synced others while the Application had a target with them.
func TakenOffTarget(record Record, app *argocd.Application) Undoing {
	byRevisions := takenOffRevisions(record, app)
	if app.Renderer == nil || Latest(record) == nil || Same(Latest(record).Version, targetOf(app)) {
		return byRevisions
	}
	timeline, target := Timeline(record), app.TargetContent()
	if byRevisions == UndoesNothing && !offTarget(app, timeline) {
		return UndoesNothing
	}
	switch {
	case target.State == content.Pending, target.State == content.Failed:
		return max(byRevisions, MayUndo)
	case target.Digest == "":
		return byRevisions
	}
	// Going back in time, only what has been left for a rollback counts. Manifests that a later release has replaced may return.
	for i := range timeline {
		switch likeness := content.Compare(app.ContentOf(timeline[i].Version), target); {
		case likeness == content.NotYet:
			return MayUndo
		case likeness == content.Same && i == 0 && timeline[i].Incomplete == "":
			return UndoesNothing
		case likeness == content.Same && i > 0, timeline[i].TargetContent == target.Digest:
			return Undoes
		case !offTarget(app, timeline[i:]):
			return byRevisions
		}
	}
	return byRevisions
}

func targetOf(app *argocd.Application) v1alpha1.Version {
	return v1alpha1.Version{Revisions: app.Compared.Revisions, SourceDigest: app.Compared.SourceDigest, Destination: DestinationOf(app)}
}

// offTarget reports whether the first deployment of a timeline was a rollback or a hotfix, and not a release of the target of its time.
func offTarget(app *argocd.Application, timeline []v1alpha1.Deployment) bool {
	deployment, then := &timeline[0], *app
	then.Compared.Revisions, then.Compared.SourceDigest = deployment.Revisions, deployment.SourceDigest
	switch sync := lastChoice(deployment); {
	case sync.Target != "" && sync.Target == then.TargetDigest(), sync.User == AutoSync, sync.Policy != "" && sync.Sequence == "":
		return false
	case sync.Policy == "" && sync.Target != "" && !app.Key.Foreign(sync.Target):
		return true
	default:
		return slices.ContainsFunc(timeline[1:], func(earlier v1alpha1.Deployment) bool {
			return earlier.Incomplete == "" && Same(earlier.Version, deployment.Version)
		})
	}
}

// lastChoice returns a deployment's last sync, unless that is only a policy's repeat of it.
func lastChoice(deployment *v1alpha1.Deployment) v1alpha1.SyncRecord {
	if last := LastSync(deployment); last.Policy == "" {
		return last
	}
	return deployment.SyncRecord
}

// noteTargetContent gives a deployment that a person has chosen over the present target the content of that target.
// Nothing else would tell, after a commit that changes nothing, that the target is still the same.
func noteTargetContent(deployment *v1alpha1.Deployment, app *argocd.Application) {
	sync := lastChoice(deployment)
	if sync.Policy != "" || sync.User == AutoSync || sync.Target == "" || sync.Target != app.TargetDigest() || Same(deployment.Version, targetOf(app)) {
		return
	}
	if digest := app.TargetContent().Digest; digest != "" {
		deployment.TargetContent = digest
	}
}

// takenOffRevisions is TakenOffTarget for a target that is known only by its revisions, sources and destination.
func takenOffRevisions(record Record, app *argocd.Application) Undoing {
	// A version that gives the target's manifests is as good as the target.
	digest, differs := app.TargetDigest(), !app.Compared.Synced || len(record.Incomplete) > 0
	// Going back in time, these say that the target was another, and that a person synced under a target that is not known.
	var targetChanged, unknown bool
	for _, deployment := range Timeline(record) {
		if Same(deployment.Version, targetOf(app)) {
			switch {
			case deployment.RolledBack || unknown:
				return Undoes
			case deployment.Incomplete == "":
				return UndoesNothing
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
				return Undoes
			}
		}
	}
	return UndoesNothing
}
