package sequence

import (
	"cmp"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// ShownRevisions returns those that a diff of an Application ends at: the best that the sequence knows so far.
func ShownRevisions(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult) []string {
	revisions := ReviewedRevisions(status, entry)
	for k, pin := range entry.Pins {
		if revisions[k] = cmp.Or(revisions[k], status.Pins[pin].Name); entry.Written != nil && entry.Written.Pin == pin {
			revisions[k] = cmp.Or(string(entry.Written.Revision), revisions[k])
		}
	}
	return revisions
}
