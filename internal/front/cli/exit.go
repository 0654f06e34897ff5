package cli

import (
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// ExitCode is the program's result. The numbers are a public interface.
type ExitCode int

// The exit codes.
const (
	ExitSucceeded   ExitCode = 0
	ExitError       ExitCode = 1
	ExitFailed      ExitCode = 2
	ExitTimedOut    ExitCode = 3
	ExitCancelled   ExitCode = 4
	ExitUnknown     ExitCode = 5
	ExitInterrupted ExitCode = 130
)

// Error lets a command end with a code once it has said why.
func (c ExitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

func (c ExitCode) orNil() error {
	if c == ExitSucceeded {
		return nil
	}
	return c
}

// exitCodeOf returns 0 for the phase Succeeded and for nothing else.
func exitCodeOf(run runclient.Run) ExitCode {
	switch phase := run.Status().Phase; {
	case phase == v1alpha1.PhaseSucceeded:
		return ExitSucceeded
	case inDoubt(run):
		return ExitUnknown
	case phase == v1alpha1.PhaseFailed:
		return ExitFailed
	case phase == v1alpha1.PhaseTimedOut:
		return ExitTimedOut
	case phase == v1alpha1.PhaseCancelled:
		return ExitCancelled
	default:
		return ExitUnknown
	}
}

// inDoubt reports whether nobody knows what the run, or one of its children, has done or is still doing.
func inDoubt(run runclient.Run) bool {
	reasons := []v1alpha1.Reason{run.Status().Reason}
	if run.Sequence != nil {
		for _, step := range run.Sequence.Status.Steps {
			for _, entry := range step.Applications {
				reasons = append(reasons, entry.Reason)
			}
			for _, written := range view.WriteBacksOf(step) {
				reasons = append(reasons, written.Reason)
			}
		}
	}
	return slices.ContainsFunc(reasons, lifecycle.InDoubt)
}

// worst combines results. Unknown comes first, because it is the one after which a script must not simply try again.
func worst(codes ...ExitCode) ExitCode {
	for _, code := range []ExitCode{ExitUnknown, ExitFailed, ExitTimedOut, ExitCancelled} {
		if slices.Contains(codes, code) {
			return code
		}
	}
	return ExitSucceeded
}
