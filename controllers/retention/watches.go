package retention

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// gatherFor lets one pass over a namespace's sequences answer the ends of many runs, since it reads all of them.
const gatherFor = time.Second

// byApplication is the index of applicationOf.
const byApplication = "collectable"

// applicationOf names the Application whose pass needs an object: that of a record, or of a finished sync or write-back.
func applicationOf(object client.Object) []string {
	if unfinished(object) {
		return nil
	}
	switch object := object.(type) {
	case *v1alpha1.ApplicationSync:
		return []string{object.Spec.Application}
	case *v1alpha1.ApplicationWriteBack:
		return []string{object.Spec.Application}
	case *v1alpha1.ApplicationDeployment:
		return []string{object.Name}
	default:
		return nil
	}
}

func unfinished(object client.Object) bool {
	_, status := lifecycle.RunOf(object)
	return status != nil && !status.Phase.Finished()
}

// SetupWithManager registers the controller.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager, options controller.Options) error {
	if err := r.prepare(ctx, manager.GetFieldIndexer()); err != nil {
		return err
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
	if unfinished(object) {
		return
	}
	for _, app := range applicationOf(object) {
		work.Add(reconcile.Request{NamespacedName: control.Key{Namespace: object.GetNamespace(), Name: app}})
	}
	work.AddAfter(reconcile.Request{NamespacedName: control.Key{Namespace: object.GetNamespace()}}, gatherFor)
}
