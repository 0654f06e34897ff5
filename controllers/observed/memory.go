package observed

import (
	"iter"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/observed"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// maxPending bounds an Application's syncs that wait while records cannot be written.
const maxPending = 100

// memory holds what the watch has shown, since Argo CD overwrites a failure with the next sync.
type memory struct {
	mu      sync.Mutex
	diaries map[types.NamespacedName]*diary
	// accounts has the names that Argo CD has recorded for the syncs of the api executor.
	accounts map[string]bool
}

// diary is about one Application.
type diary struct {
	// These three are under memory.mu. shown has the syncs that the Application showed last.
	witness observed.Witness
	shown   map[string]bool
	queue   []observed.Sighting

	// The rest belongs to the pass that is running. The maps go by the record's name.
	horizon   time.Time
	statuses  map[string]v1alpha1.ApplicationSyncStatus
	heals     map[string][]time.Time
	countedAt time.Time
}

// diary must be called with mu held.
func (m *memory) diary(app types.NamespacedName) *diary {
	if m.diaries == nil {
		m.diaries = map[types.NamespacedName]*diary{}
	}
	if m.diaries[app] == nil {
		m.diaries[app] = &diary{statuses: map[string]v1alpha1.ApplicationSyncStatus{}, heals: map[string][]time.Time{}}
	}
	return m.diaries[app]
}

// observe queues the syncs that an Application has not shown before. It counts those that it queued, and those that
// there was no room for.
func (m *memory) observe(app *argocd.Application) (queued, dropped int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	d, shown := m.diary(app.NamespacedName), map[string]bool{}
	for _, sighting := range d.witness.Sightings(app) {
		switch shown[sighting.ID] = true; {
		case d.shown[sighting.ID]:
		case len(d.queue) == maxPending:
			dropped++
		default:
			queued++
			d.queue = append(d.queue, sighting)
		}
	}
	d.shown = shown
	return queued, dropped
}

// recall returns an Application's diary, which starts from its runs.
func (m *memory) recall(app types.NamespacedName, runs []*v1alpha1.ApplicationSync) *diary {
	m.mu.Lock()
	defer m.mu.Unlock()
	d := m.diary(app)
	if d.horizon.IsZero() {
		d.horizon = observed.Horizon(runs, time.Now())
	}
	return d
}

// learn notes the accounts that runs have synced with.
func (m *memory) learn(runs []*v1alpha1.ApplicationSync) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.accounts == nil {
		m.accounts = map[string]bool{}
	}
	for _, run := range runs {
		if operation := run.Status.Operation; operation != nil && operation.Initiator != "" && !argocd.IsRunInitiator(operation.Initiator) {
			m.accounts[operation.Initiator] = true
		}
	}
}

func (m *memory) originOf(sighting observed.Sighting, runs []*v1alpha1.ApplicationSync) observed.Origin {
	m.mu.Lock()
	defer m.mu.Unlock()
	return observed.OriginOf(sighting, runs, m.accounts)
}

// pending yields the queued syncs. Each leaves the queue unless the loop ends at it.
func (m *memory) pending(d *diary) iter.Seq[observed.Sighting] {
	return func(yield func(observed.Sighting) bool) {
		m.mu.Lock()
		queue := d.queue
		m.mu.Unlock()
		done := 0
		for done < len(queue) && yield(queue[done]) {
			done++
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		d.queue = append([]observed.Sighting(nil), d.queue[done:]...) // A copy lets the Applications go.
	}
}
