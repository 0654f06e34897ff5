package sequence

import (
	"cmp"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// stepper advances one step.
type stepper struct {
	*advance
	index int
	spec  v1alpha1.Step
	step  *v1alpha1.StepStatus
}

func (a *advance) advanceStep(i int) {
	s := stepper{a, i, a.Steps[i], &a.status.Steps[i]}
	if s.step.Phase.Finished() {
		return
	}
	s.interrupt()
	if lapsed(s.step) && !s.returnToGate() && s.step.Phase == v1alpha1.StepRunning {
		return
	}
	if s.step.Phase == v1alpha1.StepPending {
		s.open()
	}
	if s.step.Phase == v1alpha1.StepRunning && s.writeBack() && s.sync() && s.soak() && s.verify() {
		s.succeed()
	}
	if s.step.Phase == v1alpha1.StepTerminating {
		s.windDown()
	}
}

func (s stepper) set(phase v1alpha1.StepPhase, reason v1alpha1.Reason, format string, args ...any) {
	s.step.Phase, s.step.Reason, s.step.Message = phase, reason, lifecycle.Newf("", "", format, args...).Message
	if phase.Finished() {
		s.step.FinishedAt, s.step.AwaitingApprovalSince = lifecycle.Stamp(s.now), nil
		for j := range s.step.Applications {
			if entry := &s.step.Applications[j]; entry.Phase == "" {
				entry.Phase = v1alpha1.StepSkipped
			}
		}
	}
}

// wait keeps the step running. It returns false, for the stages that report whether they are done.
func (s stepper) wait(reason v1alpha1.Reason, format string, args ...any) bool {
	s.set(v1alpha1.StepRunning, reason, format, args...)
	return false
}

// fail begins the step's end, and returns false too.
func (s stepper) fail(reason v1alpha1.Reason, format string, args ...any) bool {
	s.set(v1alpha1.StepTerminating, reason, format, args...)
	return false
}

// interrupt ends the step if the sequence stops or rolls back.
func (s stepper) interrupt() {
	var cause string
	switch {
	case s.status.Stop != nil:
		cause = s.status.Stop.Message
	case s.status.Rollback != "":
		cause = "Another step has failed, and the sequence rolls back."
	default:
		return
	}
	switch s.step.Phase {
	case v1alpha1.StepPending:
		if s.step.StartedAt != nil {
			s.fail(v1alpha1.ReasonSequenceStopped, "%s", cause) // It is back at its gate, and may have synced some.
		} else if !s.skipIfDependencyFailed() {
			s.set(v1alpha1.StepSkipped, v1alpha1.ReasonSequenceStopped, "%s", cause)
		}
	case v1alpha1.StepRunning:
		s.fail(v1alpha1.ReasonSequenceStopped, "%s", cause)
	default:
	}
}

func (s stepper) skipIfDependencyFailed() bool {
	for _, i := range s.dependencies(s.index) {
		dependency := &s.status.Steps[i]
		ending := dependency.Phase.Finished() || dependency.Phase == v1alpha1.StepTerminating
		if ending && dependency.Phase != v1alpha1.StepSucceeded && dependency.Reason != v1alpha1.ReasonSequenceStopped {
			s.set(v1alpha1.StepSkipped, v1alpha1.ReasonDependencyFailed, "Step %q did not succeed.", dependency.Name)
			return true
		}
	}
	return false
}

// open starts a pending step once its dependencies have succeeded and it is approved.
func (s stepper) open() {
	if s.skipIfDependencyFailed() {
		return
	}
	dependencies := s.dependencies(s.index)
	blocker := slices.IndexFunc(dependencies, func(i int) bool { return s.status.Steps[i].Phase != v1alpha1.StepSucceeded })
	carried := s.step.Reason == v1alpha1.ReasonAlreadySucceeded
	switch {
	case blocker >= 0 && carried:
	case blocker >= 0:
		s.set(v1alpha1.StepPending, v1alpha1.ReasonWaitingForDependencies, "Waiting for step %q.", s.Steps[dependencies[blocker]].Name)
	case len(s.step.Applications) == 0:
		s.set(v1alpha1.StepSucceeded, v1alpha1.ReasonNoApplications, "The selector matched no Application.")
	case carried:
		s.set(v1alpha1.StepSucceeded, v1alpha1.ReasonAlreadySucceeded, "It succeeded in sequence %q.", s.sequence.Spec.RetryOf)
	case s.sequence.Spec.Suspend:
		s.step.AwaitingApprovalSince = nil
		s.set(v1alpha1.StepPending, v1alpha1.ReasonSuspended, "The sequence is suspended.")
	case s.approved():
		s.step.Phase, s.step.StartedAt, s.step.AwaitingApprovalSince = v1alpha1.StepRunning, cmp.Or(s.step.StartedAt, lifecycle.Stamp(s.now)), nil
		s.step.ChangedApplication = ""
	}
}

func (s stepper) succeed() {
	if failed := s.failures(); len(failed) > 0 {
		s.set(v1alpha1.StepSucceeded, v1alpha1.ReasonFailuresTolerated, "%d of %d failed, which maxFailures allows. The first: %s",
			len(failed), len(s.step.Applications), s.cause(failed[0]))
		return
	}
	note := ""
	if s.spec.WriteBack != nil && s.DryRun() {
		note = " A dry run commits nothing, so that was without the changes of writeBack."
	}
	s.set(v1alpha1.StepSucceeded, v1alpha1.ReasonCompleted, "All its Applications succeeded.%s", note)
}

// windDown starts nothing more, and ends the step when its runs have ended and its checks are cleaned up.
func (s stepper) windDown() {
	if writing(s.step.WriteBack) {
		s.stopWriteBack(s.step.WriteBack, s.step.Reason)
	}
	busy := writing(s.step.WriteBack)
	for j := range s.step.Applications {
		entry := &s.step.Applications[j]
		if !inFlight(entry) {
			continue
		}
		if child := s.syncOf(entry); child == nil {
			entry.Phase, entry.Reason = v1alpha1.StepSkipped, ""
		} else if busy = true; s.status.Stop == nil {
			s.cancel(child, false)
		}
	}
	s.runChecks()
	if busy || len(s.step.Checks) > 0 {
		return
	}
	end := v1alpha1.StepFailed
	if s.step.Reason == v1alpha1.ReasonSequenceStopped {
		end = v1alpha1.StepCancelled
	}
	s.set(end, s.step.Reason, "%s", s.step.Message)
}
