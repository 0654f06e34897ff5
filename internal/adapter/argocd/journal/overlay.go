package journal

import (
	"cmp"
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// idSpacing leaves room between the IDs of Argo CD's history for the engine's deployments. Each of those has the ID that
// was next when it began, so the order holds whichever runs and entries have been deleted since.
const idSpacing = 1 << 24

func overlay(stored *argocd.Application, runs []*v1alpha1.ApplicationSync) *argocd.Application {
	app := *stored
	slices.SortFunc(runs, func(a, b *v1alpha1.ApplicationSync) int {
		return a.Status.Operation.RequestedAt.Compare(b.Status.Operation.RequestedAt.Time)
	})
	app.History = history(stored.History, runs)
	if len(runs) == 0 {
		return &app
	}

	// An open run is the newest, whatever the clocks say.
	last := runs[len(runs)-1]
	if i := slices.IndexFunc(runs, func(run *v1alpha1.ApplicationSync) bool { return !run.Status.Phase.Finished() }); i >= 0 {
		last = runs[i]
	}
	state := stateOf(last)
	// An operation of Argo CD's takes the place of the engine's, but not before the run has its result.
	unread := !last.Status.Phase.Finished() && last.Status.Operation.ResultSeenAt == nil
	if unread || stored.State.Digest() == last.Status.Engine.Request.ArgoCDOperation {
		app.State = state
	}
	if !state.Phase.Completed() {
		app.Requested = &state.Operation
	}
	return &app
}

// Foresee returns a copy of the Application with the operation that an open run is about to store. It has no more than
// that: its history lacks the run, and it hides any request of Argo CD's.
func Foresee(stored *argocd.Application, run *v1alpha1.ApplicationSync) *argocd.Application {
	app := *stored
	if app.State, app.Requested = stateOf(run), nil; !app.State.Phase.Completed() {
		app.Requested = &app.State.Operation
	}
	return &app
}

func history(argoCDs []argocd.Deployment, runs []*v1alpha1.ApplicationSync) []argocd.Deployment {
	all := slices.Clone(argoCDs)
	for i := range all {
		all[i].ID = (all[i].ID + 1) * idSpacing
	}
	for _, run := range runs {
		progress := run.Status.Engine
		if progress.Phase != string(argocd.OperationSucceeded) || ptr.Deref(run.Spec.DryRun, false) || len(run.Spec.Resources) > 0 {
			continue
		}
		deployment := argocd.Deployment{
			ID: run.Status.Operation.Before.NextHistoryID, StartedAt: progress.StartedAt.Time, FinishedAt: ptr.Deref(progress.FinishedAt, v1alpha1.Instant{}).Time,
			Initiator: argocd.RunInitiator(run.Name, run.UID), Content: contentOf(progress),
		}
		for _, source := range progress.Request.Sources {
			deployment.Sources = append(deployment.Sources, argocd.Source{RepoURL: source.RepoURL, Chart: source.Chart, Target: source.Revision})
		}
		all = append(all, deployment)
	}
	slices.SortStableFunc(all, func(a, b argocd.Deployment) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

func contentOf(progress *v1alpha1.EngineProgress) argocd.Content {
	return argocd.Content{Revisions: progress.Revisions, MultiSource: progress.Request.MultiSource, SourceDigest: progress.Request.SourceDigest}
}

func stateOf(run *v1alpha1.ApplicationSync) *argocd.OperationState {
	status, progress := &run.Status, run.Status.Engine
	state := &argocd.OperationState{
		Operation: argocd.Operation{
			Run: run.UID, RunName: run.Name, Initiator: argocd.RunInitiator(run.Name, run.UID), Digest: "engine",
			DryRun: ptr.Deref(run.Spec.DryRun, false), Prune: ptr.Deref(run.Spec.Prune, false), Resources: run.Spec.Resources,
		},
		Phase: argocd.OperationPhase(progress.Phase), Message: progress.Message, Reason: progress.Reason,
		StartedAt: progress.StartedAt.Time, FinishedAt: ptr.Deref(progress.FinishedAt, v1alpha1.Instant{}).Time,
		RetryCount: int64(progress.Retries), Content: contentOf(progress),
	}
	if request := progress.Request; !request.MultiSource && len(request.Sources) == 1 {
		state.Operation.Raw, _ = json.Marshal(map[string]any{"sync": map[string]string{"revision": request.Sources[0].Revision}}) // Texts always encode.
	}
	switch {
	case state.Phase.Completed():
	case status.Phase.Finished():
		state.Phase = argocd.OperationError
	case status.Stop != nil:
		state.Phase = argocd.OperationTerminating
	}
	if status.Operation.ResultSeenAt != nil {
		state.Resources = slices.Clone(status.Resources)
	}
	for _, task := range progress.Tasks {
		result := v1alpha1.ResourceResult{
			ResourceRef: v1alpha1.ResourceRef{
				Group: schema.FromAPIVersionAndKind(task.APIVersion, task.Kind).Group, Kind: task.Kind, Namespace: task.Namespace, Name: task.Name,
			},
			Message: task.Message,
		}
		if task.Hook {
			result.Hook = task.Phase
		}
		state.AddResult(result, task.Write, argocd.OperationPhase(task.State))
	}
	return state
}
