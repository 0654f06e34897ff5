package policy

import (
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/policy"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// memory spares a pass from reading the Applications that have not changed. After a restart it is learned again.
type memory struct {
	mu       sync.Mutex
	sessions map[types.NamespacedName]*session
}

// session is about one generation of one policy.
type session struct {
	uid        types.UID
	generation int64
	scope      policy.Scope

	// These are under memory.mu.
	followed   []string
	changed    map[string]bool
	allChanged bool

	// The rest belongs to the pass that is running.
	apps map[string]*argocd.Application
	// readWith has the versions of an Application's runs when it was read.
	readWith    map[string][]string
	readAllAt   time.Time
	refreshedAt map[string]time.Time
	refused     map[string]error
	rights      *access.Rights
	rightsAt    time.Time
}

func (m *memory) recall(p *policy.Policy) *session {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions == nil {
		m.sessions = map[types.NamespacedName]*session{}
	}
	key := client.ObjectKeyFromObject(p)
	if s := m.sessions[key]; s == nil || s.uid != p.UID || s.generation != p.Generation {
		m.sessions[key] = &session{
			uid: p.UID, generation: p.Generation, scope: policy.ScopeOf(p), changed: map[string]bool{},
			readWith: map[string][]string{}, refreshedAt: map[string]time.Time{}, refused: map[string]error{},
		}
	}
	return m.sessions[key]
}

func (m *memory) forget(key types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.sessions, key)
}

// follow sets the Applications that the policy has, so that one which leaves it is noticed too.
func (m *memory) follow(s *session, apps []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s.followed = apps
}

func (m *memory) takeChanges(s *session) (changed map[string]bool, all bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	changed, all, s.changed, s.allChanged = s.changed, s.allChanged, map[string]bool{}, false
	return changed, all
}

// touch notes a change of an Application for the policies that have it, and returns them. app may be nil.
func (m *memory) touch(key types.NamespacedName, app *argocd.Application) (policies []types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for p, s := range m.sessions {
		if p.Namespace == key.Namespace && (slices.Contains(s.followed, key.Name) || (app != nil && s.scope.Has(app))) {
			s.changed[key.Name], policies = true, append(policies, p)
		}
	}
	return policies
}

// having returns the policies that have one of these Applications.
func (m *memory) having(namespace string, apps ...string) (policies []types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for p, s := range m.sessions {
		if p.Namespace == namespace && slices.ContainsFunc(apps, func(app string) bool { return slices.Contains(s.followed, app) }) {
			policies = append(policies, p)
		}
	}
	return policies
}

// in returns the policies of a namespace, or of all if it is empty.
func (m *memory) in(namespace string) (policies []types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for p := range m.sessions {
		if namespace == "" || p.Namespace == namespace {
			policies = append(policies, p)
		}
	}
	return policies
}

func (m *memory) invalidate() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		s.allChanged = true
	}
}
