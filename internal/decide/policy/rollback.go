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

// noteRollback takes any sync by somebody else that applies other manifests than the target's for a rollback, however it
// ends. So it does a sync with which one of the policy's own sequences takes the target's manifests back.
func noteRollback(a *application, timer *timer) {
	// Until a run of its own has ended, the record may have its sync without knowing whose it is.
	if a.entry.JudgedUntil == nil || slices.ContainsFunc(a.runs, func(run *v1alpha1.ApplicationSync) bool {
		return a.owns(run) && run.Status.Operation != nil && !run.Status.Phase.Finished()
	}) {
		return
	}
	until, timeline := a.entry.JudgedUntil.Time, deployed.Timeline(a.record)
	for i, deployment := range slices.Backward(timeline) {
		for _, sync := range deployed.Syncs(&deployment) {
			if !sync.StartedAt.After(until) {
				continue
			}
			if sync.Policy != a.policy && !judgeSync(a, deployment.Version) {
				return
			}
			if undone := undoneBy(sync.Sequence, timeline[i+1:]); undone != nil && sync.Policy == a.policy && !a.atTarget() && !judgeUndone(a, undone.Version) {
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
		awaitJudgement(a, content.NotYet)
		return false
	case a.likenessOf(version) != content.Same:
		holdRollback(a)
	}
	return true
}

// undoneBy returns the earlier deployment that a sequence's sync rolls back, or nil. A sequence syncs an Application a
// second time only for that.
func undoneBy(sequence string, earlier []v1alpha1.Deployment) *v1alpha1.Deployment {
	for i := range earlier {
		if d := &earlier[i]; sequence != "" && (d.Sequence == sequence || deployed.LastSync(d).Sequence == sequence) {
			return d
		}
	}
	return nil
}

// judgeUndone holds a rollback if the target still has the manifests of a version that was rolled back. It returns false
// if that cannot be told yet.
func judgeUndone(a *application, version v1alpha1.Version) bool {
	switch likeness := a.likenessOf(version); {
	case deployed.Same(version, targetOf(a.app)), likeness == content.Same:
		holdRollback(a)
	case undecided(likeness):
		awaitJudgement(a, likeness)
		return false
	}
	return true
}

func awaitJudgement(a *application, likeness content.Likeness) {
	a.quiet = likeness == content.NotYet && (a.quiet || a.awaited == "")
	a.awaited, a.unjudged = cmp.Or(a.awaited, whyUnrendered(a)), true
}
