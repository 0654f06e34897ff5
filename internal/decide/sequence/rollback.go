package sequence

import (
	"cmp"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/health"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// againstTheRevision are the failures of a step that lead to a rollback. An unknown outcome, a missing approval and
// somebody's intervention are not among them.
var againstTheRevision = []v1alpha1.Reason{
	v1alpha1.ReasonApplicationFailed, v1alpha1.ReasonDegraded, v1alpha1.ReasonSoakTimeout, v1alpha1.ReasonCheckFailed, v1alpha1.ReasonCheckTimeout,
}

// GateFailed reports whether a step's soak or checks have judged against what its syncs deployed, successfully or not.
func GateFailed(step *v1alpha1.StepStatus) bool {
	return step.Reason != v1alpha1.ReasonApplicationFailed && slices.Contains(againstTheRevision, step.Reason)
}

func (a *advance) wantsRollback() bool {
	return a.OnFailure == v1alpha1.OnFailureRollback && !a.DryRun() &&
		slices.ContainsFunc(a.status.Steps, func(step v1alpha1.StepStatus) bool { return slices.Contains(againstTheRevision, step.Reason) })
}

// rollBack undoes the steps one at a time, last first. It returns nil when the rollback is over.
func (a *advance) rollBack(ordered []int) *lifecycle.State {
	for _, i := range slices.Backward(ordered) {
		if active := a.rollBackStep(i); active != nil {
			a.status.CurrentStep = a.Steps[i].Name
			if a.sequence.Spec.Suspend {
				return new(suspended(v1alpha1.PhaseRunning))
			}
			if delay := a.delay(ChildName(a.sequence, roleRollback, active[0])); delay != "" {
				return new(lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonCreationRefused, "The rollback of %s is delayed. %s", active[0], delay))
			}
			detail := ""
			if child := a.child(roleRollback, active[0]); child != nil && child.Status.Phase == v1alpha1.PhaseQueued && child.Status.Reason != v1alpha1.ReasonStarting {
				detail = " " + child.Status.Message
			}
			return new(lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonRollingBack, "Rolling back %s, of step %q.%s", some(active), a.Steps[i].Name, detail))
		}
	}
	if wait := a.revertCommits(ordered); wait != nil {
		return wait
	}
	a.status.Rollback = v1alpha1.RollbackComplete
	if _, standing := a.revertReport(); standing != "" {
		a.status.Rollback = v1alpha1.RollbackIncomplete
	}
	for _, entry := range entries(a.status) {
		if entry.Rollback != "" && entry.Rollback != v1alpha1.RollbackOfAppDone {
			a.status.Rollback = v1alpha1.RollbackIncomplete
		}
	}
	return nil
}

// rollBackStep names the step's Applications that are being rolled back, or, while suspended, are to be.
func (a *advance) rollBackStep(step int) (active []string) {
	all := a.status.Steps[step].Applications
	for j := range slices.Backward(all) {
		if entry := &all[j]; rollingBack(entry) {
			if entry.Rollback = a.followRollback(step, entry); rollingBack(entry) {
				active = append(active, entry.Name)
			}
		}
	}
	for j := range slices.Backward(all) {
		switch entry := &all[j]; {
		case entry.Rollback != "":
		case lifecycle.InDoubt(entry.Reason):
			entry.Rollback = v1alpha1.RollbackOfAppUnknown
		case !entry.Changed, isPinned(a.status, entry, entry.Previous):
		case len(entry.Previous) != len(entry.Pins):
			entry.Rollback = v1alpha1.RollbackOfAppNoPrevious
		case a.status.Stop != nil:
			entry.Rollback = v1alpha1.RollbackOfAppCancelled
		case len(active) < a.maxParallel(step, len(all)):
			entry.Rollback, active = v1alpha1.RollbackOfAppPending, append(active, entry.Name)
		}
	}
	return active
}

func (a *advance) followRollback(step int, entry *v1alpha1.ApplicationResult) v1alpha1.RollbackResult {
	if child := a.child(roleRollback, entry.Name); child != nil {
		switch status := child.Status; {
		case !status.Phase.Finished():
			return v1alpha1.RollbackOfAppRunning
		case status.Phase == v1alpha1.PhaseSucceeded, asUnhealthyAsBefore(&status, a.syncOf(entry)):
			return v1alpha1.RollbackOfAppDone
		case status.Reason == v1alpha1.ReasonConcurrencyForbidden, status.Reason == v1alpha1.ReasonSuperseded:
			return v1alpha1.RollbackOfAppSyncedSince
		case status.Phase == v1alpha1.PhaseCancelled:
			return v1alpha1.RollbackOfAppCancelled
		default:
			return v1alpha1.RollbackOfAppFailed
		}
	}
	switch app, read := a.Apps[entry.Name]; {
	case entry.Rollback == v1alpha1.RollbackOfAppRunning, a.rejection(ChildName(a.sequence, roleRollback, entry.Name), true) != nil:
		return v1alpha1.RollbackOfAppFailed
	case a.status.Stop != nil:
		return v1alpha1.RollbackOfAppCancelled
	case len(a.claimed[entry.Name]) > 0:
		return v1alpha1.RollbackOfAppSyncedSince
	case !read || a.sequence.Spec.Suspend:
	case app == nil || !a.sameOrigins(entry, app.Sources) || a.previousIsForeign(entry, app):
		return v1alpha1.RollbackOfAppNoPrevious
	case a.syncedSince(entry, app):
		return v1alpha1.RollbackOfAppSyncedSince
	default:
		// With Forbid it cannot wait behind somebody's run, and then land on top of it.
		spec := a.childSpec(step)
		spec.ConcurrencyPolicy = v1alpha1.ConcurrencyForbid
		a.create(roleRollback, step, app, entry.Previous, spec)
	}
	return v1alpha1.RollbackOfAppPending
}

// asUnhealthyAsBefore reports whether a rollback has applied everything, and has failed only on resources that were
// unhealthy before the sync which it undoes.
func asUnhealthyAsBefore(rollback *v1alpha1.ApplicationSyncStatus, undone *v1alpha1.ApplicationSync) bool {
	if rollback.Reason != v1alpha1.ReasonAlreadyUnhealthy || rollback.Operation.Result != string(argocd.OperationSucceeded) ||
		undone == nil || undone.Status.ResourceNotes == nil || undone.Status.ResourceNotes.HealthBefore == "" {
		return false
	}
	if len(rollback.UnhealthyResources) == 0 { // Argo CD names none before 3.6.
		return rollback.Health != nil && rollback.Health.Status == undone.Status.ResourceNotes.HealthBefore
	}
	return !slices.ContainsFunc(rollback.UnhealthyResources, func(resource v1alpha1.UnhealthyResource) bool {
		return !health.Predates(*undone.Status.ResourceNotes, resource.ResourceRef)
	})
}

// previousIsForeign reports whether the previous revisions were those of other repositories or charts.
func (a *advance) previousIsForeign(entry *v1alpha1.ApplicationResult, app *argocd.Application) bool {
	previous := deployed.Newest(app.Deployed, func(d *v1alpha1.Deployment) bool {
		return len(d.Sources) > 0 && slices.Equal(d.Revisions, entry.Previous)
	})
	return previous != nil && !slices.EqualFunc(previous.Sources, deployed.SourcesOf(app.Sources), func(then, now v1alpha1.VersionSource) bool {
		return originOf(then.RepoURL, then.Chart) == originOf(now.RepoURL, now.Chart)
	})
}

// syncedSince reports whether anything but dry runs has come to the Application after the sequence's own sync.
func (a *advance) syncedSince(entry *v1alpha1.ApplicationResult, app *argocd.Application) bool {
	latest := deployed.Latest(app.Deployed)
	if app.Changing() || latest == nil {
		return app.Changing()
	}
	own := SyncName(a.sequence, entry)
	if deployed.LastSync(latest).Run == own {
		return false
	}
	// A sync that has failed before Argo CD named its revision is not in the record, which then still ends where it began.
	recorded := deployed.Newest(app.Deployed, func(d *v1alpha1.Deployment) bool { return d.Run == own || deployed.LastSync(d).Run == own })
	return recorded != nil || !slices.Equal(latest.Revisions, entry.Previous)
}

// rollbackReport says how the rollback went, if there was one.
func (a *advance) rollbackReport() string {
	if a.status.Rollback == "" {
		if a.OnFailure == v1alpha1.OnFailureRollback && !a.DryRun() {
			return " Nothing was rolled back, because this says nothing against the revision."
		}
		return ""
	}
	names := map[v1alpha1.RollbackResult][]string{}
	for _, entry := range entries(a.status) {
		names[entry.Rollback] = append(names[entry.Rollback], entry.Name)
	}
	reverted, report := a.revertReport()
	for _, part := range []struct {
		result v1alpha1.RollbackResult
		label  string
	}{
		{v1alpha1.RollbackOfAppFailed, "Rollback failed"},
		{v1alpha1.RollbackOfAppCancelled, "Rollback stopped"},
		{v1alpha1.RollbackOfAppUnknown, "Left alone, outcome unknown"},
		{v1alpha1.RollbackOfAppSyncedSince, "Left alone, synced since"},
		{v1alpha1.RollbackOfAppNoPrevious, "Nothing to return to"},
		{v1alpha1.RollbackOfAppDone, "Rolled back"},
	} {
		report += listed(part.label, names[part.result])
	}
	return cmp.Or(report+reverted, " There was nothing to roll back.")
}
