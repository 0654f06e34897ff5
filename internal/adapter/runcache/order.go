package runcache

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"syncjob.argoproj.io/syncjob/internal/decide/queue"
)

// oldestFirst sorts a list in the order of creation. After a broken watch, an informer takes a list in one by one while
// the controllers go on reading it. In the server's order, which is by name, a run could start before an older one is there.
func oldestFirst(list runtime.Object) error {
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	slices.SortStableFunc(items, func(a, b runtime.Object) int {
		first, _ := a.(metav1.Object) // The items of an informer's list all have metadata.
		second, _ := b.(metav1.Object)
		return queue.Compare(first, second)
	})
	return meta.SetList(list, items)
}
