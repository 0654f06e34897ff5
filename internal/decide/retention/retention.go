// Package retention decides which finished runs to delete.
package retention

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// sparedSuccesses is how many of an Application's last deployments, and of its last commits, the limits leave the runs
// of: the present one, and the one to go back to.
const sparedSuccesses = 2

// Policy limits the finished syncs and, apart from them, write-backs of each Application, and the finished sequences of
// each pipeline. A negative limit keeps all.
type Policy struct {
	Succeeded    int
	Unsuccessful int
	// MinAge is how long the limits leave a finished run alone, so that whoever waits for it sees its result.
	MinAge time.Duration
}

// class groups the runs that count against one limit, so that trials never push real deployments out.
type class struct {
	pipeline                string
	succeeded, dry, partial bool
	// refused sequences are apart, since anybody can create one with another team's steps.
	refused bool
	// observed runs are apart, so that auto-sync never pushes out what people have asked for.
	observed bool
	// unchanged write-backs are apart, so that CI which repeats itself never pushes out the record of a commit.
	unchanged bool
}

func classOf(pipeline string, phase v1alpha1.Phase, sync *v1alpha1.SyncParameters) class {
	dry := ptr.Deref(sync.DryRun, false)
	return class{pipeline: pipeline, succeeded: phase == v1alpha1.PhaseSucceeded, dry: dry, partial: !dry && len(sync.Resources) > 0}
}

// item is a run of any kind.
type item[T metav1.Object] struct {
	object   T
	spec     *v1alpha1.RunSpec
	status   *v1alpha1.RunStatus
	position queue.Position
	class    class
	// exempt means that only its time to live can delete it.
	exempt bool
}

// Collect returns the runs of one Application that are due for deletion, and when the next one will be. A sequence's
// children go with their sequence.
func (p Policy) Collect(runs []*v1alpha1.ApplicationSync, records Records, now time.Time) (expired []*v1alpha1.ApplicationSync, next time.Time) {
	var items []item[*v1alpha1.ApplicationSync]
	for _, run := range runs {
		class := classOf("", run.Status.Phase, &run.Spec.SyncParameters)
		class.observed = run.Spec.Observed != nil
		items = append(items, newItem(run, run.Status.Queue, class, sequence.Owner(run) != "" || records.spares(run)))
	}
	items = newestFirst(items)
	// The newest observed sync tells a restarted controller where to go on from.
	if i := slices.IndexFunc(items, func(i item[*v1alpha1.ApplicationSync]) bool { return i.class.observed }); i >= 0 {
		items[i].exempt = true
	}
	return collect(p, items, now)
}

// CollectWriteBacks is Collect for the write-backs that have one spec.application.
func (p Policy) CollectWriteBacks(runs []*v1alpha1.ApplicationWriteBack, now time.Time) ([]*v1alpha1.ApplicationWriteBack, time.Time) {
	items := writeBackItems(runs)
	for i := range items {
		items[i].exempt = items[i].exempt || sequence.Owner(items[i].object) != ""
	}
	return collect(p, items, now)
}

// writeBackItems returns the finished write-backs, with each Application's last commits exempt.
func writeBackItems(runs []*v1alpha1.ApplicationWriteBack) (items []item[*v1alpha1.ApplicationWriteBack]) {
	for _, run := range runs {
		class := class{succeeded: run.Status.Phase == v1alpha1.PhaseSucceeded}
		class.unchanged = class.succeeded && run.Status.Commit == ""
		items = append(items, newItem(run, run.Status.Queue, class, false))
	}
	items, commits := newestFirst(items), map[string]int{}
	for i, run := range items {
		if app := run.object.Spec.Application; run.class == (class{succeeded: true}) && commits[app] < sparedSuccesses {
			commits[app]++
			items[i].exempt = true
		}
	}
	return items
}

// CollectSequences is Collect for a namespace's sequences. syncs and writeBacks are that namespace's: the limits spare a
// sequence whose child has made one of an Application's last deployments or commits.
func (p Policy) CollectSequences(
	sequences []*sequence.Sequence, syncs []*v1alpha1.ApplicationSync, writeBacks []*v1alpha1.ApplicationWriteBack, records Records, now time.Time,
) ([]*sequence.Sequence, time.Time) {
	spared := map[string]bool{}
	for _, run := range syncs {
		if owner := sequence.Owner(run); owner != "" && records.spares(run) {
			spared[owner] = true
		}
	}
	for _, run := range writeBackItems(writeBacks) {
		if run.exempt {
			spared[sequence.Owner(run.object)] = true
		}
	}
	var items []item[*sequence.Sequence]
	for _, s := range sequences {
		definition := sequence.DefinitionOf(s)
		sync := ptr.Deref(definition.Sync, v1alpha1.SyncTemplate{})
		class := classOf(definition.Pipeline(), s.Status.Phase, &sync.SyncParameters)
		class.refused = !sequence.Planned(s)
		items = append(items, newItem(s, s.Status.Queue, class, spared[s.Name]))
	}
	return collect(p, newestFirst(items), now)
}

func newItem[T metav1.Object](run T, place *v1alpha1.QueueStatus, class class, exempt bool) item[T] {
	spec, status := lifecycle.RunOf(run)
	return item[T]{run, spec, status, queue.Locate(run, place), class, exempt}
}

// newestFirst sorts the finished items, and drops the others.
func newestFirst[T metav1.Object](items []item[T]) []item[T] {
	items = slices.DeleteFunc(items, func(i item[T]) bool {
		return !i.status.Phase.Finished() || i.status.FinishedAt == nil || i.object.GetDeletionTimestamp() != nil
	})
	slices.SortFunc(items, func(a, b item[T]) int {
		return cmp.Or(b.status.FinishedAt.Compare(a.status.FinishedAt.Time), b.position.Compare(a.position))
	})
	return items
}

func collect[T metav1.Object](p Policy, items []item[T], now time.Time) (expired []T, next time.Time) {
	newer := map[class]int{}
	for _, item := range items {
		due := lifecycle.Expiry(item.spec, item.status)
		if due.IsZero() || now.Before(due) {
			if limit := p.limit(item.class); limit >= 0 && newer[item.class] >= limit && !item.exempt && !declared(item.object) {
				// finishedAt is rounded down, and the minimum age must not be.
				due = lifecycle.Earliest(due, item.status.FinishedAt.Add(p.MinAge+time.Second))
			}
			newer[item.class]++
		}
		switch {
		case due.IsZero():
		case now.Before(due):
			next = lifecycle.Earliest(next, due)
		default:
			expired = append(expired, item.object)
		}
	}
	return expired, next
}

func (p Policy) limit(c class) int {
	if c.succeeded {
		return p.Succeeded
	}
	return p.Unsuccessful
}
