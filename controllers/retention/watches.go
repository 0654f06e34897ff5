package retention

import (
	"context"
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// gatherFor lets one pass over a namespace's sequences answer the ends of many runs, since it reads all of them.
const gatherFor = time.Second

var finishedRuns = runindex.Index{
	Name:     "finished",
	Includes: func(run *v1alpha1.ApplicationSync) bool { return run.Status.Phase.Finished() },
}

// finishedWriteBacks indexes them by spec.application, whose limits they count against.
const finishedWriteBacks = "collectable"

func applicationIfFinished(object client.Object) []string {
	if run, ok := object.(*v1alpha1.ApplicationWriteBack); ok && run.Status.Phase.Finished() {
		return []string{run.Spec.Application}
	}
	return nil
}

// SetupWithManager registers the controller.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager, options controller.Options) error {
	if err := r.prepare(ctx, manager.GetFieldIndexer()); err != nil {
		return fmt.Errorf("indexing the finished runs (are their CRDs installed?): %w", err)
	}
	changes := handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, work control.WorkQueue) { wake(e.Object, work) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, work control.WorkQueue) { wake(e.ObjectNew, work) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, work control.WorkQueue) { wake(e.Object, work) },
	}
	return ctrl.NewControllerManagedBy(manager).
		Named("retention").
		WithOptions(options).
		Watches(&v1alpha1.ApplicationSync{}, changes).
		Watches(&v1alpha1.ApplicationSyncSequence{}, changes).
		Watches(&v1alpha1.ApplicationWriteBack{}, changes).
		Watches(&v1alpha1.ApplicationDeployment{}, changes).
		WatchesRawSource(r.Source()).
		Complete(r)
}

// wake asks for the passes that a record or a finished run matters to. That includes the pass over the sequences, which
// are spared for their children's sake.
func wake(object client.Object, work control.WorkQueue) {
	if _, status := lifecycle.RunOf(object); status != nil && !status.Phase.Finished() {
		return
	}
	request := func(app string) reconcile.Request {
		return reconcile.Request{NamespacedName: control.Key{Namespace: object.GetNamespace(), Name: app}}
	}
	switch object := object.(type) {
	case *v1alpha1.ApplicationSync:
		work.Add(request(object.Spec.Application))
	case *v1alpha1.ApplicationWriteBack:
		work.Add(request(object.Spec.Application))
	case *v1alpha1.ApplicationDeployment:
		work.Add(request(object.Name))
	}
	work.AddAfter(request(""), gatherFor)
}
