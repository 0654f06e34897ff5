package writeback

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/forge"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

const (
	// maxAttempt frees a worker from a server that never answers.
	maxAttempt = 15 * time.Minute
	// minSettle lets a run that is stopped ask once, even if its grace has passed with no controller running.
	minSettle = 20 * time.Second
)

var committing = lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonCommitting, "Making the commit.")

// advance takes a run that has started as far as it goes now.
func (p *pass) advance(ctx context.Context) error {
	status := &p.run.Status
	deadline := writeback.Deadline(p.run)
	if state := writeback.Cancellation(p.run); state != nil {
		p.end(*state)
	} else if !time.Now().Before(deadline) {
		p.end(lifecycle.Newf(v1alpha1.PhaseTimedOut, v1alpha1.ReasonWriteBackTimeout, "The time was up. The last word was: %s", status.Message))
	}
	if p.finished() {
		return nil
	}
	limit := time.Until(deadline)
	if status.Stop != nil {
		if err := p.store(ctx); err != nil {
			return err
		}
		limit = max(p.graceLeft(), minSettle)
	} else {
		p.wakeIn(limit)
	}

	bounded, cancel := context.WithTimeout(ctx, min(limit, maxAttempt))
	defer cancel()
	a := &attempt{pass: p, steady: ctx, session: p.memory.begin(p.run.UID, cancel)}
	err := a.land(bounded)
	if err == nil || apierrors.IsConflict(err) || ctx.Err() != nil {
		return err
	}
	// Whichever call the run's deadline cuts short is not to blame, so a reason for waiting stays the last word.
	expired := status.Stop == nil && !time.Now().Before(deadline) && status.Reason != committing.Reason
	if expired || errors.Is(bounded.Err(), context.Canceled) {
		p.wakeIn(0)
		return nil
	}
	return a.fail(err)
}

// end ends the run, or first has it find out what has become of a commit that it has sent.
func (p *pass) end(state lifecycle.State) {
	switch status := &p.run.Status; {
	case status.Stop != nil:
	case len(status.Candidates) == 0:
		p.enter(state)
	default:
		status.Stop = &v1alpha1.StopRecord{RequestedAt: *v1alpha1.NewInstant(time.Now()), Phase: state.Phase, Reason: state.Reason, Message: state.Message}
		p.enter(lifecycle.Newf(v1alpha1.PhaseTerminating, state.Reason, "%s Withdrawing the commit, unless it has landed.", state.Message))
		p.wakeIn(0)
	}
}

// stopped ends a run whose commit is known not to have landed.
func (p *pass) stopped() {
	stop := p.run.Status.Stop
	p.enter(lifecycle.State{Phase: stop.Phase, Reason: stop.Reason, Message: stop.Message})
}

func (p *pass) graceLeft() time.Duration {
	return time.Until(p.run.Status.Stop.RequestedAt.Add(p.Grace))
}

// fail ends the run or has it wait. It returns the error if the next attempt is left to the work queue's backoff.
func (a *attempt) fail(err error) error {
	status := &a.run.Status
	failure := a.diagnose(err)
	limit, limited := errors.AsType[*forge.RateLimitError](err)
	switch {
	case status.Stop != nil && a.graceLeft() <= 0:
		a.unconfirmed(err)
		return nil
	case status.Stop != nil:
		a.wakeIn(a.graceLeft())
	case errors.Is(err, vcs.ErrRaced):
		a.wakeIn(rand.N(500 * time.Millisecond)) //nolint:gosec // It only spreads the rivals.
		return nil
	// Credentials may be in the middle of a rotation, and without them nothing can be withdrawn either.
	case failure != nil && (a.informed || len(status.Candidates) == 0):
		a.end(lifecycle.Newf(v1alpha1.PhaseFailed, failure.Reason, "Nothing was committed: %s.", strings.TrimSuffix(failure.Message, ".")))
		return nil
	case limited:
		a.enter(lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonRateLimited, "The forge takes no requests until %s.", limit.RetryAt.UTC().Format(time.RFC3339)))
		a.wakeIn(max(time.Until(limit.RetryAt), time.Second))
		return nil
	default:
		a.enter(waiting(&status.RunStatus, err))
	}
	return err
}

func (a *attempt) unconfirmed(err error) {
	status := &a.run.Status
	phase, reason := v1alpha1.PhaseFailed, v1alpha1.ReasonOutcomeUnknown
	if stop := status.Stop.Phase; stop == v1alpha1.PhaseCancelled || stop == v1alpha1.PhaseTimedOut {
		phase, reason = stop, v1alpha1.ReasonTerminationUnconfirmed
	}
	status.Revision = ""
	a.enter(lifecycle.Newf(phase, reason, "The change may have landed, or may yet: look at the branch %s, and close any request of this run. Cause: %v. It was stopped because: %s",
		status.Branch, err, status.Stop.Message))
}
