package sequence

import (
	"cmp"
	"fmt"
	"iter"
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

// Objections returns why a sequence must sync nothing more, as far as records tell without a rendering. recordOf is asked
// only about the Applications that matter, and returns the zero record for one that it does not know.
func Objections(sequence *Sequence, recordOf func(app string) deployed.Record) []Objection {
	objections, _ := weigh(sequence, func(name string) *argocd.Application { return &argocd.Application{Deployed: recordOf(name)} })
	return objections
}

// weigh returns the objections, and says why there may be more, if there may. appOf returns nil for one that is not known.
func weigh(sequence *Sequence, appOf func(name string) *argocd.Application) (objections []Objection, doubt string) {
	for step, entry := range concerned(sequence) {
		app := appOf(entry.Name)
		if app == nil {
			continue
		}
		var end *lifecycle.State
		if step.Phase == v1alpha1.StepSucceeded {
			why, rendering := doubtOn(&sequence.Status, entry, app)
			if doubt = cmp.Or(doubt, why); !rendering {
				end = discredited(sequence, step, entry, app.Deployed)
			}
		} else if newer, pending := superseding(sequence, entry, app); newer != nil {
			end = new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonSuperseded,
				"Application %q was synced to %s after this release was chosen, and the sequence would undo that. "+
					"Start a new sequence, or deploy this release anyway with `kubectl syncjob retry %s --allow-older`.",
				entry.Name, deployed.Describe(newer), sequence.Name))
		} else if pending {
			doubt = cmp.Or(doubt, fmt.Sprintf("Application %q has been synced since this release was chosen. Its manifests are being compared.", entry.Name))
		}
		if end != nil {
			objections = append(objections, Objection{entry.Name, *end})
		}
	}
	return objections, doubt
}

// concerned yields the Applications whose records can object: those that are yet to be synced, and those that the release
// has passed on its way to them.
func concerned(sequence *Sequence) iter.Seq2[*v1alpha1.StepStatus, *v1alpha1.ApplicationResult] {
	return func(yield func(*v1alpha1.StepStatus, *v1alpha1.ApplicationResult) bool) {
		definition, status := DefinitionOf(sequence), &sequence.Status
		if decidedAt(status) == nil || status.Stop != nil || status.Rollback != "" || definition.DryRun() {
			return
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
				entry := &step.Applications[j]
				if (yetToSync(step, entry) || (passed && entry.Phase == v1alpha1.StepSucceeded)) && !yield(step, entry) {
					return
				}
			}
		}
	}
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

// superseding returns the newer deployment that a sequence's sync of an Application would undo, or nil. pending is true
// while that depends on a rendering.
func superseding(sequence *Sequence, entry *v1alpha1.ApplicationResult, app *argocd.Application) (_ *v1alpha1.Deployment, pending bool) {
	if deployed.Latest(app.Deployed) == nil {
		return nil, false
	}
	status := &sequence.Status
	// A sync of the sequence's own pin or commit is harmless, unless that is how somebody has rolled the release back.
	own := deploymentOf(status, entry, app.Deployed)
	undone := own != nil && own.RolledBack
	harmless := func(d *v1alpha1.Deployment) bool {
		// Without a renderer, as in the plugin, only the digest that approvers are shown tells the release's content.
		alike := app.Renderer == nil && entry.Written == nil && entry.ContentDigest != "" && d.ContentDigest == entry.ContentDigest
		// Auto-sync can deploy a commit of the sequence's before its write-back has told which that is.
		return !undone && (alike || isOwn(sequence, entry, d) || (d.User == deployed.AutoSync && anyWriting(status)))
	}
	release := deployed.Release{Revisions: revisionsOf(status, entry), DecidedAt: decidedAt(status).Time, Own: harmless}
	newer, pending := release.SupersededBy(app)
	if newer != nil {
		return newer, false
	}
	// The release was chosen when the spec was written, however long the sequence has waited to start. But those that
	// it has waited for were created before it, and auto-sync and policies only follow the branch that it has pinned since.
	follows := !fixedBySpec(status, entry)
	release.DecidedAt, release.Own = createdBy(sequence), func(d *v1alpha1.Deployment) bool {
		return harmless(d) || d.Sequence != "" || (follows && (d.User == deployed.AutoSync || d.Policy != ""))
	}
	newer, stillPending := release.SupersededBy(app)
	return newer, pending || stillPending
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
	d := deploymentOf(&sequence.Status, entry, record)
	if d != nil && d.RolledBack {
		return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonRolledBack,
			"This release passed step %q, but Application %q has been rolled back since, and now has %s. The later steps are not synced.",
			step.Name, entry.Name, deployed.Describe(deployed.Latest(record))))
	}
	if verdict := failedSince(record, d, sequence, step); verdict != nil {
		return new(lifecycle.Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonGateFailed,
			"This release passed step %q, but has since failed on Application %q as %s, in sequence %q. The later steps are not synced.",
			step.Name, entry.Name, verdict.Failure, verdict.Sequence))
	}
	return nil
}

// ownDeployment returns the latest deployment of the revisions that a sequence leaves on an Application, or nil.
func ownDeployment(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, record deployed.Record) *v1alpha1.Deployment {
	return deployed.Newest(record, func(d *v1alpha1.Deployment) bool {
		return d.Incomplete != v1alpha1.IncompleteFailed && isRelease(status, entry, d.Revisions)
	})
}

// deploymentOf returns the latest deployment of a sequence's release on an Application, under whichever commit, or nil.
func deploymentOf(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, record deployed.Record) *v1alpha1.Deployment {
	own := ownDeployment(status, entry, record)
	if own == nil || own.ContentDigest == "" {
		return own
	}
	return deployed.Newest(record, func(d *v1alpha1.Deployment) bool {
		return d == own || (d.Incomplete == "" && d.ContentDigest == own.ContentDigest)
	})
}

// failedSince returns the verdict of a soak or a check that has judged against a deployment's content after a step had
// passed it, or nil.
func failedSince(record deployed.Record, d *v1alpha1.Deployment, sequence *Sequence, step *v1alpha1.StepStatus) *v1alpha1.GateVerdict {
	if d == nil {
		return nil
	}
	passedAt := step.FinishedAt
	if step.Reason == v1alpha1.ReasonAlreadySucceeded {
		passedAt = &sequence.CreationTimestamp // Only the preflight has looked at it.
	}
	if verdict := deployed.Verdict(record, d.Version); verdict != nil && verdict.Failure != "" && passedAt.Before(&verdict.At) {
		return verdict
	}
	return nil
}
