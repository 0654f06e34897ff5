package applicationsync

import (
	"context"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
)

// collectProgress stores what the engine's steps have done. It reports whether the Application must be read again.
func (p *pass) collectProgress(ctx context.Context) (stored bool) {
	engine, ok := p.Executor.(argocd.Engine)
	if !ok {
		return false
	}
	for _, run := range p.runs {
		if progress := engine.Progress(run); progress != nil && started(run) {
			stored = p.storeProgress(ctx, run, progress) || stored
		}
	}
	return stored
}

func (p *pass) storeProgress(ctx context.Context, run *v1alpha1.ApplicationSync, progress *v1alpha1.EngineProgress) bool {
	next := run.DeepCopy()
	next.Status.Engine = progress
	return p.store(ctx, run, next)
}

// driveEngine comes after the runs have been advanced, so that no step begins for one that is to stop.
func (p *pass) driveEngine(ctx context.Context) {
	engine, ok := p.Executor.(argocd.Engine)
	if !ok {
		return
	}
	reconciler, key := p.Reconciler, p.key
	for _, run := range p.runs {
		if run.Status.Engine != nil {
			engine.Drive(ctx, run, func() { reconciler.enqueue(key) })
		}
	}
}
