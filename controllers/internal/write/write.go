// Package write has what the controllers all do in the same way when they change a run.
package write

import (
	"context"

	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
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
	if controllerutil.ContainsFinalizer(object, finalizer) == present {
		return object, nil
	}
	next, _ := object.DeepCopyObject().(T)
	if present {
		controllerutil.AddFinalizer(next, finalizer)
	} else {
		controllerutil.RemoveFinalizer(next, finalizer)
	}
	return next, writer.Patch(ctx, next, client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{}))
}
