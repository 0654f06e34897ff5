package syncrun

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/syncplan"
)

// proofPatience is how long Argo CD's own refresh after a sync gets to bring the proof, before one is requested.
const proofPatience = time.Second

// An Application with a CRD that is not Healthy is refreshed every crdInterval, for crdPeriod after its sync.
const crdInterval, crdPeriod = 3 * time.Second, time.Minute

// judgeHealth returns the state of a run whose operation has succeeded.
//
// When an operation ends, the Application's health is usually still that from before it. Health counts only when the
// same status proves that Argo CD has seen the change; failing that, after a refresh, and once it has held for a while.
func (a *advance) judgeHealth(synced string) lifecycle.State {
	waiting := func(format string, args ...any) lifecycle.State {
		return lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonWaitingForHealth, "%s. "+format, append([]any{synced}, args...)...)
	}
	healthy := lifecycle.Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonHealthy, "%s, and it is Healthy.%s", synced, a.pruneNote())
	app := a.App
	if app == nil {
		return lifecycle.Unreachable(&a.status.RunStatus, v1alpha1.PhaseRunning, a.ReadErr)
	}

	if app.Requested != nil || !ownsState(a.run, app) {
		if last := a.Trail.Final; last != nil && a.settings.StableFor == 0 && a.proves(last) && last.Health.Status == argocd.Healthy {
			a.recordHealth(argocd.Healthy, last)
			return healthy
		}
		if other := a.overtakenBy(); other != "" {
			return lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonOvertaken,
				"%s, but another sync applied %s before health could be judged. If that was not intended, turn auto-sync off "+
					"and start syncs only through runs.", synced, other)
		}
		if app.Requested != nil {
			a.status.Health, a.Notes.Refreshed = nil, false
			return waiting("Waiting for a sync started elsewhere to finish, before judging health.")
		}
	}

	proven := a.proves(app)
	if !proven && a.status.Health == nil && !a.refreshed() {
		return waiting("Waiting for Argo CD to report the health after the sync.")
	}
	settle := a.Timing.HealthSettle
	if proven {
		settle = 0
	}
	health := HealthOfApplied(a.run, app)
	since := a.recordHealth(health, app)
	if health != argocd.Healthy {
		a.refreshCRDs()
	}
	switch health {
	case argocd.Healthy:
		hold := max(a.settings.StableFor, settle)
		if a.reached(since.Add(hold)) {
			return healthy
		}
		return waiting("It is Healthy, and must stay so for %s.", hold)
	case argocd.Degraded:
		if a.reached(since.Add(max(a.settings.DegradedGrace, settle))) {
			return lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonDegraded,
				"%s, but it stayed Degraded beyond the grace of %s. `argocd app get %s` shows the resources at fault.",
				synced, a.settings.DegradedGrace, app.Name)
		}
		return waiting("It is Degraded, and has %s to recover.", a.settings.DegradedGrace)
	case argocd.Missing:
		return waiting("It is Missing resources of its target revision. If this sync was not meant to create them, set health.wait to false.")
	default:
		return waiting("It is %s.", health)
	}
}

// provable reports whether Synced at the applied revision would be news, and would cover all that was applied.
func (a *advance) provable(app *argocd.Application) bool {
	before := a.record.Before
	replaced := slices.ContainsFunc(a.status.Resources, func(r v1alpha1.ResourceResult) bool { return argocd.SaysReplaced(r.Message) })
	return before.ResourceVersion != "" && !slices.Equal(before.SyncedRevisions, AppliedRevisions(a.status)) &&
		len(a.run.Spec.Resources) == 0 && !ptr.Deref(a.run.Spec.Force, false) && !app.IgnoresDifferences &&
		!replaced && !a.hasOption(app, "Replace=true") && !a.hasOption(app, "Force=true")
}

// proves reports whether the status shows that Argo CD has seen what the run applied, and nothing later.
func (a *advance) proves(app *argocd.Application) bool {
	return a.provable(app) && app.Requested == nil && ownsState(a.run, app) && app.Compared.Synced && a.isApplied(app.Compared.Content)
}

func (a *advance) isApplied(content argocd.Content) bool {
	return slices.Equal(content.Revisions, AppliedRevisions(a.status)) && content.SourceDigest == a.record.SourceDigest
}

// refreshed reports whether Argo CD has done a refresh that was requested after the sync, and requests one if not.
func (a *advance) refreshed() bool {
	switch {
	case a.App.RefreshPending:
		// If it is not ours it may have begun before the sync, and its end would take ours with it.
	case a.Notes.Refreshed:
		return true
	case !a.provable(a.App) || a.reached(a.record.ResultSeenAt.Add(proofPatience)):
		a.action = Refresh
	}
	return false
}

// refreshCRDs makes up for Argo CD, which does not track CRDs and so does not notice when one is established. If it has
// seen one before that, the Application stays Degraded until the next resync.
func (a *advance) refreshCRDs() {
	seen := a.record.ResultSeenAt.Time
	if a.App.RefreshPending || a.now.Sub(seen) > crdPeriod ||
		!slices.ContainsFunc(a.App.Resources, func(r argocd.Resource) bool { return r.Kind == "CustomResourceDefinition" }) {
		return
	}
	if a.reached(seen.Add(crdInterval)) && a.reached(a.Notes.CRDsRefreshedAt.Add(crdInterval)) {
		a.action, a.Notes.CRDsRefreshedAt = Refresh, a.now
	}
}

// overtakenBy describes what a later operation has applied, if that is not what the run applied.
func (a *advance) overtakenBy() string {
	if state := a.App.State; state != nil && !state.Operation.DryRun && state.Rendered() {
		if state.Operation.LocalManifests {
			return "local manifests"
		}
		if other := a.difference(state.Content); other != "" {
			return other
		}
	}
	if last := a.App.LastDeployment(); last != nil && last.ID >= a.record.Before.NextHistoryID {
		return a.difference(last.Content)
	}
	return ""
}

func (a *advance) difference(content argocd.Content) string {
	switch {
	case !slices.Equal(content.Revisions, AppliedRevisions(a.status)):
		return cmp.Or(argocd.Abbreviate(content.Revisions...), "an unknown revision")
	case !a.isApplied(content):
		return "other source parameters"
	default:
		return ""
	}
}

var worseHealth = []argocd.HealthStatus{argocd.Healthy, argocd.Suspended, argocd.Progressing, argocd.Missing, argocd.Degraded, argocd.Unknown}

// HealthOfApplied returns the Application's health. Argo CD counts as Missing what only the target revision has, or
// what a partial sync left out; where it says which resources those are, they are left out of the judgement.
func HealthOfApplied(run *v1alpha1.ApplicationSync, app *argocd.Application) argocd.HealthStatus {
	status, totals := &run.Status, run.Status.ResourceTotals
	overall := cmp.Or(app.Health.Status, argocd.Unknown)
	whole := len(run.Spec.Resources) == 0 && slices.Equal(app.Compared.Revisions, AppliedRevisions(status))
	if overall != argocd.Missing || whole || totals == nil || int(totals.Total) > len(status.Resources) {
		return overall
	}
	worst, excused := 0, false
	for _, resource := range app.Resources {
		applied := slices.ContainsFunc(status.Resources, func(r v1alpha1.ResourceResult) bool {
			return r.Result == v1alpha1.ResourceSynced && syncplan.Selects(resource.ResourceRef, r.ResourceRef)
		})
		if resource.Health == argocd.Missing && !applied {
			excused = true
		} else {
			worst = max(worst, slices.Index(worseHealth, resource.Health))
		}
	}
	if !excused {
		return overall
	}
	return worseHealth[worst]
}

// recordHealth saves the health and returns since when it has held without a break.
func (a *advance) recordHealth(health argocd.HealthStatus, app *argocd.Application) time.Time {
	status, transition := lifecycle.Clip(string(health), maxWordLength), app.Health.LastTransitionTime
	if known := a.status.Health; known == nil || known.Status != status || !known.LastTransitionTime.Equal(transition) {
		a.status.Health = &v1alpha1.HealthRecord{Status: status, Since: *v1alpha1.NewInstant(a.now), LastTransitionTime: transition}
	}
	return a.status.Health.Since.Time
}
