package applicationsync

import (
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// memory is what this process knows beyond the API, for the Applications that have open runs. A restart loses it, and
// then the stored records lead to the same end more slowly, or to OutcomeUnknown.
type memory struct {
	mu       sync.Mutex
	sessions map[types.NamespacedName]*session
}

type session struct {
	// trails are written by the watch, under memory.mu.
	trails map[types.UID]syncrun.Trail
	// news has the versions of the Application that the watch has shown since the last pass, and an empty one for any
	// other cause to look again. It is under memory.mu too.
	news []string
	// notes and repose belong to the pass that is running.
	notes  map[types.UID]*runNotes
	repose *repose
}

type runNotes struct {
	syncrun.Notes
	// written is the run as this process last wrote it, until the cache has caught up.
	written *v1alpha1.ApplicationSync
	// unstored is a fleeting status, which the next pass goes on from.
	unstored *unstored
	// ticket is the resourceVersion at first sight, until it is in the status.
	ticket string
	// unsent is the time of an intent that this process stored, and that certainly did not reach Argo CD.
	unsent time.Time
	gates  queue.Notes
}

// unstored is a status that was made of a stored one, and has yet to be written.
type unstored struct {
	over, status *v1alpha1.ApplicationSyncStatus
}

// resume returns a copy of the run with the unstored status, unless the one that it was made of has been replaced.
func (n *runNotes) resume(run *v1alpha1.ApplicationSync) *v1alpha1.ApplicationSync {
	next := run.DeepCopy()
	if n.unstored != nil && lifecycle.Semantic.DeepEqual(n.unstored.over, &run.Status) {
		n.unstored.status.DeepCopyInto(&next.Status)
	} else {
		n.unstored = nil
	}
	return next
}

// neverSent reports whether the run's stored intent is the unsent one. Another controller's may have taken its place.
func (n *runNotes) neverSent(run *v1alpha1.ApplicationSync) bool {
	return run.Status.StartedAt == nil && n.unsent.Equal(run.Status.Operation.RequestedAt.Time)
}

// session must be called with mu held.
func (m *memory) session(key types.NamespacedName) *session {
	if m.sessions == nil {
		m.sessions = map[types.NamespacedName]*session{}
	}
	if m.sessions[key] == nil {
		m.sessions[key] = &session{trails: map[types.UID]syncrun.Trail{}, notes: map[types.UID]*runNotes{}}
	}
	return m.sessions[key]
}

// observe adds a state of an Application to the trail of each run that it has been marked for.
func (m *memory) observe(app *argocd.Application) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.session(app.NamespacedName)
	s.news = append(s.news, app.ResourceVersion)
	trails := s.trails
	for _, run := range append(slices.Collect(maps.Keys(trails)), app.Markers()...) {
		trail := trails[run]
		trail.Observe(app, run)
		trails[run] = trail
	}
}

// stir makes sure that the next pass is not spared.
func (m *memory) stir(key types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[key]; s != nil {
		s.news = append(s.news, "")
	}
}

func (m *memory) forgetTrail(key types.NamespacedName, run types.UID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.session(key).trails, run)
}

// recall returns an Application's session, a copy of its trails and its news, and forgets the runs that are no longer open.
func (m *memory) recall(key types.NamespacedName, open []*v1alpha1.ApplicationSync) (*session, map[types.UID]syncrun.Trail, []string) {
	isOpen := make(map[types.UID]bool, len(open))
	for _, run := range open {
		isOpen[run.UID] = true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.session(key)
	maps.DeleteFunc(s.trails, func(run types.UID, _ syncrun.Trail) bool { return !isOpen[run] })
	maps.DeleteFunc(s.notes, func(run types.UID, _ *runNotes) bool { return !isOpen[run] })
	if len(open) == 0 {
		delete(m.sessions, key)
	}
	news := s.news
	s.news = nil
	return s, maps.Clone(s.trails), news
}

func (s *session) of(run *v1alpha1.ApplicationSync) *runNotes {
	if s.notes[run.UID] == nil {
		s.notes[run.UID] = &runNotes{ticket: run.ResourceVersion}
	}
	return s.notes[run.UID]
}

// current returns the runs in queue order, with this process's writes in place of older cached versions.
func (s *session) current(cached []*v1alpha1.ApplicationSync) []*v1alpha1.ApplicationSync {
	runs := slices.Clone(cached)
	for i, run := range runs {
		notes := s.of(run)
		if notes.written != nil && queue.CompareVersions(run.ResourceVersion, notes.written.ResourceVersion) < 0 {
			runs[i] = notes.written
			continue
		}
		notes.written = nil
		if run.Status.Queue == nil && run.ResourceVersion != notes.ticket && !run.Status.Phase.Finished() {
			runs[i] = run.DeepCopy()
			runs[i].Status.Queue = &v1alpha1.QueueStatus{Ticket: notes.ticket}
		}
	}
	slices.SortFunc(runs, queue.Compare)
	return runs
}

func (p *pass) notes(run *v1alpha1.ApplicationSync) *runNotes { return p.session.of(run) }
