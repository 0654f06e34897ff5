package ui

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// row is what the page knows of every run.
type row struct {
	summary.Run
	Time time.Time `json:"time"`
	// Version is the resourceVersion. When it moves, the page asks for the details again.
	Version string `json:"version"`
	// Stopping is true once the run is cancelled or deleted, whether or not the controller has noticed.
	Stopping bool `json:"stopping,omitempty"`
	// Steps and Rollback are a sequence's.
	Steps    []stepRow              `json:"steps,omitempty"`
	Rollback v1alpha1.RollbackPhase `json:"rollback,omitempty"`
}

type stepRow struct {
	Name   v1alpha1.Name      `json:"name"`
	Phase  v1alpha1.StepPhase `json:"phase"`
	Reason v1alpha1.Reason    `json:"reason,omitempty"`
	// Undone is true if one of its Applications was rolled back.
	Undone bool `json:"undone,omitempty"`
	// GateFailed is true if its soak or checks failed after its syncs had succeeded.
	GateFailed bool `json:"gateFailed,omitempty"`
}

// storedRun is one version of a run. It has a sync, a sequence or a write-back, and does not change once it is in the store.
type storedRun struct {
	row
	sync      *v1alpha1.ApplicationSync
	sequence  *v1alpha1.ApplicationSyncSequence
	writeBack *v1alpha1.ApplicationWriteBack
	// stored is the store's cursor when the run came in.
	stored cursor
}

// storedRunOf takes the object over, and drops the bulky parts that are never shown.
func storedRunOf(object runtime.Object) *storedRun {
	switch run := object.(type) {
	case *v1alpha1.ApplicationSync:
		run.ManagedFields, run.Annotations, run.Status.Conditions = nil, nil, nil
		return &storedRun{row: rowOf(summary.OfSync(run), &run.ObjectMeta, &run.Spec.RunSpec), sync: run}
	case *v1alpha1.ApplicationSyncSequence:
		run.ManagedFields, run.Annotations, run.Status.Conditions = nil, nil, nil
		r := &storedRun{row: rowOf(summary.OfSequence(run), &run.ObjectMeta, &run.Spec.RunSpec), sequence: run}
		r.Rollback = run.Status.Rollback
		for _, step := range run.Status.Steps {
			undone := slices.ContainsFunc(step.Applications, func(app v1alpha1.ApplicationResult) bool { return app.Rollback == v1alpha1.RollbackOfAppDone })
			r.Steps = append(r.Steps, stepRow{Name: step.Name, Phase: step.Phase, Reason: step.Reason, Undone: undone, GateFailed: sequence.GateFailed(&step)})
		}
		return r
	case *v1alpha1.ApplicationWriteBack:
		run.ManagedFields, run.Annotations, run.Status.Conditions, run.Status.Resolved = nil, nil, nil, nil
		return &storedRun{row: rowOf(summary.OfWriteBack(run), &run.ObjectMeta, &run.Spec.RunSpec), writeBack: run}
	default:
		panic(fmt.Sprintf("%T is no kind of run", object))
	}
}

func rowOf(run summary.Run, object *metav1.ObjectMeta, spec *v1alpha1.RunSpec) row {
	return row{Run: run, Time: run.Time(), Version: object.ResourceVersion, Stopping: spec.Cancel || object.DeletionTimestamp != nil}
}

func (r *storedRun) ref() runclient.Ref {
	return runclient.Ref{Kind: r.Kind, NamespacedName: types.NamespacedName{Namespace: r.Namespace, Name: r.Name}, UID: r.UID}
}
