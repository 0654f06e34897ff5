package sequence

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// A release must not go on if it would replace something newer, or if it has been withdrawn where it had passed. The
// records of its Applications tell both.

// Objection is what an Application's record holds against a sequence, and how the sequence ends for it.
type Objection struct {
	Application string
	lifecycle.State
}

// Objections returns why a sequence must sync nothing more. recordOf is asked only about the Applications that matter,
// and returns the zero record for one that it does not know.
func Objections(sequence *Sequence, recordOf func(app string) deployed.Record) (objections []Objection) {
	definition, status := DefinitionOf(sequence), &sequence.Status
	if decidedAt(status) == nil || status.Stop != nil || status.Rollback != "" || definition.DryRun() {
		return nil
	}
	var ahead []int
	for i, entry := range entries(status) {
		if yetToSync(&status.Steps[i], entry) && !slices.Contains(ahead, i) {
			ahead = append(ahead, i)
		}
	}
	for i := range status.Steps {
		step := &status.Steps[i]
		passed := step.Phase == v1alpha1.StepSucceeded && slices.ContainsFunc(ahead, func(later int) bool { return definition.follows(later, i) })
		for j := range step.Applications {
			var end *lifecycle.State
			switch entry := &step.Applications[j]; {
			case yetToSync(step, entry):
				end = superseded(sequence, entry, recordOf(entry.Name))
			case passed && entry.Phase == v1alpha1.StepSucceeded:
				end = discredited(sequence, step, entry, recordOf(entry.Name))
			}
			if end != nil {
				objections = append(objections, Objection{step.Applications[j].Name, *end})
			}
		}
	}
	return objections
}

// decidedAt returns when a sequence chose its revisions, or nil if it has yet to.
func decidedAt(status *v1alpha1.ApplicationSyncSequenceStatus) *v1alpha1.Instant {
	if status.DecidedAt == nil && status.Digest != "" && status.StartedAt != nil {
		// A sequence that was stored without the field pinned as it started, at some time within that second.
		return v1alpha1.NewInstant(status.StartedAt.Add(time.Second))
	}
	return status.DecidedAt
}

// createdBy returns a time by which a sequence had been created. The creation time itself is rounded down.
func createdBy(sequence *Sequence) time.Time { return sequence.CreationTimestamp.Add(time.Second) }

// fixedBySpec reports whether an Application is to get revisions that do not depend on when the sequence starts: all of
// them, or one in place of its own target.
func fixedBySpec(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult) bool {
	fixed := 0
	for _, n := range entry.Pins {
		if argocd.IsFixed(status.Pins[n].Name) {
			fixed++
		}
	}
	return fixed == len(entry.Pins) || (fixed > 0 && entry.Override)
}

// superseded returns how a sequence ends whose sync of an Application would replace a newer deployment, or nil.
func superseded(sequence *Sequence, entry *v1alpha1.ApplicationResult, record deployed.Record) *lifecycle.State {
	if deployed.Latest(record) == nil {
		return nil
	}
	status := &sequence.Status
	// A sync of the sequence's own pin or commit is harmless, unless that is how somebody has rolled the release back.
	release := deploymentOf(status, entry, record)
	undone := release != nil && release.RolledBack
	others := deployed.InPlace(record, func(d *v1alpha1.Deployment) bool {
		// Auto-sync can deploy a commit of the sequence's before its write-back has told which that is.
		return !undone && (isOwn(sequence, entry, d) || (d.User == deployed.AutoSync && anyWriting(status)))
	})
	revisions := revisionsOf(status, entry)
	newer := deployed.Superseding(others, revisions, decidedAt(status).Time)
	if newer == nil {
		// The release was chosen when the spec was written, however long the sequence has waited to start. But those that
		// it has waited for were created before it, and auto-sync and policies only follow the branch that it has pinned since.
		follows := !fixedBySpec(status, entry)
		others = deployed.InPlace(others, func(d *v1alpha1.Deployment) bool {
			return d.Sequence != "" || (follows && (d.User == deployed.AutoSync || d.Policy != ""))
		})
		newer = deployed.Superseding(others, revisions, createdBy(sequence))
	}
	if newer == nil {
		return nil
	}
	return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonSuperseded,
		"Application %q was synced to %s after this release was chosen, and the sequence would undo that. "+
			"Start a new sequence, or deploy this release anyway with `kubectl syncjob retry %s --allow-older`.",
		entry.Name, deployed.Describe(newer), sequence.Name))
}

// isOwn reports whether a deployment holds nothing but the sequence's pins and commits, whoever has synced it.
func isOwn(sequence *Sequence, entry *v1alpha1.ApplicationResult, d *v1alpha1.Deployment) bool {
	status := &sequence.Status
	if isPinned(status, entry, d.Revisions) || (d.Sequence == sequence.Name && d.Run == SyncName(sequence, entry)) {
		return true
	}
	return slices.EqualFunc(pinsOf(status, entry), d.Revisions, func(pinned, revision string) bool {
		return revision == pinned || slices.Contains(status.Commits, v1alpha1.CommitSHA(revision))
	})
}

// childDecidedAt returns spec.promotion.decidedAt for a run. The sync controller knows neither the sequence's commits nor
// its earlier runs, so the time is moved past what those have deployed.
func childDecidedAt(sequence *Sequence, entry *v1alpha1.ApplicationResult, record deployed.Record) *v1alpha1.Instant {
	at := *decidedAt(&sequence.Status)
	for _, d := range deployed.Timeline(deployed.InPlace(record, func(d *v1alpha1.Deployment) bool { return !isOwn(sequence, entry, d) })) {
		if d.DecidedAt.After(at.Time) {
			at = d.DecidedAt
		}
	}
	return &at
}

// discredited returns how a sequence ends whose release has been rolled back on an Application that it had passed, or
// has failed a gate there since, or nil. A newer release in its place says nothing against it.
func discredited(sequence *Sequence, step *v1alpha1.StepStatus, entry *v1alpha1.ApplicationResult, record deployed.Record) *lifecycle.State {
	switch d := deploymentOf(&sequence.Status, entry, record); {
	case d == nil:
		return nil
	case d.RolledBack:
		return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonRolledBack,
			"This release passed step %q, but Application %q has been rolled back since, and now has %s. The later steps are not synced.",
			step.Name, entry.Name, deployed.Describe(deployed.Latest(record))))
	case failedSince(d, sequence, step):
		return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonGateFailed,
			"This release passed step %q, but has since failed on Application %q as %s, in sequence %q. The later steps are not synced.",
			step.Name, entry.Name, d.Gate.Failure, d.Gate.Sequence))
	default:
		return nil
	}
}

// deploymentOf returns the latest deployment of a sequence's release on an Application, or nil.
func deploymentOf(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, record deployed.Record) *v1alpha1.Deployment {
	return deployed.Newest(record, func(d *v1alpha1.Deployment) bool {
		return d.Incomplete != v1alpha1.IncompleteFailed && isPinned(status, entry, d.Revisions)
	})
}

// failedSince reports whether a soak or a check has judged against a deployment after a step had passed it.
func failedSince(d *v1alpha1.Deployment, sequence *Sequence, step *v1alpha1.StepStatus) bool {
	passedAt := step.FinishedAt
	if step.Reason == v1alpha1.ReasonAlreadySucceeded {
		passedAt = &sequence.CreationTimestamp // Only the preflight has looked at it.
	}
	return d != nil && d.Gate != nil && d.Gate.Failure != "" && passedAt.Before(&d.Gate.At)
}
