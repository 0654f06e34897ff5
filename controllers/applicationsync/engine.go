package applicationsync

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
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

// driveEngine comes after the runs have been advanced, so that no step begins for one that is to stop.
func (p *pass) driveEngine(ctx context.Context) {
	engine, ok := p.Executor.(argocd.Engine)
	if !ok {
		return
	}
	reconciler, key := p.Reconciler, p.key
	for _, run := range p.runs {
		if run.Status.Engine != nil {
			engine.Drive(ctx, run, func() { reconciler.Wake(key) })
		}
	}
}
