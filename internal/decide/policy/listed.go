package policy

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Argo CD says only that a resource differs, not in which field or on whose side. So the policy remembers, of each that
// spec.capture lists, whether it was the cluster that changed. A change made in Git is deployed, never captured away.

// checkLasts is how long a write-back that has found nothing to commit vouches for a resource.
const checkLasts = 30 * time.Second

// captureStatus is what a policy remembers of one Application's captures.
type captureStatus struct{ *v1alpha1.CaptureStatus }

func (c captureStatus) fighting() bool { return c.Commits >= fightCommits }

// committing reports whether the branch may have a commit of the policy's that Argo CD's comparison lacks.
func (c captureStatus) committing() bool { return open(&c.Attempts) || c.UnseenSince != nil }

// uncaptured reports whether a change in the cluster is still owed a commit.
func (c captureStatus) uncaptured() bool { return len(c.listedIn(v1alpha1.CaptureChanged)) > 0 }

// unsynced reports whether a capture's commit has yet to become the deployed revision.
func (c captureStatus) unsynced() bool { return len(c.Revisions) > 0 }

// diverge records that Git may hold a capture that cannot be deployed without somebody else's commits.
func (c captureStatus) diverge() { c.Diverged, c.Revisions = true, nil }

// stateOf is empty for a resource of which nothing is known.
func (c captureStatus) stateOf(listed v1alpha1.ResourceRef) v1alpha1.CaptureState {
	for _, resource := range c.Resources {
		if resource.ResourceRef == listed {
			return resource.State
		}
	}
	return ""
}

func (c captureStatus) listedIn(state v1alpha1.CaptureState) (refs []v1alpha1.ResourceRef) {
	for _, resource := range c.Resources {
		if resource.State == state {
			refs = append(refs, resource.ResourceRef)
		}
	}
	return refs
}

// mark gives resources another state. An empty one forgets them.
func (c captureStatus) mark(listed []v1alpha1.ResourceRef, state v1alpha1.CaptureState) {
	resources := c.Resources
	for i := range resources {
		if slices.Contains(listed, resources[i].ResourceRef) {
			resources[i].State = state
		}
	}
	c.Resources = slices.DeleteFunc(resources, func(r v1alpha1.CapturedResource) bool { return r.State == "" })
}

// renew gives a capture another chance with a new revision, or lets that undo what nobody wants captured.
func (c captureStatus) renew() {
	if c.Held == v1alpha1.ReasonCancelled || c.fighting() {
		c.mark(c.listedIn(v1alpha1.CaptureChanged), "")
	}
	c.Failures, c.Held = 0, ""
}

// expireChecks is for just before a sync. A listed field can change unseen while the resource differs in another.
func (c captureStatus) expireChecks(now time.Time) {
	if run := c.Run; run != nil && run.FinishedAt != nil && now.Sub(run.FinishedAt.Time) > checkLasts {
		c.mark(c.listedIn(v1alpha1.CaptureChecked), v1alpha1.CaptureChanged)
	}
}

// mayOverwrite reports whether a full sync would undo no change that the policy knows it has to capture.
func (c captureStatus) mayOverwrite(now time.Time) bool {
	c.expireChecks(now)
	return !c.committing() && !c.uncaptured()
}

// unchecked reports whether a resource that differs may do so in a listed field.
func (c captureStatus) unchecked(spec *v1alpha1.CapturePolicy, resource v1alpha1.ResourceRef) bool {
	trusted := !c.Diverged && c.Run != nil && c.Run.Phase.Finished()
	return spec != nil && slices.ContainsFunc(spec.Resources, func(entry v1alpha1.Capture) bool {
		return syncplan.Selects(entry.Resource, resource) && (!trusted || c.stateOf(entry.Resource) != v1alpha1.CaptureChecked)
	})
}

// justSynced reports whether Argo CD's comparison may be from before a sync. The record has no heals, so it cannot say.
func justSynced(app *argocd.Application, timer *timer) bool {
	var ended time.Time
	if app.State != nil {
		ended = app.State.FinishedAt
	}
	// Argo CD knows nothing of the engine's syncs.
	if run := app.LastRun; run != nil && run.Status.Engine != nil && run.Status.Operation.ResultSeenAt != nil {
		ended = latest(ended, run.Status.Operation.ResultSeenAt.Time)
	}
	return app.Busy() || !timer.reached(ended.Add(driftSettle))
}

// differsByDrift reports whether whatever differs from the target was changed in the cluster.
func differsByDrift(a *application) bool {
	if a.capture.unsynced() {
		return a.reappliable() && slices.Equal(a.capture.Revisions, a.app.Compared.Revisions)
	}
	return a.atTarget() || a.comparable()
}

// noteListed brings the states of the listed resources up to date.
func noteListed(a *application, spec *v1alpha1.CapturePolicy, timer *timer) {
	capture := a.capture
	if spec == nil || capture.UnseenSince != nil {
		return
	}
	stale, target := justSynced(a.app, timer), a.targetDigest()
	if a.adopted {
		target = a.entry.Target
	}
	var resources []v1alpha1.CapturedResource
	for _, listed := range resourcesOf(spec.Resources) {
		was := capture.stateOf(listed)
		state := nextState(a, listed, was, stale, target == capture.Target)
		if state == v1alpha1.CaptureChanged && was != state {
			noteChange(a, timer.now)
		}
		if state != "" {
			resources = append(resources, v1alpha1.CapturedResource{ResourceRef: listed, State: state})
		}
	}
	if capture.Resources, capture.Target = resources, target; !capture.uncaptured() {
		capture.Failures, capture.Held = 0, ""
	}
	if capture.CommittedAt != nil && (!capture.fighting() || !capture.uncaptured()) && timer.reached(capture.CommittedAt.Add(fightWindow)) {
		capture.Commits, capture.CommittedAt = 0, nil
	}
}

func nextState(a *application, listed v1alpha1.ResourceRef, was v1alpha1.CaptureState, stale, sameTarget bool) v1alpha1.CaptureState {
	selected := func(r argocd.Resource) bool { return !r.Extraneous && syncplan.Selects(listed, r.ResourceRef) }
	differs := slices.ContainsFunc(a.app.Resources, func(r argocd.Resource) bool { return selected(r) && r.OutOfSync })
	switch {
	case !slices.ContainsFunc(a.app.Resources, selected):
		return ""
	case was == v1alpha1.CaptureChanged && (differs || stale):
		return was
	case stale:
		return ""
	case !differs:
		return v1alpha1.CaptureMatching
	case was == v1alpha1.CaptureChecked && sameTarget:
		return was
	case was == v1alpha1.CaptureMatching && sameTarget, differsByDrift(a):
		return v1alpha1.CaptureChanged
	default:
		return ""
	}
}

// noteChange supersedes the runs that wait, since they would undo it.
func noteChange(a *application, now time.Time) {
	for _, attempts := range a.syncAttempts() {
		if run := a.runOf(attempts); open(attempts) && attempts.Run.Trigger != v1alpha1.TriggerPrune && run != nil && run.Status.Operation == nil {
			attempts.Run.Outdated = true
		}
	}
	if a.capture.fighting() {
		a.capture.CommittedAt = lifecycle.Stamp(now)
	}
}
