// Package checker holds what the Kubernetes API has shown against syncjob's promises. It shares only the API types with
// the controller, and takes what was deployed from the workloads themselves.
package checker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// version is a resourceVersion. All kinds are in one etcd, so it orders their changes among each other too.
type version uint64

func versionOf(object interface{ GetResourceVersion() string }) version {
	number, _ := strconv.ParseUint(object.GetResourceVersion(), 10, 64) // etcd's revisions are numbers.
	return version(number)
}

// Event is one change of an object.
type Event struct {
	Object  client.Object
	Deleted bool
	// Seen is when the watch delivered it.
	Seen time.Time
}

// Recorder keeps every version of a namespace's runs, sequences, Applications, records and workloads.
type Recorder struct {
	cluster   *sandbox.Cluster
	namespace string

	mu     sync.Mutex
	events []Event
	latest map[types.UID]Event
	gap    error
}

func kinds() []client.ObjectList {
	apps := &unstructured.UnstructuredList{}
	apps.SetAPIVersion("argoproj.io/v1alpha1")
	apps.SetKind("ApplicationList")
	return []client.ObjectList{apps, &api.ApplicationSyncList{}, &api.ApplicationSyncSequenceList{}, &api.ApplicationDeploymentList{}, &appsv1.DeploymentList{}, &batchv1.JobList{}}
}

// Record watches a namespace that has none of those yet, until ctx ends.
func Record(ctx context.Context, cluster *sandbox.Cluster, namespace string) (*Recorder, error) {
	r := &Recorder{cluster: cluster, namespace: namespace, latest: map[types.UID]Event{}}
	for _, list := range kinds() {
		changes, err := cluster.Watch(ctx, list, namespace)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, changes.Stop)
		go func() {
			for change := range changes.ResultChan() {
				r.add(change)
			}
		}()
	}
	return r, nil
}

func (r *Recorder) add(change watch.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	object, ok := change.Object.(client.Object)
	if !ok || change.Type == watch.Error {
		r.gap = fmt.Errorf("the history has a gap: %v", change.Object)
		return
	}
	object.SetManagedFields(nil)
	event := Event{Object: object, Deleted: change.Type == watch.Deleted, Seen: time.Now()}
	r.events, r.latest[object.GetUID()] = append(r.events, event), event
}

// Latest returns the last change of an object. Its Object is nil if none has been seen.
func (r *Recorder) Latest(uid types.UID) Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.latest[uid]
}

// Open returns the objects that the controller has yet to finish with.
func (r *Recorder) Open() []Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(r.latest)), func(event Event) bool { return leftOver(event) == "" })
}

// History returns all changes until now, in the order in which etcd stored them.
func (r *Recorder) History(ctx context.Context) ([]Event, error) {
	var now version
	for _, list := range kinds() {
		if err := r.cluster.Client.List(ctx, list, client.InNamespace(r.namespace)); err != nil {
			return nil, err
		}
		now = cmp.Or(now, versionOf(list))
		// Each kind has a watch of its own, and one may be behind the others.
		if err := meta.EachListItem(list, func(item runtime.Object) error { return r.await(ctx, item.(client.Object)) }); err != nil {
			return nil, err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	history := slices.DeleteFunc(slices.Clone(r.events), func(event Event) bool { return versionOf(event.Object) > now })
	slices.SortStableFunc(history, func(a, b Event) int { return cmp.Compare(versionOf(a.Object), versionOf(b.Object)) })
	return history, r.gap
}

func (r *Recorder) await(ctx context.Context, object client.Object) error {
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		seen := r.Latest(object.GetUID()).Object
		return seen != nil && versionOf(seen) >= versionOf(object), nil
	})
	if err != nil {
		return fmt.Errorf("waiting for the watch to show %s: %w", object.GetName(), err)
	}
	return nil
}
