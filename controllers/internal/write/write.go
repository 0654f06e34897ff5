// Package write has what the controllers all do in the same way when they change a run.
package write

import (
	"context"
	"slices"

	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/summary"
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

// Finalizer adds or removes a finalizer under the object's resourceVersion, and returns the object as it then is.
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
	return next, writer.Patch(ctx, next, client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{}))
}
