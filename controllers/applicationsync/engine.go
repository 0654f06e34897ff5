package applicationsync

import (
	"context"
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/journal"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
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
	return p.store(ctx, run, p.withConsequence(next))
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
	if p.store(ctx, verdict.Run, p.withConsequence(intent)) {
		p.session.of(intent).Notes = syncrun.Notes{RequestedHere: true}
	}
	return true
}

// withConsequence adds the start or the result that a run's new progress shows, which would else take a write of its
// own. The Application was read before the progress was made, so an end, a stop and health are left to follow.
func (p *pass) withConsequence(run *v1alpha1.ApplicationSync) *v1alpha1.ApplicationSync {
	if p.app == nil || run.Status.Stop != nil || run.Status.Operation.ResultSeenAt != nil {
		return run
	}
	next := run.DeepCopy()
	syncrun.Advance(next, syncrun.Facts{
		App: journal.Foresee(p.app, run), Notes: syncrun.Notes{RequestedHere: true}, Traits: p.Executor.Traits(), Timing: p.Timing,
	}, time.Now())
	if status := &next.Status; status.Phase != v1alpha1.PhaseRunning || status.Stop != nil || status.Health != nil {
		return run
	}
	return next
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
