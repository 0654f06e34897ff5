package presence

import (
	"context"
	"errors"
	"fmt"
	"time"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Inquire starts an inquiry, unless the Application has to be left alone for now. Its answer comes with the Application.
func Inquire(ctx context.Context, executor argocd.Executor, app *argocd.Application, inquiry argocd.Request) error {
	switch {
	// A run whose result is not stored yet still needs the operation state.
	case app.Busy():
		return StopStuck(ctx, executor, app, inquiry.InquiredAt)
	case len(inquiry.Revisions) != len(app.Sources):
		return errors.New("the number of its sources has changed since the sync")
	case inquiry.RenameSources && app.AutoSync && !executor.Traits().RenamesSources:
		return errors.New("auto-sync would take the dry run for its own attempt")
	}
	// An operation in a closed window would hold the Application until that opens.
	window, err := executor.Window(ctx, app)
	if err != nil {
		return fmt.Errorf("reading the sync windows: %w", err)
	}
	if window.Open {
		_, err = executor.Start(ctx, app, inquiry)
	}
	return err
}

// stuckAfter is far more than a dry run takes. Waves do not slow one down, but Argo CD never ends one in which
// resources of several waves have lost their CRD and are marked SkipDryRunOnMissingResource.
const stuckAfter = 2 * time.Minute

// StopStuck terminates an inquiry that does not end, so that it holds up no sync. One that a window holds goes on by itself.
func StopStuck(ctx context.Context, executor argocd.Executor, app *argocd.Application, now time.Time) error {
	state := app.State
	if !app.Requested.IsInquiry() || state == nil || !state.Operation.IsInquiry() || state.Phase != argocd.OperationRunning ||
		now.Sub(state.StartedAt) < stuckAfter || argocd.SaysWindowClosed(state.Message) {
		return nil
	}
	return executor.Terminate(ctx, app)
}
