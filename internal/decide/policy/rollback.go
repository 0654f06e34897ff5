package policy

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// holdRollback leaves the Application as it is until it has a new target. The runs that wait are superseded.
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
		return deployed.Same(d.Version, targetOf(a.app)) && a.entry.JudgedUntil.Before(new(deployed.LastSync(d).StartedAt))
	}) != nil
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

// noteRollback takes any sync by somebody else that applies another revision than the target for a rollback, however it ends.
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
			if sync.Policy != a.policy && leavesTarget(a, deployment.Version) {
				holdRollback(a)
			}
			// Another sync can still begin in the same second, and take a moment to show.
			if !a.active() && timer.reached(sync.StartedAt.Add(2*time.Second)) {
				a.entry.JudgedUntil = &sync.StartedAt
			}
		}
	}
}

func leavesTarget(a *application, version v1alpha1.Version) bool {
	if deployed.Same(version, targetOf(a.app)) || a.atTarget() {
		return false
	}
	// A revision that was seen to give the target's manifests is as good as the target.
	return a.record.Current == nil || !deployed.Same(version, a.record.Current.Version) || a.entry.MatchedWith != a.deployedDigest()
}
