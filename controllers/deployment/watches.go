package deployment

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// listPatience is how long the first list of Applications gets to report the one that a stored record is about.
const listPatience = time.Minute

type workQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// SetupWithManager registers the controller.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager, options controller.Options) error {
	started := time.Now().Truncate(time.Second)
	changes := handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, work workQueue) {
			if e.Object.GetCreationTimestamp().Time.Before(started) {
				r.existing(e.Object, work)
			} else {
				r.changed(nil, e.Object, work)
			}
		},
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, work workQueue) {
			r.changed(e.ObjectOld, e.ObjectNew, work)
		},
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, work workQueue) {
			if record, ok := e.Object.(*v1alpha1.ApplicationDeployment); ok {
				r.Records.Cached(record)
				enqueue(work, client.ObjectKeyFromObject(record))
			}
		},
	}
	return ctrl.NewControllerManagedBy(manager).
		Named("deployment").
		WithOptions(options).
		Watches(&v1alpha1.ApplicationDeployment{}, changes).
		Watches(&v1alpha1.ApplicationSync{}, changes).
		Watches(&sequence.Sequence{}, changes).
		WatchesRawSource(source.Func(func(ctx context.Context, work workQueue) error {
			go r.Watch(ctx, observer{r, work})
			return nil
		})).
		Complete(r)
}

func enqueue(work workQueue, app types.NamespacedName) {
	work.AddAfter(reconcile.Request{NamespacedName: app}, gatherFor)
}

// existing handles an object from before the start. Runs are read when the watch reports their Application.
func (r *Reconciler) existing(object client.Object, work workQueue) {
	switch object := object.(type) {
	case *v1alpha1.ApplicationDeployment:
		// The report takes the place of this timer, so it fires only for an Application that is gone.
		work.AddAfter(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(object)}, listPatience)
	case *sequence.Sequence:
		r.changed(nil, object, work)
	}
}

// changed handles an object that is new, with old nil, or has changed.
func (r *Reconciler) changed(old, object client.Object, work workQueue) {
	switch object := object.(type) {
	case *v1alpha1.ApplicationDeployment:
		r.Records.Cached(object)
	case *v1alpha1.ApplicationSync:
		if was, _ := old.(*v1alpha1.ApplicationSync); progressOf(was) != progressOf(object) {
			r.Records.Note(object)
			enqueue(work, runindex.ApplicationOf(object))
		}
	case *sequence.Sequence:
		known := map[string]bool{}
		if was, ok := old.(*sequence.Sequence); ok {
			for _, name := range sequence.Judged(was) {
				known[name] = true
			}
		}
		for _, name := range sequence.Judged(object) {
			if app := (types.NamespacedName{Namespace: object.Namespace, Name: name}); !known[name] {
				r.note(app, func(n *news) { n.sequences = append(n.sequences, object) })
				enqueue(work, app)
			}
		}
	}
}

// progress is the part of a run whose changes matter to a record.
type progress struct{ synced, judged bool }

func progressOf(run *v1alpha1.ApplicationSync) progress {
	switch {
	case run == nil:
		return progress{}
	case run.Status.Operation != nil:
		return progress{synced: run.Status.Operation.Result != "", judged: run.Status.Phase.Finished()}
	default:
		return progress{synced: run.Spec.Observed != nil}
	}
}

// observer implements argocd.Observer.
type observer struct {
	*Reconciler
	work workQueue
}

func (o observer) Interested(app types.NamespacedName) bool {
	return len(o.Namespaces) == 0 || slices.Contains(o.Namespaces, app.Namespace)
}

func (o observer) Changed(app *argocd.Application) {
	// At a start all Applications wait here at once, and their resources are most of their size.
	slim := *app
	slim.Resources = nil
	o.note(app.NamespacedName, func(n *news) { n.app = &slim })
	enqueue(o.work, app.NamespacedName)
}

func (observer) Resync() {}

func (observer) WantsAll() bool { return true }
