package control

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// askAgainAfter and longestPause bound the pause after a child was refused.
const askAgainAfter, longestPause = 500 * time.Millisecond, 15 * time.Second

// Each calls do for all items, a few at a time, and returns the first error.
func Each[T any](items []T, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	for _, item := range items {
		group.Go(func() error { return do(item) })
	}
	return group.Wait()
}

// Creator creates the children of one parent, and remembers which were refused. It belongs in the parent's Memory.
type Creator struct {
	mu         sync.Mutex
	refused    map[string]lifecycle.Refusal
	askAgainAt time.Time
}

// Refused returns, by name, why children were not created.
func (c *Creator) Refused() map[string]lifecycle.Refusal {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.refused)
}

// Refuse notes that a child was not created, and reports whether that is news. Of errors of one sort the first is kept,
// since their texts differ from try to try, and each would be a write of the parent's status.
func (c *Creator) Refuse(child string, refusal lifecycle.Refusal) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier, known := c.refused[child]
	if known && earlier.Rejected == refusal.Rejected && (apierrors.IsForbidden(earlier.Err) || !apierrors.IsForbidden(refusal.Err)) {
		return false
	}
	if c.refused == nil {
		c.refused = map[string]lifecycle.Refusal{}
	}
	c.refused[child] = refusal
	return true
}

// Create leaves it to the parent's next decision what follows from a refusal. A child that is wanted again is asked for
// again, after a pause that grows with the wait. Children have fixed names, so one that exists already is no failure.
func (c *Creator) Create(ctx context.Context, api API, parent Key, children ...client.Object) {
	if refused := c.Refused(); api.Loop.Now().Before(c.askAgainAt) {
		api.Loop.WakeAt(parent, c.askAgainAt)
		children = slices.DeleteFunc(slices.Clone(children), func(child client.Object) bool { return refused[child.GetName()].Err != nil })
	}
	_ = Each(children, func(child client.Object) error {
		err := api.Client.Create(ctx, child)
		name, now, exists := child.GetName(), api.Loop.Now(), apierrors.IsAlreadyExists(err)
		if err != nil && !exists && c.Refuse(name, lifecycle.Refusal{Err: err, Rejected: lifecycle.Rejected(err), Since: now}) {
			log.FromContext(ctx).Info("Run not created", "run", name, "cause", err.Error())
			api.Loop.WakeAt(parent, now)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		switch {
		case err == nil:
			delete(c.refused, name)
		case exists:
			c.askAgainAt = now.Add(askAgainAfter)
			api.Loop.WakeIn(parent, DecideAgainAfter)
		default:
			c.askAgainAt = now.Add(min(askAgainAfter+now.Sub(c.refused[name].Since)/4, longestPause))
			api.Loop.WakeAt(parent, c.askAgainAt)
		}
		return nil
	})
}

// Cancel sets a run's spec.cancel and the annotations. It fails as Stale if the run has changed, since whether it had
// started may be what decided it. Like the functions below it leaves its argument alone, and ignores a run that is gone.
func Cancel(ctx context.Context, writer client.Writer, run client.Object, annotations map[string]string) error {
	return cancel(ctx, writer, run, metav1.ObjectMeta{ResourceVersion: run.GetResourceVersion(), Annotations: annotations})
}

// CancelAnyVersion is Cancel for a run that is to stop whatever it has done meanwhile. It spares a later run of the same name.
func CancelAnyVersion(ctx context.Context, writer client.Writer, run client.Object, annotations map[string]string) error {
	return cancel(ctx, writer, run, metav1.ObjectMeta{UID: run.GetUID(), Annotations: annotations})
}

func cancel(ctx context.Context, writer client.Writer, run client.Object, metadata metav1.ObjectMeta) error {
	patch, err := json.Marshal(map[string]any{"metadata": metadata, "spec": map[string]bool{"cancel": true}})
	if err == nil {
		err = writer.Patch(ctx, copyOf(run), client.RawPatch(types.MergePatchType, patch))
	}
	return failed("cancelling", run, err)
}

// Release removes finalizers from a child in one write, if it has any of them.
func Release(ctx context.Context, writer client.Writer, run client.Object, finalizers ...string) error {
	kept := without(run.GetFinalizers(), finalizers...)
	if len(kept) == len(run.GetFinalizers()) {
		return nil
	}
	return failed("releasing", run, patchFinalizers(ctx, writer, run, copyOf(run), kept))
}

// Delete deletes this version of a run, and fails as Stale on any other.
func Delete(ctx context.Context, writer client.Writer, run client.Object) error {
	return failed("deleting", run, writer.Delete(ctx, run, client.Preconditions{UID: new(run.GetUID()), ResourceVersion: new(run.GetResourceVersion())}))
}

func copyOf(run client.Object) client.Object {
	next, _ := run.DeepCopyObject().(client.Object)
	return next
}

func failed(doing string, run client.Object, err error) error {
	if client.IgnoreNotFound(err) == nil {
		return nil
	}
	return fmt.Errorf("%s the run %s: %w", doing, run.GetName(), err)
}
