package yamledit

import "fmt"

// Error is a refusal to read or edit a file. It may name keys, but never quotes the file's values.
type Error struct {
	File string
	// Line counts from 1. It is 0 when the cause lies in no one line.
	Line  int
	Cause string
}

// Error gives "file:line: cause".
func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

func refuse(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}
}
