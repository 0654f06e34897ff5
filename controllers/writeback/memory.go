package writeback

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// memory only saves work. No result depends on it.
type memory struct {
	mu   sync.Mutex
	runs map[types.UID]*session
	// pushing has a channel for each repository that a run is pushing to, which is closed when it is done.
	pushing map[string]chan struct{}
}

type session struct {
	interrupt context.CancelFunc
	// checkedAt is the tip of the branch at which the run's open request was last found to be in order.
	checkedAt string
}

// begin returns a run's session. interrupt is called if the run is cancelled or removed.
func (m *memory) begin(run types.UID, interrupt context.CancelFunc) *session {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.runs == nil {
		m.runs = map[types.UID]*session{}
	}
	if m.runs[run] == nil {
		m.runs[run] = &session{}
	}
	m.runs[run].interrupt = interrupt
	return m.runs[run]
}

func (m *memory) interrupt(run types.UID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.runs[run]; s != nil {
		s.interrupt()
	}
}

func (m *memory) forget(run types.UID) {
	m.interrupt(run)
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.runs, run)
}

// lock spares the runs of one repository their races with each other. It returns nil if it takes long, so that a slow
// repository does not occupy all workers.
func (m *memory) lock(repository string) (unlock func()) {
	for patience := time.After(time.Second); ; {
		m.mu.Lock()
		done, taken := m.pushing[repository]
		if !taken {
			if m.pushing == nil {
				m.pushing = map[string]chan struct{}{}
			}
			done = make(chan struct{})
			m.pushing[repository] = done
		}
		m.mu.Unlock()
		if !taken {
			return func() {
				m.mu.Lock()
				defer m.mu.Unlock()
				delete(m.pushing, repository)
				close(done)
			}
		}
		select {
		case <-done:
		case <-patience:
			return nil
		}
	}
}
