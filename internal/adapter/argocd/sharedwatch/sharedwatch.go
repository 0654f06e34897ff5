// Package sharedwatch lets observers share one watch on Applications, so that each change is received and decoded once.
package sharedwatch

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Watch is shared by the observers that come and go.
type Watch struct{ audience audience }

// Serve reports to the observer what watch sees, until ctx ends. One that wants all gets a watch of its own, so that the
// others never wait for its list.
func (s *Watch) Serve(ctx context.Context, observer argocd.Observer, watch func(context.Context, argocd.Observer)) {
	if observer.WantsAll() {
		watch(ctx, observer)
		return
	}
	defer s.audience.join(ctx, observer, watch)()
	<-ctx.Done()
}

// Together returns a watch for n observers that want all. It begins when the last has come, so that they share its list.
func Together(n int, watch func(context.Context, argocd.Observer)) func(context.Context, argocd.Observer) {
	shared := &audience{wantsAll: true}
	return func(ctx context.Context, observer argocd.Observer) {
		shared.mu.Lock()
		shared.members = append(slices.Clone(shared.members), &member{observer})
		last := len(shared.members) == n
		shared.mu.Unlock()
		if last {
			watch(ctx, shared)
		}
	}
}

// audience is the observer that stands for several.
type audience struct {
	wantsAll bool

	mu sync.Mutex
	// members is replaced, never changed.
	members   []*member
	connected bool
	stop      context.CancelFunc
}

// member has an identity, which an observer need not have.
type member struct{ argocd.Observer }

// join adds an observer until leave is called. watch runs while there is any.
func (a *audience) join(ctx context.Context, observer argocd.Observer, watch func(context.Context, argocd.Observer)) (leave func()) {
	joined := &member{observer}
	a.mu.Lock()
	if a.members = append(slices.Clone(a.members), joined); len(a.members) == 1 {
		ctx, a.stop = context.WithCancel(context.WithoutCancel(ctx))
		a.connected = false
		go watch(ctx, a)
	}
	late := a.connected
	a.mu.Unlock()
	if late {
		observer.Resync()
	}
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.members = slices.DeleteFunc(slices.Clone(a.members), func(m *member) bool { return m == joined }); len(a.members) == 0 {
			a.stop()
		}
	}
}

func (a *audience) present() []*member {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.members
}

func (a *audience) Interested(key types.NamespacedName) bool {
	return slices.ContainsFunc(a.present(), func(m *member) bool { return m.Interested(key) })
}

func (a *audience) Changed(app *argocd.Application) {
	for _, m := range a.present() {
		if m.Interested(app.NamespacedName) {
			m.Changed(app)
		}
	}
}

func (a *audience) Resync() {
	a.mu.Lock()
	a.connected = true
	a.mu.Unlock()
	for _, m := range a.present() {
		m.Resync()
	}
}

func (a *audience) WantsAll() bool { return a.wantsAll }
