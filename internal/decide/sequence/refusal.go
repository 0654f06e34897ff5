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

// givenUp reports whether a child is no longer worth asking for.
func (c children) givenUp(name string, undoes bool) bool {
	switch {
	case !c.refused[name].Rejected:
		return c.refusedFor(name, refusalPatience)
	case undoes:
		return c.refusedFor(name, undoPatience)
	default:
		return true
	}
}

// queuedTooLong reports whether a step's run has been refused for longer than it may wait for its turn.
func (c children) queuedTooLong(step int, name string) bool {
	limit := c.SyncOf(step).QueueTimeout.Or(0)
	return limit > 0 && c.refusedFor(name, limit)
}

func (c children) refusedFor(name string, length time.Duration) bool {
	refusal, refused := c.refused[name]
	return refused && c.timer.reached(refusal.Since.Add(length))
}

// delay says why a child has yet to be created, or is empty.
func (c children) delay(name string) string {
	refusal, refused := c.refused[name]
	if !refused || c.syncs[name] != nil || c.writeBacks[name] != nil {
		return ""
	}
	return fmt.Sprintf("Kubernetes does not accept the run %s, and the sequence will keep trying. Cause: %v", name, refusal.Err)
}
