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

// rejection returns why a child is given up, or nil while it is worth asking for.
func (c children) rejection(name string, undoes bool) error {
	refusal, refused := c.refused[name]
	patience := refusalPatience
	switch {
	case !refused:
		return nil
	case refusal.Rejected && undoes:
		patience = undoPatience
	case refusal.Rejected:
		return refusal.Err
	}
	if !c.timer.reached(refusal.Since.Add(patience)) {
		return nil
	}
	return refusal.Err
}

// queuedTooLong reports whether a step's run has been refused for longer than it may wait for its turn.
func (c children) queuedTooLong(step int, name string) bool {
	refusal, refused := c.refused[name]
	if !refused {
		return false
	}
	limit := c.SyncOf(step).QueueTimeout.Or(0)
	return limit > 0 && c.timer.reached(refusal.Since.Add(limit))
}

// delay says why a child has yet to be created, or is empty.
func (c children) delay(name string) string {
	refusal, refused := c.refused[name]
	if !refused || c.syncs[name] != nil || c.writeBacks[name] != nil {
		return ""
	}
	return fmt.Sprintf("Kubernetes does not accept the run %s, and the sequence will keep trying. Cause: %v", name, refusal.Err)
}
