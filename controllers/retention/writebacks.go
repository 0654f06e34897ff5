package retention

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
)

// finishedWriteBacks indexes them by spec.application, whose limits they count against.
const finishedWriteBacks = "collectable"

func applicationIfFinished(object client.Object) []string {
	if run, ok := object.(*v1alpha1.ApplicationWriteBack); ok && run.Status.Phase.Finished() {
		return []string{run.Spec.Application}
	}
	return nil
}

func writeBackRequests(_ context.Context, object client.Object) (requests []reconcile.Request) {
	for _, app := range applicationIfFinished(object) {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: app}})
	}
	return requests
}

// collectWriteBacks is the reconciler for write-backs. A request names an Application.
func (r *Reconciler) collectWriteBacks(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	runs, err := runindex.WriteBacks(ctx, r.Client, client.InNamespace(request.Namespace), client.MatchingFields{finishedWriteBacks: request.Name})
	if err != nil {
		return reconcile.Result{}, err
	}
	now := time.Now()
	expired, next := r.Policy.CollectWriteBacks(runs, now)
	expired = slices.DeleteFunc(expired, func(run *v1alpha1.ApplicationWriteBack) bool { return r.held(run, now, &next) })
	return remove(ctx, r.Client, expired, next)
}
