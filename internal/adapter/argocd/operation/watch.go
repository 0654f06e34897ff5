package operation

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

const reconnectAfter = 2 * time.Second

// Watch implements argocd.Executor. Decisions rest on live reads, so no Application is kept.
func (e *Executor) Watch(ctx context.Context, observer argocd.Observer) {
	e.shared.Serve(ctx, observer, e.watch)
}

func (e *Executor) watch(ctx context.Context, observer argocd.Observer) {
	logger := log.FromContext(ctx)
	var watches sync.WaitGroup
	keep := func(what string, client dynamic.ResourceInterface, all bool, connected func(), changed func(*unstructured.Unstructured)) {
		watches.Go(func() {
			wait.UntilWithContext(ctx, func(ctx context.Context) {
				if err := follow(ctx, client, all, connected, changed); err != nil && ctx.Err() == nil {
					logger.Error(err, "Watch failed; reconnecting", "watch", what)
				}
			}, reconnectAfter)
		})
	}

	application := func(object *unstructured.Unstructured) {
		if !observer.Interested(types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}) {
			return
		}
		app, err := e.parse(object)
		if err != nil {
			logger.Error(err, "Skipping a change")
			return
		}
		observer.Changed(app)
	}
	namespaces := e.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		keep("Applications "+namespace, e.Client.Resource(applications).Namespace(namespace), observer.WantsAll(), observer.Resync, application)
	}
	keep("AppProjects "+e.ArgoCDNamespace, e.Client.Resource(projects).Namespace(e.ArgoCDNamespace), false,
		func() {}, func(*unstructured.Unstructured) { observer.Resync() })
	watches.Wait()
}

// current returns the resourceVersion to watch from. If all is set, it first reports each object, a page at a time.
func current(ctx context.Context, client dynamic.ResourceInterface, all bool, report func(*unstructured.Unstructured)) (string, error) {
	options := metav1.ListOptions{Limit: 1}
	if all {
		options.Limit = 100
	}
	for {
		listCtx, cancel := context.WithTimeout(ctx, callTimeout)
		page, err := client.List(listCtx, options)
		cancel()
		if err != nil {
			return "", err
		}
		for i := 0; all && i < len(page.Items); i++ {
			report(&page.Items[i])
		}
		if options.Continue = page.GetContinue(); !all || options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

// follow reports every change from now on, across dropped connections, until the server can no longer replay them.
func follow(ctx context.Context, client dynamic.ResourceInterface, all bool, connected func(), changed func(*unstructured.Unstructured)) error {
	version, err := current(ctx, client, all, changed)
	if err != nil {
		return err
	}
	connected()
	source := &cache.ListWatch{WatchFunc: func(options metav1.ListOptions) (watch.Interface, error) {
		return client.Watch(context.WithoutCancel(ctx), options) // Until stops it, and would log a cancellation as a failure.
	}}
	_, err = watchtools.Until(ctx, version, source, func(event watch.Event) (done bool, _ error) {
		if event.Type == watch.Error {
			return false, apierrors.FromObject(event.Object)
		}
		if object, ok := event.Object.(*unstructured.Unstructured); ok {
			if event.Type == watch.Deleted {
				object.SetDeletionTimestamp(new(metav1.Now()))
			}
			changed(object)
		}
		return false, nil
	})
	return err
}
