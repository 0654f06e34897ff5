package runcache

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
)

// oldestFirst sorts a list in the order of creation. After a broken watch, an informer takes a list in one by one while
// the controllers go on reading it. In the server's order, which is by name, a run could start before an older one is there.
func oldestFirst(list runtime.Object) error {
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	slices.SortStableFunc(items, func(a, b runtime.Object) int { return positionOf(a).Compare(positionOf(b)) })
	return meta.SetList(list, items)
}

func positionOf(object runtime.Object) queue.Position {
	switch run := object.(type) {
	case *v1alpha1.ApplicationSync:
		return queue.Locate(run, run.Status.Queue)
	case *v1alpha1.ApplicationSyncSequence:
		return queue.Locate(run, run.Status.Queue)
	case *v1alpha1.ApplicationWriteBack:
		return queue.Locate(run, run.Status.Queue)
	case metav1.Object:
		return queue.Locate(run, nil)
	default:
		return queue.Position{}
	}
}
