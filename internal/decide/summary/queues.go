package summary

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
)

// Queue is one Application's unfinished runs: the active one, then those in line, then those that hold nothing up.
type Queue struct {
	Namespace   string  `json:"namespace"`
	Application string  `json:"application"`
	Runs        []Place `json:"runs"`
}

// Place is a run in a queue. Its reason and message say what it waits for.
type Place struct {
	Run
	// Position counts from 1 among the runs in phase Queued. It is 0 for any other.
	Position int `json:"position,omitempty"`
	// Behind names the run directly ahead, while this one waits for it.
	Behind string `json:"behind,omitempty"`
}

// Queues returns the queues that these runs form, by namespace and Application.
func Queues(runs []*v1alpha1.ApplicationSync) []Queue {
	rank := map[v1alpha1.Phase]int{v1alpha1.PhaseQueued: 1, v1alpha1.PhasePending: 2}
	open := slices.DeleteFunc(slices.Clone(runs), func(run *v1alpha1.ApplicationSync) bool {
		return run.Status.Phase.Finished() || run.Spec.Observed != nil
	})
	slices.SortFunc(open, func(a, b *v1alpha1.ApplicationSync) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Spec.Application, b.Spec.Application),
			cmp.Compare(rank[a.Status.Phase], rank[b.Status.Phase]), queue.Compare(a, b))
	})

	queues := []Queue{}
	var current types.NamespacedName
	var inLine int
	for _, run := range open {
		if app := (types.NamespacedName{Namespace: run.Namespace, Name: run.Spec.Application}); app != current {
			current, inLine, queues = app, 0, append(queues, Queue{Namespace: app.Namespace, Application: app.Name})
		}
		place := Place{Run: OfSync(run)}
		if run.Status.Phase == v1alpha1.PhaseQueued {
			inLine++
			place.Position = inLine
		}
		if run.Status.Queue != nil {
			place.Behind = run.Status.Queue.Behind
		}
		last := &queues[len(queues)-1]
		last.Runs = append(last.Runs, place)
	}
	return queues
}
