package applicationsync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	// writesPerPass keeps a flooded queue from holding a worker, or delaying its own active run.
	writesPerPass = 20
	// askAgainAfter is the pause after Argo CD has refused a sync for a cause that can pass. It grows with each refusal.
	askAgainAfter = 3 * time.Second
)

// admitWaiting gives each waiting run its state, and starts the one whose turn it is.
func (p *pass) admitWaiting(ctx context.Context) {
	windows := sync.OnceValues(func() (argocd.Window, error) { return p.Executor.Window(ctx, p.app) })
	verdicts := decide(ctx, p, func(facts queue.Facts, now time.Time) []queue.Verdict {
		if facts.App != nil && slices.ContainsFunc(facts.Waiting, func(run *v1alpha1.ApplicationSync) bool { return queue.Automatic(run) && !run.Spec.Suspend }) {
			facts.Window, _ = windows() // takeTurn gets the same error, and starts nothing.
		}
		return queue.Decide(facts, now)
	})
	if slices.ContainsFunc(verdicts, func(v queue.Verdict) bool { return v.Refresh }) && p.refresh(ctx) {
		for _, verdict := range verdicts {
			notes := p.notes(verdict.Run)
			notes.refreshed = notes.refreshed || verdict.Refresh
		}
	}

	writes := 0
	for _, verdict := range verdicts {
		p.wakeAt(verdict.WakeAt)
		switch {
		case verdict.Turn != nil:
			p.takeTurn(ctx, verdict, windows)
		case inEffect(verdict):
		case writes == writesPerPass:
			p.wakeAt(time.Now())
			return
		default:
			writes++
			// The verdicts behind assume that this run has ended.
			if !p.wait(ctx, verdict, verdict.State, nil) && verdict.State.Phase.Finished() {
				return
			}
		}
	}
}

// inEffect spares the many runs of a long queue a copy and a comparison in every pass.
func inEffect(verdict queue.Verdict) bool {
	run := verdict.Run
	return lifecycle.Current(&run.Status.RunStatus) == verdict.State && run.Status.ObservedGeneration == run.Generation && !started(run)
}

// placed returns a copy of the run with its place in the queue.
func (p *pass) placed(verdict queue.Verdict, limits []string) *v1alpha1.ApplicationSync {
	next := verdict.Run.DeepCopy()
	syncrun.Withdraw(&next.Status)
	next.Status.Admitted = p.rights.Admitted(next, &next.Status.RunStatus)
	next.Status.Queue = &v1alpha1.QueueStatus{
		Ticket: queue.PositionOf(next).Ticket, Since: verdict.Since, Behind: verdict.Behind, Limits: limits,
	}
	return next
}

// wait stores the state of a run that does not start.
func (p *pass) wait(ctx context.Context, verdict queue.Verdict, state lifecycle.State, limits []string) bool {
	next := p.placed(verdict, limits)
	lifecycle.Enter(&next.Status.RunStatus, state, 0, time.Now())
	return p.store(ctx, verdict.Run, next)
}

// takeTurn starts the run at the head of the queue, unless a sync window or a limit holds it back.
func (p *pass) takeTurn(ctx context.Context, verdict queue.Verdict, windows func() (argocd.Window, error)) {
	run := verdict.Run
	if pause := p.notes(run).askAgainAt; time.Now().Before(pause) {
		p.wakeAt(pause)
		return
	}
	window, err := windows()
	switch {
	case errors.Is(err, argocd.ErrRejected):
		p.wait(ctx, verdict, queue.Refusal(run, err), nil)
		return
	case err != nil:
		p.errs = append(p.errs, fmt.Errorf("reading the sync windows: %w", err))
		p.wait(ctx, verdict, lifecycle.Unreachable(&run.Status.RunStatus, v1alpha1.PhaseQueued, err), nil)
		return
	case !window.Open:
		p.wakeAt(window.RecheckAt)
		p.wait(ctx, verdict, queue.WindowClosed(p.app.Project, window.Cause), nil)
		return
	}
	limits := p.Limits.For(ctx, p.app)
	if full := p.ledger.Acquire(p.key, queue.PositionOf(run), limits); full != "" {
		p.wait(ctx, verdict, queue.LimitReached(full, p.Limits.Capacity(full)), limits)
		return
	}
	if queue.NeedsGitRead(run, verdict.Turn) {
		if hold := queue.HoldPrune(run, p.app, p.refreshSinceLastWait(ctx, run)); hold != nil {
			p.wait(ctx, verdict, *hold, limits)
			return
		}
	}
	if p.spareAutoSync(ctx, verdict, limits) {
		p.start(ctx, verdict, limits)
	}
}

// refreshSinceLastWait reports whether an earlier pass has requested a refresh for the run, which has waited for nothing
// else since. Otherwise it requests one. A refresh that is under way does not count: it may have read Git already.
func (p *pass) refreshSinceLastWait(ctx context.Context, run *v1alpha1.ApplicationSync) bool {
	notes := p.notes(run)
	if notes.refreshed && run.Status.Reason == v1alpha1.ReasonRefreshing {
		return true
	}
	notes.refreshed = !p.app.RefreshPending && p.refresh(ctx)
	return false
}
