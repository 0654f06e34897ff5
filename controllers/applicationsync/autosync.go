package applicationsync

import (
	"context"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// spareAutoSync keeps a dry or partial run from hiding a revision from auto-sync. It reports whether the run may start,
// with the request that it has left in the verdict.
func (p *pass) spareAutoSync(ctx context.Context, verdict queue.Verdict, limits []string) bool {
	if !syncplan.MisleadsAutoSync(*verdict.Turn, p.app) {
		return true
	}
	// A run that has waited for anything else since its refresh needs another.
	if p.app.RefreshPending || verdict.Run.Status.Reason != v1alpha1.ReasonRefreshing {
		if p.app.RefreshPending || p.refresh(ctx) {
			p.wait(ctx, verdict, lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonRefreshing,
				"Waiting for Argo CD to refresh Application %q, so that auto-sync deploys any new revision first.", p.app.Name), limits)
		}
		return false
	}
	// The engine makes no operation that auto-sync could see. It needs the refresh so that auto-sync does not overtake it.
	if _, engine := p.Executor.(argocd.Engine); engine {
		return true
	}
	request, refusal := syncplan.SpareAutoSync(*verdict.Turn, p.app, p.Executor.Traits())
	if refusal != nil {
		p.wait(ctx, verdict, refusal.State, nil)
		return false
	}
	*verdict.Turn = request
	return true
}
