package applicationsync

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// takeProgress notes what the engine's steps have done. It comes before the Application is read, so that health is
// never judged on a status that is older than the result.
func (p *pass) takeProgress() {
	engine, ok := p.Executor.(argocd.Engine)
	if !ok {
		return
	}
	p.progress = map[types.UID]*v1alpha1.EngineProgress{}
	for _, run := range p.runs {
		if started(run) {
			p.progress[run.UID] = engine.Progress(run)
		}
	}
}

// storeProgress stores the engine's acceptance of a run.
func (p *pass) storeProgress(ctx context.Context, run *v1alpha1.ApplicationSync, accepted *v1alpha1.EngineProgress) bool {
	next := run.DeepCopy()
	next.Status.Engine = accepted
	return p.advance(ctx, run, next, nil)
}

// startEngineAtOnce stores the intent and the engine's first progress in one write, if the run is held against deletion
// already. It reports whether it has tried. A refusal is left to the longer way, since the engine's Start has no effect.
func (p *pass) startEngineAtOnce(ctx context.Context, verdict queue.Verdict, intent *v1alpha1.ApplicationSync) bool {
	engine, ok := p.Executor.(argocd.Engine)
	// After a write whose answer is lost, a run under a limit would sync without its place there.
	if !ok || !slices.Contains(intent.Finalizers, v1alpha1.StopSyncFinalizer) || len(intent.Status.Queue.Limits) > 0 {
		return false
	}
	app, err := engine.Start(ctx, p.app, *verdict.Turn)
	if err != nil {
		return false
	}
	intent.Status.Engine = app.Accepted
	notes := p.session.of(intent)
	notes.Notes = syncrun.Notes{RequestedHere: true}
	if !p.advance(ctx, verdict.Run, intent, nil) {
		notes.Notes = syncrun.Notes{}
	}
	return true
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
