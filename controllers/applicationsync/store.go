package applicationsync

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/write"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// decideAgainAfter is the pause after a conflict. The change that caused it usually wakes the queue sooner.
const decideAgainAfter = 100 * time.Millisecond

// store writes next's status if it differs from run's, and then announces it. It reports whether next is now stored.
func (p *pass) store(ctx context.Context, run, next *v1alpha1.ApplicationSync) bool {
	lifecycle.Observe(&next.Status.RunStatus, next.Generation)
	if lifecycle.Semantic.DeepEqual(run.Status, next.Status) {
		return true
	}
	// The mark comes first, so that no backup has a finished run without it.
	if next.Status.Phase.Finished() {
		if err := write.Mark(ctx, p.Client, next); err != nil {
			return p.wrote("the mark", next, err)
		}
	}
	if !p.wrote("the status", next, p.Client.Status().Update(ctx, next)) {
		return false
	}

	before, after := &run.Status, &next.Status
	p.Metrics.ObserveSync(run.Namespace, before, after, time.Now())
	// A sync can be over before its start has been written.
	if i := slices.IndexFunc(after.History, isSyncing); i >= 0 && after.Reason != v1alpha1.ReasonSyncing && !slices.ContainsFunc(before.History, isSyncing) {
		p.Events.Event(next, corev1.EventTypeNormal, string(v1alpha1.ReasonSyncing), after.History[i].Message)
	}
	if before.Phase != after.Phase || before.Reason != after.Reason {
		write.Announce(ctx, p.Events, next, &after.RunStatus, summary.OfSync(next))
	}
	return true
}

func isSyncing(entry v1alpha1.HistoryEntry) bool { return entry.Reason == v1alpha1.ReasonSyncing }

// releaseFinished lets go of the runs whose end is stored, and keeps their observedGeneration current.
func (p *pass) releaseFinished(ctx context.Context) {
	for _, run := range p.runs {
		if run.Status.Phase.Finished() && p.store(ctx, run, run.DeepCopy()) && toRelease(run) {
			p.setFinalizer(ctx, p.latest(run), false)
		}
	}
}

// markRuns marks the runs that have waited or worked for a while, and those that an earlier release has left finished.
func (p *pass) markRuns(ctx context.Context) {
	writes := 0
	for _, run := range p.runs {
		switch due := write.MarkAt(run, &run.Status.RunStatus); {
		case !lifecycle.Unmarked(run):
		case !run.Status.Phase.Finished() && (due.IsZero() || time.Now().Before(due)):
			p.wakeAt(due)
		case writes == writesPerPass:
			p.wakeAt(time.Now())
			return
		default:
			writes++
			next := run.DeepCopy()
			p.wrote("the mark", next, write.Mark(ctx, p.Client, next))
		}
	}
}

// toRelease is false for a run that its sequence still holds, which takes both finalizers off in one write.
func toRelease(run *v1alpha1.ApplicationSync) bool {
	return slices.Contains(run.Finalizers, v1alpha1.StopSyncFinalizer) && !slices.Contains(run.Finalizers, v1alpha1.RecordResultFinalizer)
}

func (p *pass) setFinalizer(ctx context.Context, run *v1alpha1.ApplicationSync, present bool) bool {
	next, err := write.Finalizer(ctx, p.Client, run, v1alpha1.StopSyncFinalizer, present)
	return next == run || p.wrote("the finalizer", next, err)
}

// wrote reports whether a write succeeded, and if so makes its result the run's current version.
func (p *pass) wrote(what string, run *v1alpha1.ApplicationSync, err error) bool {
	switch {
	case err == nil:
		p.runs[p.indexOf(run)], p.notes(run).written = run, run
		if operation := run.Status.Operation; operation != nil && (operation.Result != "" || run.Status.Phase.Finished()) {
			p.Records.Note(run)
		}
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		p.wakeAt(time.Now().Add(decideAgainAfter))
	default:
		p.errs = append(p.errs, fmt.Errorf("writing %s of ApplicationSync %s: %w", what, run.Name, err))
	}
	return err == nil
}

func (p *pass) indexOf(run *v1alpha1.ApplicationSync) int {
	return slices.IndexFunc(p.runs, func(other *v1alpha1.ApplicationSync) bool { return other.UID == run.UID })
}

func (p *pass) latest(run *v1alpha1.ApplicationSync) *v1alpha1.ApplicationSync {
	return p.runs[p.indexOf(run)]
}
