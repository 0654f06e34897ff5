package sequence

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// memory is what this process knows of unfinished sequences beyond the API. After a restart it is learned again.
type memory struct {
	mu       sync.Mutex
	sessions map[types.NamespacedName]*session
}

type session struct {
	uid   types.UID
	since time.Time
	// changed has the Applications whose changes wake the sequence, and says which have had one. It is under memory.mu.
	changed map[string]bool

	// The rest belongs to the pass that is running.
	watched    map[string]*argocd.Application
	readAllAt  time.Time
	storedAt   time.Time
	restsUntil time.Time
	confirm    bool
	refused    map[string]sequence.Refusal
	refreshed  map[string]bool
	backlog    argocd.Backlog
	notes      map[string]v1alpha1.ResourceNotes
	// createAt is when to ask again for the children that were refused.
	createAt time.Time
	// known is the sequence as it was last read or written.
	known *sequence.Sequence
	// released has the children that were let go, which the cache may not show yet.
	released map[types.UID]bool
}

func (m *memory) recall(key types.NamespacedName, uid types.UID) *session {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions == nil {
		m.sessions = map[types.NamespacedName]*session{}
	}
	if s := m.sessions[key]; s == nil || s.uid != uid {
		m.sessions[key] = &session{
			uid: uid, since: time.Now(), refused: map[string]sequence.Refusal{}, refreshed: map[string]bool{}, released: map[types.UID]bool{},
			notes: map[string]v1alpha1.ResourceNotes{},
		}
	}
	return m.sessions[key]
}

// refuse notes that a child was not created, and reports whether that is news. The first error is kept, since their texts
// differ from try to try, and each would be a write of the status.
func (s *session) refuse(child string, err error, rejected bool) bool {
	earlier, known := s.refused[child]
	if known && earlier.Rejected == rejected {
		return false
	}
	s.refused[child] = sequence.Refusal{Err: err, Rejected: rejected, Since: time.Now()}
	return true
}

// known returns nil if the sequence is to be read live.
func (m *memory) known(key types.NamespacedName) *sequence.Sequence {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[key]; s != nil {
		return s.known
	}
	return nil
}

// restsUntil returns when the sequence's next pass may begin.
func (m *memory) restsUntil(key types.NamespacedName) time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[key]; s != nil {
		return s.restsUntil
	}
	return time.Time{}
}

func (m *memory) forget(key types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.sessions, key)
}

// follow sets the Applications whose changes wake the sequence, and returns those that have changed since the last call.
func (m *memory) follow(s *session, apps []string) map[string]bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	changed := s.changed
	s.changed = make(map[string]bool, len(apps))
	for _, app := range apps {
		s.changed[app] = false
	}
	return changed
}

// following returns the sequences that follow an Application, and notes a change for them if there was one.
func (m *memory) following(app types.NamespacedName, changed bool) (sequences []types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, s := range m.sessions {
		if already, follows := s.changed[app.Name]; follows && key.Namespace == app.Namespace {
			s.changed[app.Name], sequences = already || changed, append(sequences, key)
		}
	}
	return sequences
}

// invalidate notes a change of every followed Application, and returns the sequences that follow any.
func (m *memory) invalidate() (sequences []types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, s := range m.sessions {
		for app := range s.changed {
			s.changed[app] = true
		}
		if len(s.changed) > 0 {
			sequences = append(sequences, key)
		}
	}
	return sequences
}
