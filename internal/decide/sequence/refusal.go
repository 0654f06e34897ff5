package sequence

import (
	"fmt"
	"time"
)

// undoPatience is how long a rollback asks again for a run that was rejected. To give up leaves a bad release in place, so
// it is worth the wait even if the answer sounds final.
const undoPatience = 5 * time.Minute

// refusalPatience is how long any child is asked for. A quota that the sequence's own runs have filled never passes.
const refusalPatience = time.Hour

// Refusal is the API server's answer to the attempts to create a child, none of which has succeeded.
type Refusal struct {
	Err error
	// Rejected is false if the cause can pass by itself.
	Rejected bool
	// Since is the time of the first attempt.
	Since time.Time
}

// rejection returns why a child is given up, or nil while it is worth asking for.
func (a *advance) rejection(name string, undoes bool) error {
	refusal, refused := a.Refused[name]
	patience := refusalPatience
	switch {
	case !refused:
		return nil
	case refusal.Rejected && undoes:
		patience = undoPatience
	case refusal.Rejected:
		return refusal.Err
	}
	if !a.reached(refusal.Since.Add(patience)) {
		return nil
	}
	return refusal.Err
}

// queuedTooLong reports whether a step's run has been refused for longer than it may wait for its turn.
func (a *advance) queuedTooLong(step int, name string) bool {
	refusal, refused := a.Refused[name]
	if !refused {
		return false
	}
	limit := a.SyncOf(step).QueueTimeout.Or(0)
	return limit > 0 && a.reached(refusal.Since.Add(limit))
}

// delay says why a child has yet to be created, or is empty.
func (a *advance) delay(name string) string {
	refusal, refused := a.Refused[name]
	if !refused || a.Children[name] != nil || a.WriteBacks[name] != nil {
		return ""
	}
	return fmt.Sprintf("Kubernetes does not accept the run %s, and the sequence will keep trying. Cause: %v", name, refusal.Err)
}
