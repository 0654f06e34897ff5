package engine

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/journal"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Watch implements argocd.Executor. The beginning and the end of an engine sync count as changes too.
func (e *Executor) Watch(ctx context.Context, observer argocd.Observer) {
	overlaid := &overlaying{observer, ctx, e.journal.Overlay}
	e.mu.Lock()
	e.observers = append(e.observers, overlaid)
	e.mu.Unlock()

	e.Executor.Watch(ctx, overlaid)

	e.mu.Lock()
	defer e.mu.Unlock()
	e.observers = slices.DeleteFunc(e.observers, func(other argocd.Observer) bool { return other == argocd.Observer(overlaid) })
}

type overlaying struct {
	argocd.Observer
	ctx     context.Context
	overlay func(context.Context, *argocd.Application) (*argocd.Application, error)
}

func (o *overlaying) Changed(app *argocd.Application) {
	overlaid, err := o.overlay(o.ctx, app)
	if err != nil {
		log.FromContext(o.ctx).Error(err, "Skipping a change", "application", app.NamespacedName)
		return
	}
	o.Observer.Changed(overlaid)
}

// announce tells the observers of a change that the Application itself does not show.
func (e *Executor) announce(ctx context.Context, key types.NamespacedName) {
	e.mu.Lock()
	observers := slices.Clone(e.observers)
	e.mu.Unlock()
	app, err := e.Executor.Get(ctx, key, "")
	for _, observer := range observers {
		switch {
		case !observer.Interested(key):
		case err != nil:
			observer.Resync()
		default:
			observer.Changed(app)
		}
	}
}

// ArgoCDsOwn returns an executor whose Watch shows only Argo CD's operations and history, for recording those. The
// engine's deployments are apart, in Unrecorded.
func (e *Executor) ArgoCDsOwn() argocd.Executor { return argoCDsOwn{e.Executor, e.journal} }

type argoCDsOwn struct {
	argocd.Executor
	journal *journal.Journal
}

func (o argoCDsOwn) Watch(ctx context.Context, observer argocd.Observer) {
	o.Executor.Watch(ctx, &overlaying{observer, ctx, o.journal.Beside})
}
