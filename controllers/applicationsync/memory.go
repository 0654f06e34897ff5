package applicationsync

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// memory is what this process knows beyond the API of an Application that has open runs. A restart loses it, and then
// the stored records lead to the same end more slowly, or to OutcomeUnknown.
type memory struct {
	// trails are written by the watch.
	trails map[types.UID]syncrun.Trail
	// notes belong to the pass that is running.
	notes map[types.UID]*runNotes
}

type runNotes struct {
	syncrun.Notes
	// ticket is the resourceVersion at first sight, until it is in the status.
	ticket string
	// unsent is the time of an intent that this process stored, and that certainly did not reach Argo CD.
	unsent time.Time
	gates  queue.Notes
}

// neverSent reports whether the run's stored intent is the unsent one. Another controller's may have taken its place.
func (n *runNotes) neverSent(run *v1alpha1.ApplicationSync) bool {
	return run.Status.StartedAt == nil && n.unsent.Equal(run.Status.Operation.RequestedAt.Time)
}

// observe adds a state of an Application to the trail of each run that it has been marked for.
func (m *memory) observe(app *argocd.Application) {
	if m.trails == nil {
		m.trails = map[types.UID]syncrun.Trail{}
	}
	for _, run := range append(slices.Collect(maps.Keys(m.trails)), app.Markers()...) {
		trail := m.trails[run]
		trail.Observe(app, run)
		m.trails[run] = trail
	}
}

// recall gives the pass the notes of its runs and a copy of their trails, and forgets the runs that are no longer open.
func (p *pass) recall() {
	p.runNotes = make(map[types.UID]*runNotes, len(p.runs))
	p.memory.With(p.key, func(m *memory) {
		for _, run := range p.runs {
			if p.runNotes[run.UID] = m.notes[run.UID]; p.runNotes[run.UID] == nil {
				p.runNotes[run.UID] = &runNotes{ticket: run.ResourceVersion}
			}
		}
		maps.DeleteFunc(m.trails, func(run types.UID, _ syncrun.Trail) bool { return p.runNotes[run] == nil })
		m.notes, p.trails = p.runNotes, maps.Clone(m.trails)
	})
	if len(p.runs) == 0 {
		p.memory.Forget(p.key)
	}
}

func (p *pass) notes(run *v1alpha1.ApplicationSync) *runNotes { return p.runNotes[run.UID] }

func (p *pass) forgetTrail(run *v1alpha1.ApplicationSync) {
	p.memory.Peek(p.key, func(m *memory) { delete(m.trails, run.UID) })
	delete(p.trails, run.UID)
}

// order sorts the runs as they are queued. One that was edited before its ticket was stored keeps its place.
func (p *pass) order() {
	for i, run := range p.runs {
		if ticket := p.notes(run).ticket; run.Status.Queue == nil && run.ResourceVersion != ticket && !run.Status.Phase.Finished() {
			p.runs[i] = run.DeepCopy()
			p.runs[i].Status.Queue = &v1alpha1.QueueStatus{Ticket: ticket}
		}
	}
	slices.SortFunc(p.runs, queue.Compare)
}
