package argocd

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

const (
	// remindAfter is how long Argo CD may answer neither a request nor any before it.
	remindAfter = 10 * time.Second
	// askedTogether is the span within which requests can reach Argo CD's workers in any order.
	askedTogether = time.Second
)

// Backlog tells a request that Argo CD has overlooked from one that waits its turn there. Argo CD can overwrite a change
// in its own cache with an older version, and then sees it only with the next change, or minutes later. A reminder is
// such a change, but it ends in a hard refresh, which is the last thing that a busy Argo CD needs.
type Backlog struct {
	mu   sync.Mutex
	open map[types.NamespacedName]*unanswered
}

type unanswered struct {
	version string
	// remindAt is zero once Argo CD has been reminded.
	since, remindAt time.Time
}

// Waiting notes that a request lies on this version of the Application. It returns when to remind Argo CD, or zero if
// that has been done.
func (b *Backlog) Waiting(app *Application, now time.Time) time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	if request := b.open[app.NamespacedName]; request != nil && request.version == app.ResourceVersion {
		return request.remindAt
	}
	b.close(app.NamespacedName, now)
	if b.open == nil {
		b.open = map[types.NamespacedName]*unanswered{}
	}
	b.open[app.NamespacedName] = &unanswered{version: app.ResourceVersion, since: now, remindAt: now.Add(remindAfter)}
	return now.Add(remindAfter)
}

// Reminded notes a reminder, so that its own write is not taken for an answer.
func (b *Backlog) Reminded(app types.NamespacedName) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if request := b.open[app]; request != nil {
		request.remindAt = time.Time{}
	}
}

// Answered notes that no request lies on the Application.
func (b *Backlog) Answered(app types.NamespacedName, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.close(app, now)
}

// close gives more time to the requests behind an answered one. Those that it has passed get none.
func (b *Backlog) close(app types.NamespacedName, now time.Time) {
	answered := b.open[app]
	delete(b.open, app)
	if answered == nil || answered.remindAt.IsZero() {
		return
	}
	for _, request := range b.open {
		if !request.remindAt.IsZero() && answered.since.Sub(request.since) < askedTogether {
			request.remindAt = now.Add(remindAfter)
		}
	}
}
