package control

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// markAfter spares most runs a write for the mark alone: by then they have started, and got it with their finalizer.
const markAfter = 30 * time.Second

// Hold adds the kind's finalizer, unless the run has it. The same write marks the run.
func (s *Store[T]) Hold(ctx context.Context, run T) (T, error) {
	if slices.Contains(run.GetFinalizers(), s.kind.finalizer) {
		return run, nil
	}
	return s.setFinalizers(ctx, "the finalizer", run, append(slices.Clone(run.GetFinalizers()), s.kind.finalizer))
}

// Release removes the kind's finalizer, if the run has it.
func (s *Store[T]) Release(ctx context.Context, run T) (T, error) {
	if !slices.Contains(run.GetFinalizers(), s.kind.finalizer) {
		return run, nil
	}
	return s.setFinalizers(ctx, "the finalizer", run, without(run.GetFinalizers(), s.kind.finalizer))
}

// Mark writes a run's UID into its annotations when that is due, so that a restored copy is known for one. Otherwise it
// sets a timer. Save does this too, so it is needed only for a run that a pass does not save.
func (s *Store[T]) Mark(ctx context.Context, run T) (T, error) {
	return s.mark(ctx, run, lifecycle.Finished(run))
}

func (s *Store[T]) mark(ctx context.Context, run T, ending bool) (T, error) {
	if s.kind.finalizer == "" || !lifecycle.Unmarked(run) {
		return run, nil
	}
	switch _, status := lifecycle.RunOf(run); {
	case ending:
	case len(status.History) == 0:
		return run, nil // Until its ticket is stored, a write would cost the run its place in the queue.
	case status.Phase == v1alpha1.PhasePending:
	default:
		if due := status.History[0].Time.Add(markAfter); s.Loop.Now().Before(due) {
			s.Loop.WakeAt(s.kind.key(run), due)
			return run, nil
		}
	}
	return s.setFinalizers(ctx, "the mark", run, run.GetFinalizers())
}

func (s *Store[T]) setFinalizers(ctx context.Context, what string, run T, finalizers []string) (T, error) {
	next := run.DeepCopy()
	if err := s.wrote(what, next, patchFinalizers(ctx, s.Client, run, next, finalizers)); err != nil {
		return run, err
	}
	return next, nil
}

// patchFinalizers changes next, which is a copy of the run, and marks it too.
func patchFinalizers(ctx context.Context, writer client.Writer, run, next client.Object, finalizers []string) error {
	next.SetFinalizers(slices.Clone(finalizers))
	if lifecycle.Unmarked(run) {
		next.SetAnnotations(labels.Merge(next.GetAnnotations(), labels.Set{v1alpha1.UIDAnnotation: string(run.GetUID())}))
	}
	return writer.Patch(ctx, next, client.MergeFromWithOptions(run, client.MergeFromWithOptimisticLock{}))
}

func without(finalizers []string, removed ...string) []string {
	return slices.DeleteFunc(slices.Clone(finalizers), func(finalizer string) bool { return slices.Contains(removed, finalizer) })
}
