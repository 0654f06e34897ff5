package policy

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/policy"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// SetupWithManager registers the controller. The cache must have runindex.All.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager, options controller.Options) error {
	all := func(context.Context, client.Object) []reconcile.Request { return requests(r.memory.in("")) }
	return r.Authorizer.Watch(ctrl.NewControllerManagedBy(manager), all).
		Named("policy").
		WithOptions(options).
		Watches(&policy.Policy{}, handler.EnqueueRequestsFromMapFunc(r.withRivals)).
		Watches(&v1alpha1.ApplicationSync{}, handler.EnqueueRequestsFromMapFunc(r.concerned)).
		Watches(&v1alpha1.ApplicationSyncSequence{}, handler.EnqueueRequestsFromMapFunc(r.concerned)).
		Watches(&v1alpha1.ApplicationWriteBack{}, handler.EnqueueRequestsFromMapFunc(r.concerned)).
		WatchesRawSource(source.Func(r.start)).
		Complete(r)
}

func requests(policies []types.NamespacedName) (all []reconcile.Request) {
	for _, key := range policies {
		all = append(all, reconcile.Request{NamespacedName: key})
	}
	return all
}

// withRivals wakes a policy that has changed, and those that have or may have had an Application in common with it.
func (r *Reconciler) withRivals(_ context.Context, object client.Object) []reconcile.Request {
	p, _ := object.(*policy.Policy)
	if p.Status.ObservedGeneration != p.Generation {
		return requests(append(r.memory.in(p.Namespace), client.ObjectKeyFromObject(p)))
	}
	policies := []types.NamespacedName{client.ObjectKeyFromObject(p)}
	for _, entry := range p.Status.Applications {
		policies = append(policies, r.memory.having(p.Namespace, entry.Name)...)
	}
	return requests(policies)
}

// concerned wakes the policy that has created a run, and those of the run's Applications.
func (r *Reconciler) concerned(_ context.Context, object client.Object) []reconcile.Request {
	var policies []types.NamespacedName
	if name := object.GetLabels()[v1alpha1.PolicyLabel]; name != "" {
		policies = append(policies, types.NamespacedName{Namespace: object.GetNamespace(), Name: name})
	}
	switch run := object.(type) {
	case *v1alpha1.ApplicationSync:
		policies = append(policies, r.memory.having(run.Namespace, run.Spec.Application)...)
	case *v1alpha1.ApplicationSyncSequence:
		policies = append(policies, r.memory.having(run.Namespace, summary.OfSequence(run).Applications...)...)
	}
	return requests(policies)
}

func (r *Reconciler) start(ctx context.Context, work workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	r.work = work
	go r.Executor.Watch(ctx, observer{r})
	return nil
}

// observer implements argocd.Observer.
type observer struct{ *Reconciler }

func (o observer) Interested(app types.NamespacedName) bool {
	return len(o.memory.in(app.Namespace)) > 0
}

func (o observer) Changed(app *argocd.Application) {
	o.enqueue(o.memory.touch(app.NamespacedName, app))
}

func (o observer) Resync() {
	o.memory.invalidate()
	o.enqueue(o.memory.in(""))
}

func (observer) WantsAll() bool { return false }

func (o observer) enqueue(policies []types.NamespacedName) {
	for _, request := range requests(policies) {
		o.work.Add(request)
	}
}
