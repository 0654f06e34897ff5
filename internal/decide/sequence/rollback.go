package sequence

import (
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

func (p plan) wantsRollback() bool {
	return p.OnFailure == v1alpha1.OnFailureRollback && !p.DryRun() &&
		slices.ContainsFunc(p.status.Steps, func(step v1alpha1.StepStatus) bool { return slices.Contains(againstTheRevision, step.Reason) })
}

// rollBack undoes the steps one at a time, last first. It returns nil when the rollback is over.
func rollBack(p *pass, ordered []int) *lifecycle.State {
	for _, i := range slices.Backward(ordered) {
		if active := rollBackStep(p, i); active != nil {
			p.status.CurrentStep = p.Steps[i].Name
			if delay := p.children.delay(ChildName(p.sequence, roleRollback, active[0])); delay != "" {
				return new(lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonCreationRefused, "The rollback of %s is delayed. %s", active[0], delay))
			}
			detail := ""
			if child := p.children.child(roleRollback, active[0]); child != nil && child.Status.Phase == v1alpha1.PhaseQueued && child.Status.Reason != v1alpha1.ReasonStarting {
				detail = " " + child.Status.Message
			}
			return new(lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonRollingBack, "Rolling back %s, of step %q.%s", some(active), p.Steps[i].Name, detail))
		}
	}
	if wait := revertCommits(p, ordered); wait != nil {
		return wait
	}
	left := applicationsWhere(p.status, func(_ int, entry *v1alpha1.ApplicationResult) bool {
		return entry.Rollback != "" && entry.Rollback != v1alpha1.RollbackOfAppDone
	})
	p.status.Rollback = v1alpha1.RollbackComplete
	if _, standing := revertReport(p.status); standing != "" || len(left) > 0 {
		p.status.Rollback = v1alpha1.RollbackIncomplete
	}
	return nil
}

// rollBackStep names the step's Applications that are being rolled back, or, while suspended, are to be.
func rollBackStep(p *pass, step int) (active []string) {
	all := p.status.Steps[step].Applications
	for j := range slices.Backward(all) {
		if entry := &all[j]; rollingBack(entry) {
			if entry.Rollback = followRollback(p, step, entry); rollingBack(entry) {
				active = append(active, entry.Name)
			}
		}
	}
	for j := range slices.Backward(all) {
		switch entry := &all[j]; {
		case entry.Rollback != "":
		case lifecycle.InDoubt(entry.Reason):
			entry.Rollback = v1alpha1.RollbackOfAppUnknown
		case !entry.Changed, isPinned(p.status, entry, entry.Previous):
		case len(entry.Previous) != len(entry.Pins):
			entry.Rollback = v1alpha1.RollbackOfAppNoPrevious
		case p.status.Stop != nil:
			entry.Rollback = v1alpha1.RollbackOfAppCancelled
		case len(active) < p.maxParallel(step, len(all)):
			entry.Rollback, active = v1alpha1.RollbackOfAppPending, append(active, entry.Name)
		}
	}
	return active
}

func followRollback(p *pass, step int, entry *v1alpha1.ApplicationResult) v1alpha1.RollbackResult {
	if child := p.children.child(roleRollback, entry.Name); child != nil {
		switch status := child.Status; {
		case !status.Phase.Finished():
			return v1alpha1.RollbackOfAppRunning
		case status.Phase == v1alpha1.PhaseSucceeded, asUnhealthyAsBefore(&status, p.children.syncOf(entry)):
			return v1alpha1.RollbackOfAppDone
		case status.Reason == v1alpha1.ReasonConcurrencyForbidden, status.Reason == v1alpha1.ReasonSuperseded:
			return v1alpha1.RollbackOfAppSyncedSince
		case status.Phase == v1alpha1.PhaseCancelled:
			return v1alpha1.RollbackOfAppCancelled
		default:
			return v1alpha1.RollbackOfAppFailed
		}
	}
	switch app, read := p.Apps[entry.Name]; {
	case entry.Rollback == v1alpha1.RollbackOfAppRunning, p.children.givenUp(ChildName(p.sequence, roleRollback, entry.Name), true):
		return v1alpha1.RollbackOfAppFailed
	case p.status.Stop != nil:
		return v1alpha1.RollbackOfAppCancelled
	case len(p.neighbours.claimed[entry.Name]) > 0:
		return v1alpha1.RollbackOfAppSyncedSince
	case !read || p.sequence.Spec.Suspend:
	case app == nil || !sameOrigins(p.status, entry, app.Sources) || previousIsForeign(entry, app):
		return v1alpha1.RollbackOfAppNoPrevious
	case syncedSince(p.sequence, entry, app):
		return v1alpha1.RollbackOfAppSyncedSince
	default:
		// With Forbid it cannot wait behind somebody's run, and then land on top of it.
		spec := p.childSpec(step)
		spec.ConcurrencyPolicy = v1alpha1.ConcurrencyForbid
		p.children.create(roleRollback, step, app, entry.Previous, spec)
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
func previousIsForeign(entry *v1alpha1.ApplicationResult, app *argocd.Application) bool {
	previous := deployed.Newest(app.Deployed, func(d *v1alpha1.Deployment) bool {
		return len(d.Sources) > 0 && slices.Equal(d.Revisions, entry.Previous)
	})
	return previous != nil && !slices.EqualFunc(previous.Sources, deployed.SourcesOf(app.Sources), func(then, now v1alpha1.VersionSource) bool {
		return originOf(then.RepoURL, then.Chart) == originOf(now.RepoURL, now.Chart)
	})
}

// syncedSince reports whether anything but dry runs has come to the Application after the sequence's own sync.
func syncedSince(sequence *Sequence, entry *v1alpha1.ApplicationResult, app *argocd.Application) bool {
	latest := deployed.Latest(app.Deployed)
	if app.Changing() || latest == nil {
		return app.Changing()
	}
	own := SyncName(sequence, entry)
	if deployed.LastSync(latest).Run == own {
		return false
	}
	// A sync that has failed before Argo CD named its revision is not in the record, which then still ends where it began.
	recorded := deployed.Newest(app.Deployed, func(d *v1alpha1.Deployment) bool { return d.Run == own || deployed.LastSync(d).Run == own })
	return recorded != nil || !slices.Equal(latest.Revisions, entry.Previous)
}
