package runindex

import (
	"context"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const byUnfinished = "unfinished"

// Unfinished is the index of one kind's unfinished runs.
type Unfinished[T client.Object] struct {
	kind T
	list func(context.Context, client.Reader, ...client.ListOption) ([]T, error)
}

// Each is registered by its kind's controller.
var (
	UnfinishedSequences  = Unfinished[*v1alpha1.ApplicationSyncSequence]{&v1alpha1.ApplicationSyncSequence{}, Sequences}
	UnfinishedWriteBacks = Unfinished[*v1alpha1.ApplicationWriteBack]{&v1alpha1.ApplicationWriteBack{}, WriteBacks}
)

// Register adds the index to the cache.
func (u Unfinished[T]) Register(ctx context.Context, indexer client.FieldIndexer) error {
	return indexer.IndexField(ctx, u.kind, byUnfinished, func(run client.Object) []string {
		return []string{strconv.FormatBool(!lifecycle.Finished(run))}
	})
}

// In returns those of a namespace. They share memory with the cache, and must not be changed.
func (u Unfinished[T]) In(ctx context.Context, cache client.Reader, namespace string) ([]T, error) {
	return u.list(ctx, cache, client.InNamespace(namespace), client.MatchingFields{byUnfinished: "true"})
}

// WakeAll maps any change to those of all namespaces.
func (u Unfinished[T]) WakeAll(cache client.Reader) handler.MapFunc {
	return func(ctx context.Context, _ client.Object) (requests []reconcile.Request) {
		runs, err := u.In(ctx, cache, metav1.NamespaceAll)
		if err != nil {
			log.FromContext(ctx).Error(err, "Could not wake the unfinished runs")
		}
		for _, run := range runs {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(run)})
		}
		return requests
	}
}
