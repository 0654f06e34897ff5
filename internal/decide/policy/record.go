package policy

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// The Application's record says what is deployed. The policy's status has a copy of its last syncs, for people to read.

// recordOf returns an Application's record. One that was rebuilt lacks the syncs whose runs were deleted before, so
// the status's copy fills those in. They count as the policy's own, since it has judged them already.
func recordOf(app *argocd.Application, runs []*v1alpha1.ApplicationSync, entry *v1alpha1.PolicyApplication, policy string) deployed.Record {
	record := app.Deployed
	var last v1alpha1.SyncRecord
	if record.Current != nil {
		last = deployed.LastSync(record.Current)
	}
	var lacking []v1alpha1.Deployment
	if partial := entry.Partial; partial != nil && partial.StartedAt.After(last.StartedAt.Time) &&
		!slices.ContainsFunc(record.Incomplete, func(d v1alpha1.Deployment) bool {
			return !d.StartedAt.After(partial.StartedAt.Time) && !partial.StartedAt.After(deployed.LastSync(&d).StartedAt.Time)
		}) {
		sync := v1alpha1.Deployment{SyncRecord: v1alpha1.SyncRecord{StartedAt: partial.StartedAt, Policy: policy}, Incomplete: v1alpha1.IncompletePartial}
		if partial.Failed {
			sync.Incomplete = v1alpha1.IncompleteFailed
		}
		lacking = append(lacking, sync)
	}
	if at := entry.LastSyncedAt; at != nil && (at.After(last.StartedAt.Time) || (at.Equal(&last.StartedAt) && record.Current.SourceDigest == "")) {
		lacking = append(lacking, v1alpha1.Deployment{
			Version:    v1alpha1.Version{Revisions: entry.LastSyncedRevisions, SourceDigest: app.Digests().Translate(string(entry.LastSyncedSource))},
			SyncRecord: v1alpha1.SyncRecord{StartedAt: *at, Run: entry.LastSyncedRun, Policy: policy},
		})
	}
	if len(lacking) == 0 {
		return record
	}
	record.Previous = slices.Concat(lacking, record.Previous)
	return deployed.Update(record, app, runs)
}

// withoutEquivalents leaves out the selective syncs that had the deployed manifests at other revisions. A prune that takes
// the newest commit is one, and has left the Application between no versions.
func withoutEquivalents(record deployed.Record, app *argocd.Application) deployed.Record {
	record.Incomplete = slices.DeleteFunc(slices.Clone(record.Incomplete), func(d v1alpha1.Deployment) bool {
		return d.Incomplete == v1alpha1.IncompletePartial && record.Current != nil && d.SourceDigest != "" && d.SourceDigest == record.Current.SourceDigest &&
			content.Compare(app.ContentOf(d.Version), app.ContentOf(record.Current.Version)) == content.Same
	})
	return record
}

// copyRecord brings the status's copy up to date, and reports whether the last full sync is new to it.
func copyRecord(entry *v1alpha1.PolicyApplication, record deployed.Record) (fresh bool) {
	if current := record.Current; current != nil {
		last := deployed.LastSync(current)
		fresh = !slices.Equal(current.Revisions, entry.LastSyncedRevisions)
		if !last.StartedAt.IsZero() && !last.StartedAt.Equal(entry.LastSyncedAt) {
			entry.LastSyncedAt, fresh = &last.StartedAt, true
		}
		// The run may have been deleted before the record was rebuilt.
		if fresh || last.Run != "" {
			entry.LastSyncedRun = last.Run
		}
		entry.LastSyncedRevisions, entry.LastSyncedSource = current.Revisions, v1alpha1.Digest(current.SourceDigest)
	}
	// The record keeps only the latest incomplete syncs, and a failure counts until a full sync succeeds.
	failed := (!fresh && entry.Partial != nil && entry.Partial.Failed) ||
		slices.ContainsFunc(record.Incomplete, func(d v1alpha1.Deployment) bool { return d.Incomplete == v1alpha1.IncompleteFailed })
	if entry.Partial = nil; len(record.Incomplete) > 0 {
		entry.Partial = &v1alpha1.PartialSync{StartedAt: deployed.LastSync(&record.Incomplete[0]).StartedAt, Failed: failed}
	}
	return fresh
}

func destinationDigest(app *argocd.Application) v1alpha1.Digest {
	return digest(*deployed.DestinationOf(app))
}

// noteMove records whether the Application points elsewhere than its last full sync went. It starts from the record, and
// then goes by what the policy sees: a record that is rebuilt, or is told of a sync after a move, takes the new destination.
func noteMove(entry *v1alpha1.PolicyApplication, current *v1alpha1.Deployment, destination v1alpha1.Digest, now time.Time) {
	if entry.Destination == "" && current != nil && current.Destination != nil {
		entry.Destination = digest(*current.Destination)
	}
	if entry.Destination == "" || entry.Destination == destination || current == nil {
		entry.Destination, entry.MovedAt = destination, nil
		return
	}
	switch began := deployed.LastSync(current).StartedAt; {
	case entry.MovedAt == nil:
		// A sync that began in this second, and has ended, went to the old destination.
		entry.MovedAt = lifecycle.Stamp(latest(now, began.Add(time.Second)))
	case !began.Before(entry.MovedAt):
		entry.Destination, entry.MovedAt = destination, nil
	}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// targetOf returns the version that Argo CD compares the Application with, wherever that is deployed to.
func targetOf(app *argocd.Application) v1alpha1.Version {
	return v1alpha1.Version{Revisions: app.Compared.Revisions, SourceDigest: app.Compared.SourceDigest}
}
