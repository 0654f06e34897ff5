package syncrun

import (
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// storeDelay is how long a state that is usually over in milliseconds may go unwritten.
const storeDelay = time.Second

// StoreBy returns until when the status that Advance has made of the stored one may wait to be written with the next.
// It is zero if it must be written now.
//
// Two waits qualify: for the pickup, and for the proof of health. A controller that dies in one is where it would be had
// it died just before: the intent is stored, and so is what identifies an operation that was seen picked up.
func StoreBy(storedRun, nextRun *v1alpha1.ApplicationSync) time.Time {
	stored, next := &storedRun.Status, &nextRun.Status
	before, record := stored.Operation, next.Operation
	switch {
	case before == nil, record == nil, record.Recovered, next.Engine != nil, next.Stop != nil:
	case stored.Reason == v1alpha1.ReasonStarting && next.Reason == v1alpha1.ReasonSyncing:
		// Unless the request has cleared a state and has a unique initiator, only the status shows that it landed.
		if before.Before.OperationDigest != "" && before.Initiator != "" && record.StartedAt == nil && next.ShortRevision == "" {
			return record.RequestedAt.Add(storeDelay)
		}
	case stored.Reason == v1alpha1.ReasonSyncing && next.Reason == v1alpha1.ReasonWaitingForHealth:
		if before.StartedAt != nil && next.Health == nil {
			return record.ResultSeenAt.Add(storeDelay)
		}
	}
	return time.Time{}
}
