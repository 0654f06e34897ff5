package policy

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/decide/policy"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// SetupWithManager registers the controller. The cache must have runindex.All.
func (r *Reconciler) SetupWithManager(manager ctrl.Manager, options controller.Options) error {
	r.prepare()
	all := func(context.Context, client.Object) []reconcile.Request { return r.Requests(r.followers.In("")...) }
	return r.Authorizer.Watch(ctrl.NewControllerManagedBy(manager), all).
		Named("policy").
		WithOptions(options).
		Watches(&policy.Policy{}, handler.EnqueueRequestsFromMapFunc(r.withOverlapping)).
		Watches(&v1alpha1.ApplicationSync{}, handler.EnqueueRequestsFromMapFunc(r.concerned)).
		Watches(&v1alpha1.ApplicationSyncSequence{}, handler.EnqueueRequestsFromMapFunc(r.concerned)).
		Watches(&v1alpha1.ApplicationWriteBack{}, handler.EnqueueRequestsFromMapFunc(r.concerned)).
		Watches(&v1alpha1.ApplicationDeployment{}, handler.Funcs{UpdateFunc: r.recorded}).
		WatchesRawSource(r.Source(func(ctx context.Context) {
			r.Records.OnRendered(func(app control.Key) { r.Wake(r.followers.Of(app.Namespace, app.Name)...) })
			go r.Executor.Watch(ctx, r.followers.Observer(&r.Loop))
		})).
		Complete(r)
}

// withOverlapping wakes a policy that has changed, and those that have or may have had an Application in common with it.
func (r *Reconciler) withOverlapping(_ context.Context, object client.Object) []reconcile.Request {
	p, _ := object.(*policy.Policy)
	if p.Status.ObservedGeneration != p.Generation {
		return r.Requests(append(r.followers.In(p.Namespace), client.ObjectKeyFromObject(p))...)
	}
	policies := []types.NamespacedName{client.ObjectKeyFromObject(p)}
	for _, entry := range p.Status.Applications {
		policies = append(policies, r.followers.Of(p.Namespace, entry.Name)...)
	}
	return r.Requests(policies...)
}

// concerned wakes the policy that has created a run, and those of the run's Applications.
func (r *Reconciler) concerned(_ context.Context, object client.Object) []reconcile.Request {
	var policies []types.NamespacedName
	if name := object.GetLabels()[v1alpha1.PolicyLabel]; name != "" {
		policies = append(policies, types.NamespacedName{Namespace: object.GetNamespace(), Name: name})
	}
	switch run := object.(type) {
	case *v1alpha1.ApplicationSync:
		policies = append(policies, r.followers.Of(run.Namespace, run.Spec.Application)...)
	case *v1alpha1.ApplicationSyncSequence:
		policies = append(policies, r.followers.Of(run.Namespace, summary.OfSequence(run).Applications...)...)
	}
	return r.Requests(policies...)
}

// recorded wakes the policies of an Application whose record has a new sync. They have usually seen that already, but
// a sync from elsewhere can be gone from the Application before they read it.
func (r *Reconciler) recorded(_ context.Context, e event.UpdateEvent, _ control.WorkQueue) {
	before, _ := e.ObjectOld.(*v1alpha1.ApplicationDeployment)
	after, _ := e.ObjectNew.(*v1alpha1.ApplicationDeployment)
	if before == nil || after == nil {
		return
	}
	if was, is := deployed.Latest(before.Status), deployed.Latest(after.Status); is != nil &&
		(was == nil || !lifecycle.Semantic.DeepEqual(deployed.LastSync(was), deployed.LastSync(is))) {
		r.Wake(r.followers.Touch(client.ObjectKeyFromObject(after))...)
	}
}
