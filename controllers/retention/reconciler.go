// Package retention is the controller that deletes finished runs, by their time to live and the operator's limits.
package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/notify"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/retention"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncs;applicationsyncsequences;applicationwritebacks,verbs=list;watch;delete

// gatherFor lets one pass over a namespace's sequences answer the ends of many runs, since it reads all of them.
const gatherFor = time.Second

var finishedRuns = runindex.Index{
	Name:     "finished",
	Includes: func(run *v1alpha1.ApplicationSync) bool { return run.Status.Phase.Finished() },
}

// Reconciler collects finished runs. A request names an Application, which need not exist.
type Reconciler struct {
	Client client.Client
	Policy retention.Policy
	// Receivers get their notifications before a run is deleted.
	Receivers notify.Receivers
}

// SetupWithManager registers the controller.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager, options controller.Options) error {
	if err := finishedRuns.Register(ctx, manager.GetFieldIndexer()); err != nil {
		return err
	}
	if err := manager.GetFieldIndexer().IndexField(ctx, &v1alpha1.ApplicationWriteBack{}, finishedWriteBacks, applicationIfFinished); err != nil {
		return fmt.Errorf("indexing ApplicationWriteBacks (is their CRD installed?): %w", err)
	}
	return errors.Join(
		ctrl.NewControllerManagedBy(manager).Named("retention").WithOptions(options).
			Watches(&v1alpha1.ApplicationSync{}, finishedRuns.Handler()).
			Complete(r),
		ctrl.NewControllerManagedBy(manager).Named("sequence-retention").WithOptions(options).
			Watches(&v1alpha1.ApplicationSyncSequence{}, namespaceOfFinished).
			Watches(&v1alpha1.ApplicationSync{}, namespaceOfFinished).
			Watches(&v1alpha1.ApplicationWriteBack{}, namespaceOfFinished).
			Complete(reconcile.Func(r.collectSequences)),
		ctrl.NewControllerManagedBy(manager).Named("write-back-retention").WithOptions(options).
			Watches(&v1alpha1.ApplicationWriteBack{}, handler.EnqueueRequestsFromMapFunc(writeBackRequests)).
			Complete(reconcile.Func(r.collectWriteBacks)),
	)
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	runs, err := finishedRuns.Of(ctx, r.Client, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	now := time.Now()
	expired, next := r.Policy.Collect(runs, now)
	expired = slices.DeleteFunc(expired, func(run *v1alpha1.ApplicationSync) bool { return r.held(run, now, &next) })
	return remove(ctx, r.Client, expired, next)
}

// collectSequences is the reconciler for sequences. A request names only a namespace.
func (r *Reconciler) collectSequences(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	in := client.InNamespace(request.Namespace)
	sequences, err := runindex.Sequences(ctx, r.Client, in)
	if len(sequences) == 0 {
		return reconcile.Result{}, err
	}
	runs, runsErr := runindex.List(ctx, r.Client, in)
	writeBacks, writeBacksErr := runindex.WriteBacks(ctx, r.Client, in)
	if err := errors.Join(runsErr, writeBacksErr); err != nil {
		return reconcile.Result{}, err
	}
	now := time.Now()
	expired, next := r.Policy.CollectSequences(sequences, runs, writeBacks, now)
	expired = slices.DeleteFunc(expired, func(s *v1alpha1.ApplicationSyncSequence) bool {
		holds := func(run client.Object) bool { return sequence.Owner(run) == s.Name && r.held(run, now, &next) }
		return slices.ContainsFunc(runs, func(run *v1alpha1.ApplicationSync) bool { return holds(run) }) ||
			slices.ContainsFunc(writeBacks, func(run *v1alpha1.ApplicationWriteBack) bool { return holds(run) }) ||
			r.held(s, now, &next)
	})
	return remove(ctx, r.Client, expired, next)
}

// held reports whether a run still owes a notification, and moves next up to when that is given up.
func (r *Reconciler) held(run client.Object, now time.Time, next *time.Time) bool {
	until := r.Receivers.HeldUntil(run, now)
	*next = lifecycle.Earliest(*next, until)
	return !until.IsZero()
}

type workQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// namespaceOfFinished wakes the collector of sequences for a finished run of any kind. A sequence is spared for its
// children's sake, until they are notified and newer successes have taken their place.
var namespaceOfFinished = handler.Funcs{
	CreateFunc: func(_ context.Context, e event.CreateEvent, work workQueue) { enqueueIfFinished(e.Object, work) },
	UpdateFunc: func(_ context.Context, e event.UpdateEvent, work workQueue) { enqueueIfFinished(e.ObjectNew, work) },
	DeleteFunc: func(_ context.Context, e event.DeleteEvent, work workQueue) { enqueueIfFinished(e.Object, work) },
}

func enqueueIfFinished(run client.Object, work workQueue) {
	if lifecycle.Finished(run) {
		work.AddAfter(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: run.GetNamespace()}}, gatherFor)
	}
}

// remove deletes the expired runs, and asks for a pass when the next one is due.
func remove[T client.Object](ctx context.Context, writer client.Writer, expired []T, next time.Time) (reconcile.Result, error) {
	var errs []error
	for _, run := range expired {
		// The preconditions spare a run whose time to live was just raised, and a new run of the same name.
		// A conflict means that a change is on its way, and will bring another pass.
		switch err := writer.Delete(ctx, run, client.Preconditions{UID: new(run.GetUID()), ResourceVersion: new(run.GetResourceVersion())}); {
		case err == nil:
			log.FromContext(ctx).Info("Run collected", "run", run.GetName())
		case !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
			errs = append(errs, fmt.Errorf("deleting %s: %w", run.GetName(), err))
		}
	}
	if len(errs) > 0 || next.IsZero() {
		return reconcile.Result{}, errors.Join(errs...)
	}
	return reconcile.Result{RequeueAfter: max(time.Until(next), time.Millisecond)}, nil
}
