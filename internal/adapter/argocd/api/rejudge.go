package api

import (
	"context"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Rejudge implements argocd.Executor. It is needed only while the API server lacks the resource tree, from which it tells
// each resource's health, and a refresh rebuilds that.
func (e *Executor) Rejudge(ctx context.Context, app *argocd.Application) error {
	return e.Refresh(ctx, app)
}
