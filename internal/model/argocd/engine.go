package argocd

import (
	"context"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Engine is an Executor that applies the manifests itself. It works in steps, in the background, and writes no run: the
// sync controller stores each step's progress, and the next step begins only from what is stored.
type Engine interface {
	Executor
	// Accept takes the place of Start. It has no effect: the sync exists once its result is stored as status.engine.
	Accept(ctx context.Context, app *Application, request Request) (*v1alpha1.EngineProgress, error)
	// Drive brings the work in line with a run as it is stored: it begins the next step, or halts the one under way if
	// the run is being stopped or has ended. wake is called when Progress has news.
	Drive(ctx context.Context, run *v1alpha1.ApplicationSync, wake func())
	// Progress returns what is to be stored as the run's status.engine, or nil.
	Progress(run *v1alpha1.ApplicationSync) *v1alpha1.EngineProgress
}
