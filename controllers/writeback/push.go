package writeback

import (
	"context"
	"errors"
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// sendTimeout bounds a push or a merge.
const sendTimeout = 2 * time.Minute

// push puts the change directly on the branch.
func (a *attempt) push(ctx context.Context) error {
	status := &a.run.Status
	if err := a.trace(ctx); err != nil || a.finished() {
		return err
	}
	a.informed = true
	if status.Stop != nil {
		// The server may still be at work on a push that got no answer.
		if len(status.Candidates) > 0 && a.graceLeft() > 0 {
			a.wakeIn(min(a.graceLeft(), 5*time.Second))
		} else {
			a.stopped()
		}
		return nil
	}
	planned, err := a.plan(ctx)
	if err != nil {
		return err
	}
	if len(planned.changes) == 0 {
		a.enter(a.unchanged())
		return nil
	}
	commit, err := a.commit(ctx, planned)
	if err != nil {
		return err
	}
	if err := a.send(commit, func(ctx context.Context) error { return a.repo.Push(ctx, commit, status.Branch) }); err != nil {
		return err
	}
	a.pushed(commit)
	return nil
}

// trace ends the run if one of its commits is on the branch, and forgets those that the branch has moved past.
func (a *attempt) trace(ctx context.Context) error {
	status := &a.run.Status
	if a.refs.Branches[status.Branch] == "" {
		return nil
	}
	for _, candidate := range slices.Clone(status.Candidates) {
		commit := string(candidate)
		parent, err := a.repo.Parent(ctx, commit)
		if errors.Is(err, vcs.ErrNoCommit) {
			continue // An earlier process made it, and it is not on the branch.
		}
		if err != nil {
			return err
		}
		if held, err := a.repo.Contains(ctx, a.tip, commit); held || err != nil {
			if held {
				a.pushed(commit)
			}
			return err
		}
		if parent != a.tip {
			a.withdraw(commit)
		}
	}
	return nil
}

// send stores a commit's name, and then pushes it. The write fails if the run has been cancelled meanwhile.
func (a *attempt) send(commit string, push func(context.Context) error) error {
	status := &a.run.Status
	a.withdraw(commit) // Two attempts in one second can make the same.
	status.Candidates = append(status.Candidates[max(len(status.Candidates)+1-v1alpha1.MaxCandidates, 0):], v1alpha1.CommitSHA(commit))
	if err := a.store(a.steady); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(a.steady, sendTimeout)
	defer cancel()
	err := push(ctx)
	if err != nil && a.diagnose(err) != nil {
		a.withdraw(commit)
	}
	return err
}

func (a *attempt) withdraw(commit string) {
	a.run.Status.Candidates = slices.DeleteFunc(a.run.Status.Candidates, func(c v1alpha1.CommitSHA) bool { return string(c) == commit })
}

func (a *attempt) pushed(commit string) {
	status := &a.run.Status
	a.landed(commit)
	status.Revision = status.Commit
	a.enter(lifecycle.Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonCommitted, "Pushed %s to %s%s.", status.ShortCommit, status.Branch, a.tooLate()))
}

func (a *attempt) tooLate() string {
	if stop := a.run.Status.Stop; stop != nil && (stop.Phase == v1alpha1.PhaseCancelled || stop.Phase == v1alpha1.PhaseTimedOut) {
		return ", before the run could be stopped"
	}
	return ""
}
