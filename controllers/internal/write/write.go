// Package write has what the controllers all do in the same way when they change a run.
package write

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Announce logs a status that has just been stored, and emits its Event.
func Announce(ctx context.Context, events record.EventRecorder, run client.Object, status *v1alpha1.RunStatus, account summary.Run) {
	if logger := log.FromContext(ctx); status.Phase.Finished() {
		logger.Info("Run finished", "run", run.GetName(), "summary", account)
	} else {
		logger.Info("Run changed", "run", run.GetName(), "phase", status.Phase, "reason", status.Reason, "message", status.Message)
	}
	events.Event(run, lifecycle.EventType(status), string(status.Reason), status.Message)
}

// markAfter spares most runs a write for the mark alone: by then they have started, and got it with their finalizer.
const markAfter = 30 * time.Second

// Mark writes the run's UID into its annotations, under its resourceVersion, so that a copy of it is known for one.
// It changes only the metadata of the value that it is given.
func Mark(ctx context.Context, writer client.Writer, run client.Object) error {
	if !lifecycle.Unmarked(run) {
		return nil
	}
	marked, err := setFinalizers(ctx, writer, run, run.GetFinalizers())
	if err == nil {
		run.SetAnnotations(marked.GetAnnotations())
		run.SetResourceVersion(marked.GetResourceVersion())
	}
	return err
}

// MarkAt returns when an unfinished run is due for Mark, or zero. Until its ticket is stored, a write would cost it its place.
func MarkAt(run client.Object, status *v1alpha1.RunStatus) time.Time {
	switch {
	case !lifecycle.Unmarked(run), status.Phase.Finished(), len(status.History) == 0:
		return time.Time{}
	case status.Phase == v1alpha1.PhasePending:
		return status.History[0].Time.Time
	default:
		return status.History[0].Time.Add(markAfter)
	}
}

// Finalizer adds or removes a finalizer under the object's resourceVersion, and returns the object as it then is.
// The same write marks the run.
func Finalizer[T client.Object](ctx context.Context, writer client.Writer, object T, finalizer string, present bool) (T, error) {
	switch {
	case !present:
		return Release(ctx, writer, object, finalizer)
	case slices.Contains(object.GetFinalizers(), finalizer):
		return object, nil
	default:
		return setFinalizers(ctx, writer, object, append(slices.Clone(object.GetFinalizers()), finalizer))
	}
}

// Release is Finalizer for removing several in one write.
func Release[T client.Object](ctx context.Context, writer client.Writer, object T, finalizers ...string) (T, error) {
	kept := slices.DeleteFunc(slices.Clone(object.GetFinalizers()), func(finalizer string) bool { return slices.Contains(finalizers, finalizer) })
	if len(kept) == len(object.GetFinalizers()) {
		return object, nil
	}
	return setFinalizers(ctx, writer, object, kept)
}

func setFinalizers[T client.Object](ctx context.Context, writer client.Writer, object T, finalizers []string) (T, error) {
	next, _ := object.DeepCopyObject().(T)
	next.SetFinalizers(finalizers)
	if lifecycle.Unmarked(object) {
		next.SetAnnotations(labels.Merge(next.GetAnnotations(), labels.Set{v1alpha1.UIDAnnotation: string(object.GetUID())}))
	}
	return next, writer.Patch(ctx, next, client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{}))
}
