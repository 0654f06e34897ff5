package policy

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// holdRollback leaves the Application as it is until its target has other manifests. The runs that wait are superseded.
func holdRollback(a *application) {
	a.entry.Update.Held = v1alpha1.ReasonRolledBack
	if update := &a.entry.Update; open(update) {
		update.Run.Outdated = true
	}
	if upkeep := &a.entry.Upkeep; open(upkeep) && !a.intact() {
		upkeep.Run.Outdated = true
	}
	forgetPrunes(a.entry)
}

// deployedUnseen reports whether somebody has synced a new target before the policy could look, as during an outage.
func deployedUnseen(a *application) bool {
	return deployed.Newest(a.record, func(d *v1alpha1.Deployment) bool {
		return a.entry.JudgedUntil.Before(new(deployed.LastSync(d).StartedAt)) &&
			(deployed.Same(d.Version, targetOf(a.app)) || a.likenessOf(d.Version) == content.Same)
	}) != nil
}

// syncedUnderTarget reports whether somebody has synced under the present target, as they can while that is being rendered.
func syncedUnderTarget(a *application) bool {
	sync := a.lastSyncByOthers()
	return a.app.Renderer != nil && sync.Target == a.app.TargetDigest() &&
		(a.rolledBack() || (sync.RequestedAt != nil && a.entry.JudgedUntil.Before(&sync.StartedAt)))
}

// lastSecondBeforeTarget returns the last second whose syncs are older than a target that is seen now. Their times are
// no finer, so the present second is one only if a sync has already begun.
func lastSecondBeforeTarget(a *application, now time.Time) *metav1.Time {
	second, run, last := lifecycle.Stamp(now), a.activeRun(), deployed.Latest(a.record)
	if a.app.Busy() || (run != nil && run.Status.Operation != nil) || (last != nil && !second.After(deployed.LastSync(last).StartedAt.Time)) {
		return second
	}
	return lifecycle.Stamp(now.Add(-time.Second))
}

// wouldSeeRollback reports whether a sync that began now would count as newer than the target. The policy creates no
// sync or sequence before that, or it would miss a rollback of it in the same second.
func wouldSeeRollback(entry *v1alpha1.PolicyApplication, timer *timer) bool {
	return entry.JudgedUntil == nil || timer.reached(entry.JudgedUntil.Add(time.Second))
}

// noteRollback takes any sync by somebody else that applies other manifests than the target's for a rollback, however it ends.
func noteRollback(a *application, timer *timer) {
	// Until a run of its own has ended, the record may have its sync without knowing whose it is.
	if a.entry.JudgedUntil == nil || slices.ContainsFunc(a.runs, func(run *v1alpha1.ApplicationSync) bool {
		return a.owns(run) && run.Status.Operation != nil && !run.Status.Phase.Finished()
	}) {
		return
	}
	until := a.entry.JudgedUntil.Time
	for _, deployment := range slices.Backward(deployed.Timeline(a.record)) {
		for _, sync := range deployed.Syncs(&deployment) {
			if !sync.StartedAt.After(until) {
				continue
			}
			if sync.Policy != a.policy && !judgeSync(a, deployment.Version) {
				return
			}
			// Another sync can still begin in the same second, and take a moment to show.
			if !a.active() && timer.reached(sync.StartedAt.Add(2*time.Second)) {
				a.entry.JudgedUntil = &sync.StartedAt
			}
		}
	}
}

// judgeSync holds a rollback if somebody's sync has left the target. It returns false if that cannot be told yet.
func judgeSync(a *application, version v1alpha1.Version) bool {
	current := a.record.Current
	switch {
	case deployed.Same(version, targetOf(a.app)), a.atTarget():
	case a.awaited != "" && len(version.Revisions) > 0 && slices.Equal(version.Revisions, a.entry.TargetRevisions):
	// A revision that was seen to give the target's manifests is as good as the target.
	case current != nil && deployed.Same(version, current.Version) && a.entry.MatchedWith == a.deployedDigest() && !a.manifestsDiffer():
	case a.likenessOf(version) == content.NotYet:
		a.awaited, a.quiet, a.unjudged = cmp.Or(a.awaited, whyUnrendered(a)), a.quiet || a.awaited == "", true
		return false
	case a.likenessOf(version) != content.Same:
		holdRollback(a)
	}
	return true
}
