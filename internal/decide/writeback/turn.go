package writeback

import (
	"cmp"
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// overlap reports whether two write-backs share an Application. A dry run waits for none, and holds none up.
func overlap(a, b *Run) bool {
	if a.Spec.IsDryRun() || b.Spec.IsDryRun() {
		return false
	}
	names := b.Spec.Applications()
	return slices.ContainsFunc(a.Spec.Applications(), func(name string) bool { return slices.Contains(names, name) })
}

// Denial says what a run's requester lacks for its own Applications and its Secret, or is empty.
func Denial(run *Run, rights *access.Rights) string {
	user := run.Spec.RequestedBy
	return cmp.Or(rights.WriteDenial(user, run.Spec.Applications()), rights.SecretDenial(user, run.Spec.SecretName))
}

// Turn starts a run, or records why it cannot start now. It returns the runs that this one replaces. others are the
// namespace's unfinished write-backs.
func Turn(run *Run, others []*Run, rights *access.Rights, now time.Time) (replaced []*Run) {
	state, replaced := obstacle(run, others, rights, now)
	if state == nil {
		run.Status.StartedAt, state = lifecycle.Stamp(now), &committing
	}
	lifecycle.Enter(&run.Status.RunStatus, *state, 0, now)
	return replaced
}

func obstacle(run *Run, others []*Run, rights *access.Rights, now time.Time) (wait *lifecycle.State, replaced []*Run) {
	status := &run.Status
	status.Queue = cmp.Or(status.Queue, &v1alpha1.QueueStatus{Ticket: run.ResourceVersion})
	status.Queue.Behind, status.Admitted = "", rights.Admitted(run, &status.RunStatus)
	if state := cmp.Or(Cancellation(run), rights.Admit(run, &status.RunStatus, v1alpha1.PhasePending),
		rights.Unavailable(&status.RunStatus, v1alpha1.PhasePending)); state != nil {
		return state, nil
	}
	if run.Spec.Suspend {
		status.Queue.Since = nil
		return new(lifecycle.Newf(v1alpha1.PhasePending, v1alpha1.ReasonSuspended, "The run is suspended. Set spec.suspend to false to go on.")), nil
	}
	if denial := Denial(run, rights); denial != "" {
		return new(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonPermissionDenied, "Nothing was pushed: %s.", denial)), nil
	}
	status.Queue.Since = cmp.Or(status.Queue.Since, v1alpha1.NewInstant(now))

	ahead := slices.DeleteFunc(slices.Clone(others), func(other *Run) bool {
		holds := other.Status.StartedAt != nil || (!other.Spec.Suspend && queue.Compare(other, run) < 0)
		return other.UID == run.UID || !holds || !overlap(run, other)
	})
	if len(ahead) == 0 {
		return nil, nil
	}
	last := slices.MaxFunc(ahead, queue.Compare)
	if run.Spec.ConcurrencyPolicy == v1alpha1.ConcurrencyForbid {
		return new(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonConcurrencyForbidden,
			"The write-back %q has not finished, and spec.concurrencyPolicy is Forbid. Try again later, or use Queue.", last.Name)), nil
	}
	for _, other := range ahead {
		if run.Spec.ConcurrencyPolicy != v1alpha1.ConcurrencyReplace || other.Spec.Cancel || queue.Compare(other, run) > 0 {
			continue
		}
		if app := rights.Unwritable(run.Spec.RequestedBy, other.Spec.Applications()); app != "" {
			return new(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonPermissionDenied,
				"Replacing the write-back %q takes the verb writeback on its Application %q. Use Queue.", other.Name, app)), nil
		}
		replaced = append(replaced, other)
	}
	status.Queue.Behind = last.Name
	return new(lifecycle.Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonWaitingForTurn, "Waiting for the write-back %q.", last.Name)), replaced
}

// Cancellation returns how a run must end because it was cancelled, replaced or deleted, or nil.
func Cancellation(run *Run) *lifecycle.State {
	if by := run.Annotations[v1alpha1.ReplacedByAnnotation]; by != "" && run.Spec.Cancel {
		return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonReplaced, "The run was replaced by %q.", by))
	}
	return lifecycle.Cancellation(run, &run.Spec.RunSpec)
}

// Deadline is when the time of a run that has started is up.
func Deadline(run *Run) time.Time {
	limit := 10 * time.Minute
	if run.Spec.PullRequest != nil {
		limit = 7 * 24 * time.Hour
	}
	// startedAt is rounded down.
	return run.Status.StartedAt.Add(run.Spec.Timeout.Or(limit) + time.Second)
}
