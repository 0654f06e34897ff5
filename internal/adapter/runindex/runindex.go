// Package runindex finds runs in the controller's cache.
package runindex

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Index lists, by Application, the runs that one controller has work for.
type Index struct {
	Name     string
	Includes func(*v1alpha1.ApplicationSync) bool
	// Whole is true if the index is also read across Applications.
	Whole bool
}

// anyApplication is the name of none.
const anyApplication = "*"

// These are registered once, for the controllers that share them.
var (
	// All has every run.
	All = Index{Name: "all", Includes: func(*v1alpha1.ApplicationSync) bool { return true }}
	// Started has the runs that have requested or recorded a sync.
	Started = Index{Name: "started", Includes: func(run *v1alpha1.ApplicationSync) bool {
		return run.Status.Operation != nil || run.Spec.Observed != nil
	}}
)

// Register adds the index to the cache.
func (i Index) Register(ctx context.Context, indexer client.FieldIndexer) error {
	err := indexer.IndexField(ctx, &v1alpha1.ApplicationSync{}, i.Name, func(object client.Object) []string {
		switch run, ok := object.(*v1alpha1.ApplicationSync); {
		case !ok || !i.Includes(run):
			return nil
		case i.Whole:
			return []string{run.Spec.Application, anyApplication}
		default:
			return []string{run.Spec.Application}
		}
	})
	if err != nil {
		return fmt.Errorf("indexing ApplicationSyncs (is their CRD installed?): %w", err)
	}
	return nil
}

// Handler enqueues a run's Application when the run enters the index, changes in it, or leaves it.
func (i Index) Handler() handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []reconcile.Request {
		if run, ok := object.(*v1alpha1.ApplicationSync); ok && i.Includes(run) {
			return []reconcile.Request{{NamespacedName: ApplicationOf(run)}}
		}
		return nil
	})
}

// Of returns an Application's runs in the index. They share memory with the cache, and must not be changed.
func (i Index) Of(ctx context.Context, cache client.Reader, app types.NamespacedName, options ...client.ListOption) ([]*v1alpha1.ApplicationSync, error) {
	return List(ctx, cache, append(options, client.InNamespace(app.Namespace), client.MatchingFields{i.Name: app.Name})...)
}

// Everywhere is Of for all Applications, in an index that is Whole.
func (i Index) Everywhere(ctx context.Context, cache client.Reader) ([]*v1alpha1.ApplicationSync, error) {
	return List(ctx, cache, client.MatchingFields{i.Name: anyApplication})
}

// ApplicationOf names a run's Application.
func ApplicationOf(run *v1alpha1.ApplicationSync) types.NamespacedName {
	return types.NamespacedName{Namespace: run.Namespace, Name: run.Spec.Application}
}
