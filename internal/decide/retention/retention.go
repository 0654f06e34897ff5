// Package retention decides which finished runs to delete.
package retention

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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
	// group is a sequence's pipeline, or a write-back's Application.
	group                   string
	succeeded, dry, partial bool
	writeBack               bool
	// refused sequences are apart, since anybody can create one with another team's steps.
	refused bool
	// observed runs are apart, so that auto-sync never pushes out what people have asked for.
	observed bool
	// unchanged runs are apart, so that CI which repeats itself never pushes out the record of a sync or a commit.
	unchanged bool
}

func classOf(pipeline string, phase v1alpha1.Phase, sync *v1alpha1.SyncParameters) class {
	dry := ptr.Deref(sync.DryRun, false)
	return class{group: pipeline, succeeded: phase == v1alpha1.PhaseSucceeded, dry: dry, partial: !dry && len(sync.Resources) > 0}
}

// Run is a sync, a sequence or a write-back.
type Run interface {
	metav1.Object
	runtime.Object
}

type item struct {
	run    Run
	spec   *v1alpha1.RunSpec
	status *v1alpha1.RunStatus
	class  class
	// exempt means that only its time to live can delete it.
	exempt bool
}

// Collect returns the syncs and write-backs of one Application that are due for deletion, and when the next one will be.
// A sequence's children go with their sequence.
func (p Policy) Collect(syncs []*v1alpha1.ApplicationSync, writeBacks []*v1alpha1.ApplicationWriteBack, records Records, now time.Time) ([]Run, time.Time) {
	var items []item
	for _, run := range syncs {
		class := classOf("", run.Status.Phase, &run.Spec.SyncParameters)
		class.observed, class.unchanged = run.Spec.Observed != nil, run.Status.Reason == v1alpha1.ReasonUnchanged
		items = append(items, newItem(run, class, records.spares(run)))
	}
	items = append(newestFirst(items), writeBackItems(writeBacks)...)
	// The newest observed sync tells a restarted controller where to go on from.
	newestObserved := slices.IndexFunc(items, func(i item) bool { return i.class.observed })
	for i, item := range items {
		items[i].exempt = item.exempt || i == newestObserved || sequence.Owner(item.run) != ""
	}
	return p.collect(items, now)
}

// writeBackItems returns the finished write-backs, with each Application's last commits exempt.
func writeBackItems(runs []*v1alpha1.ApplicationWriteBack) (items []item) {
	for _, run := range runs {
		class := class{group: run.Spec.Application, writeBack: true, succeeded: run.Status.Phase == v1alpha1.PhaseSucceeded}
		class.unchanged = class.succeeded && run.Status.Commit == ""
		items = append(items, newItem(run, class, false))
	}
	items, newer := newestFirst(items), map[class]int{}
	for i, item := range items {
		items[i].exempt = item.class.succeeded && !item.class.unchanged && newer[item.class] < sparedSuccesses
		newer[item.class]++
	}
	return items
}

// CollectSequences is Collect for a namespace's sequences. syncs and writeBacks are that namespace's: the limits spare a
// sequence whose child has made one of an Application's last deployments or commits.
func (p Policy) CollectSequences(
	sequences []*sequence.Sequence, syncs []*v1alpha1.ApplicationSync, writeBacks []*v1alpha1.ApplicationWriteBack, records Records, now time.Time,
) ([]Run, time.Time) {
	spared := map[string]bool{}
	for _, run := range syncs {
		if owner := sequence.Owner(run); owner != "" && records.spares(run) {
			spared[owner] = true
		}
	}
	for _, item := range writeBackItems(writeBacks) {
		if item.exempt {
			spared[sequence.Owner(item.run)] = true
		}
	}
	var items []item
	for _, s := range sequences {
		definition := sequence.DefinitionOf(s)
		sync := ptr.Deref(definition.Sync, v1alpha1.SyncTemplate{})
		class := classOf(definition.Pipeline(), s.Status.Phase, &sync.SyncParameters)
		class.refused = !sequence.Planned(s)
		items = append(items, newItem(s, class, spared[s.Name]))
	}
	return p.collect(newestFirst(items), now)
}

func newItem(run Run, class class, exempt bool) item {
	spec, status := lifecycle.RunOf(run)
	return item{run, spec, status, class, exempt}
}

// newestFirst sorts the finished items, and drops the others.
func newestFirst(items []item) []item {
	items = slices.DeleteFunc(items, func(i item) bool {
		return !i.status.Phase.Finished() || i.status.FinishedAt == nil || i.run.GetDeletionTimestamp() != nil
	})
	slices.SortFunc(items, func(a, b item) int {
		return cmp.Or(b.status.FinishedAt.Compare(a.status.FinishedAt.Time), queue.Compare(b.run, a.run))
	})
	return items
}

func (p Policy) collect(items []item, now time.Time) (expired []Run, next time.Time) {
	newer := map[class]int{}
	for _, item := range items {
		due := lifecycle.Expiry(item.spec, item.status)
		if due.IsZero() || now.Before(due) {
			if limit := p.limit(item.class); limit >= 0 && newer[item.class] >= limit && !item.exempt && !declared(item.run) {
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
			expired = append(expired, item.run)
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
