package cli

import "fmt"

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
