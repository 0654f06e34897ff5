// Package runcache keeps the controller's cache small and in order, and leaves out nothing that a controller reads or writes.
package runcache

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

const pageSize = 250

// Options returns the options of a cache for these namespaces, or for all.
func Options(namespaces []string) cache.Options {
	c := &compactor{}
	options := cache.Options{
		DefaultTransform: func(object any) (any, error) {
			c.compact(object)
			return object, nil
		},
		NewInformer: func(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
			return toolscache.NewSharedIndexInformer(paged{source, c}, kind, resync, indexers)
		},
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range namespaces {
			options.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	return options
}

// paged compacts a list page by page. An informer by itself holds the whole answer, and all its objects at full size.
type paged struct {
	toolscache.ListerWatcher
	compactor *compactor
}

// List asks for the newest state, which is as new as any that an informer asks for. For others the server ignores the limit.
func (p paged) List(options metav1.ListOptions) (runtime.Object, error) {
	options.ResourceVersion, options.ResourceVersionMatch, options.Limit = "", "", pageSize
	list, _, err := pager.New(pager.SimplePageFunc(func(options metav1.ListOptions) (runtime.Object, error) {
		page, err := p.ListerWatcher.List(options)
		if err != nil {
			return nil, err
		}
		return page, meta.EachListItem(page, func(object runtime.Object) error {
			p.compactor.compact(object)
			return nil
		})
	})).ListWithAlloc(context.Background(), options)
	if err != nil {
		return nil, err
	}
	return list, oldestFirst(list)
}
