package policy

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

const (
	second = "NewRevision v2"
	moved  = "spec: {destination: {namespace: other}}, status: {sync: {comparedTo: {destination: {namespace: other}}}}"
)

// onEachExecutor runs a test with Argo CD's history, and with nothing but runs on record. v2 is deployed.
func onEachExecutor(t *testing.T, fields string, test func(*world)) {
	for _, engine := range []bool{false, true} {
		t.Run(fmt.Sprint("engine=", engine), func(t *testing.T) {
			w := newWorld(t, fields)
			w.engine = engine
			test(w.commit("v2", "a:changed").succeed("a").expect("Synced Healthy", second))
		})
	}
}

// queue adds a person's run.
func (w *world) queue(fields string) *world {
	w.facts.Runs["app"] = append(w.facts.Runs["app"], fixture.Run(len(w.facts.Runs["app"]), fields))
	return w.after(time.Second)
}

func (w *world) rollBack(resources string) *world { return w.queue("revision: v1").succeed(resources) }

// forget deletes all runs.
func (w *world) forget() *world {
	w.facts.Runs["app"] = nil
	return w
}

func (w *world) edit() *world {
	w.policy.Generation++
	return w.after(time.Second)
}

func (w *world) recreatePolicy() *world {
	w.policy.Status, w.policy.UID = api.ApplicationSyncPolicyStatus{}, w.policy.UID+"'"
	return w.after(time.Second)
}

func (w *world) wait() *world { return w.after(time.Hour).after(time.Hour) }

func TestAFailedRunIsOwedUntilOneSucceeds(t *testing.T) {
	const once = onBoth + ", failureLimit: 1"
	for _, reason := range []api.Reason{api.ReasonHookFailed, api.ReasonSyncRejected} {
		failing := func() *world { return newWorld(t, once).commit("v2", "a:changed").end(api.PhaseFailed, reason, "a") }
		w := failing().commit("v3", "a").expect("Progressing Syncing", second, "NewRevision v3")
		w.succeed("a").commit("v3", "a:changed").after(driftSettle).expect("Progressing Syncing", second, "NewRevision v3", "Drift v3 a")
		failing().edit().expect("Progressing Syncing", second, second)
	}

	w := newWorld(t, once).commit("v2", "a:changed")
	w.last().Status.Operation = &api.OperationRecord{}
	w.commit("v3", "a").end(api.PhaseFailed, api.ReasonHookFailed, "a").after(time.Second).expect("Progressing Syncing", second, "NewRevision v3")

	w = newWorld(t, "triggers: {schedule: '@daily'}, failureLimit: 1").after(24*time.Hour).end(api.PhaseFailed, api.ReasonHookFailed, "a")
	w.edit().expect("OutOfSync SyncIncomplete", "Schedule v1").queue("").succeed("a").expect("Synced Healthy", "Schedule v1")
}

func TestAnybodysFailedSyncIsNeitherSyncedNorHealedAway(t *testing.T) {
	w := newWorld(t, "triggers: {drift: true, schedule: '@hourly'}").commit("v2", "a:changed")
	w.queue("").end(api.PhaseFailed, api.ReasonHookFailed, "a").expect("OutOfSync SyncIncomplete")
	w.forget().commit("v2", "a:changed").wait().expect("OutOfSync SyncIncomplete")
	w.queue("").succeed("a").expect("Synced Healthy")
}

func TestARollbackStandsHoweverItEnds(t *testing.T) {
	operation := func(w *world, fields string) *world {
		w.patch = fmt.Sprintf("status: {operationState: {%s, startedAt: '%s', syncResult: {revision: v1, source: %s, resources: [{kind: A, name: a}]}}}",
			fields, w.now.Add(time.Second).Format(time.RFC3339), source)
		w.commit("v2", "a:changed").patch = ""
		return w
	}
	for name, rollBack := range map[string]func(*world) *world{
		"whole": func(w *world) *world { return w.rollBack("a") }, // Argo CD's comparison lags.
		"timed out": func(w *world) *world {
			return w.queue("revision: v1").end(api.PhaseTimedOut, api.ReasonSyncTimeout, "a")
		},
		"hook":      func(w *world) *world { return w.queue("revision: v1").end(api.PhaseFailed, api.ReasonHookFailed, "a") },
		"selective": func(w *world) *world { return w.queue("revision: v1, resources: [{kind: A, name: a}]").succeed("a") },
		"then more": func(w *world) *world {
			return w.queue("revision: v1, resources: [{kind: A, name: a}]").succeed("a:changed").queue("resources: [{kind: A, name: b}]").succeed("a")
		},
		"in Argo CD": func(w *world) *world { return operation(w, "phase: Failed") },
		"local":      func(w *world) *world { return operation(w, "phase: Succeeded, operation: {sync: {manifests: [a]}}") },
		"observed": func(w *world) *world {
			run := w.queue("").last()
			run.Spec.Observed = &api.ObservedSync{StartedAt: *lifecycle.Stamp(w.now), Result: "Failed", Revisions: []string{"v1"}}
			return w.after(0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachExecutor(t, onBoth, func(w *world) {
				rollBack(w).commit("v2", "a:changed").wait().expect("OutOfSync RolledBack", second)
				w.forget().edit().wait().expect("OutOfSync RolledBack")
				w.commit("v3", "a:changed").succeed("a").expect("Synced Healthy", "NewRevision v3")
			})
		})
	}
}

func TestWhatIsNoRollback(t *testing.T) {
	onEachExecutor(t, onBoth, func(w *world) {
		w.queue("revision: v1, dryRun: true, resources: [{kind: A, name: a}]").succeed("a")
		w.commit("v3", "a").queue("revision: v2").succeed("a").expect("Synced Healthy", second)
		w.forget().commit("v3", "a:changed").after(driftSettle).expect("Progressing Syncing", "Drift v2 a").succeed("a")

		w.queue("revision: v3").last().Status.Operation = &api.OperationRecord{}
		w.commit("v4", "a:changed").now = w.now.Add(-time.Second) // It began before the commit.
		w.succeed("a:changed").after(time.Minute).expect("Progressing Syncing", "Drift v2 a", "NewRevision v4")
	})
}

func TestARollbackThatWasQueuedBehindThePolicysRun(t *testing.T) {
	w := newWorld(t, "triggers: {newRevision: true, schedule: '@hourly'}").commit("v2", "a:changed")
	own := w.last()
	w.queue("revision: v1").finish(own, api.PhaseSucceeded, api.ReasonHealthy)
	w.after(time.Second).succeed("a:changed").expect("OutOfSync RolledBack", second)
	w.after(time.Hour).expect("Progressing Syncing", second, "Schedule v1")
}

func TestARollbackSupersedesASuspendedRun(t *testing.T) {
	w := newWorld(t, onBoth+", update: Manual").commit("v2", "a:changed")
	waiting := w.last()
	w.queue("revision: v0").end(api.PhaseFailed, api.ReasonHookFailed, "a:changed").expect("OutOfSync RolledBack", second)
	w.Expect(waiting.Status.Reason).To(Equal(api.ReasonSuperseded))
}

func TestARollbackInTheSecondOfACommit(t *testing.T) {
	w := newWorld(t, "triggers: {schedule: '@hourly'}").commit("v2", "a:changed")
	w.facts.Runs["app"] = append(w.facts.Runs["app"], fixture.Run(0, "revision: v0"))
	w.succeed("a:changed").expect("OutOfSync RolledBack")
}

// A sync, a commit, the policy's run and a rollback can follow each other within a second.
func TestARollbackRightAfterThePolicysRunIsSeen(t *testing.T) {
	for _, fields := range []string{"revision: v1", "revision: v1, resources: [{kind: A, name: a}]"} {
		onEachExecutor(t, onBoth, func(w *world) {
			w.target, w.resources = "v3", "a:changed"
			w.after(0).expect("OutOfSync NewRevision", second)
			w.Expect(Advance(w.policy, w.facts, w.now).WakeAt).To(BeTemporally("==", w.now.Add(time.Second)))
			w.after(time.Second).succeed("a").expect("Synced Healthy", second, "NewRevision v3")
			rollback := fixture.Run(0, fields)
			w.after(100*time.Millisecond).finish(rollback, api.PhaseSucceeded, api.ReasonHealthy)
			// A cache lists runs in any order.
			w.facts.Runs["app"], w.resources = append([]*api.ApplicationSync{rollback}, w.facts.Runs["app"]...), "a:changed"
			w.wait().expect("OutOfSync RolledBack", second, "NewRevision v3")
		})
	}

	w := newWorld(t, onCommit+", sequence: {steps: [{name: all, applications: [app]}]}").queue("").succeed("a")
	w.target, w.resources = "v2", "a:changed"
	w.Expect(w.after(0).facts.Sequences).To(BeEmpty())
	w.Expect(w.after(time.Second).facts.Sequences).To(HaveLen(1))
}

func TestANewPolicyLeavesARollbackUntilTheNextCommit(t *testing.T) {
	for _, target := range []string{"v2", "v3"} {
		for _, fields := range []string{"revision: v1", "revision: v0", "revision: v1, resources: [{kind: A, name: a}]"} {
			onEachExecutor(t, onBoth, func(w *world) {
				w.commit(target, "a").queue(fields).recreatePolicy().succeed("a:changed").wait().expect("OutOfSync RolledBack", second)
				w.forget().recreatePolicy().wait().expect("OutOfSync RolledBack")
				w.target = "v4" // It comes while there is no policy.
				w.recreatePolicy().expect("Progressing Syncing", "NewRevision v4")
			})
		}
	}
}

func TestATargetThatWasDeployedAndRolledBackWhileThePolicyCouldNotLook(t *testing.T) {
	unseen := func(w *world) *world {
		w.facts.ReadErr = errors.New("Argo CD is down")
		return w.commit("v3", "a:changed").queue("").succeed("a")
	}
	onEachExecutor(t, onBoth, func(w *world) {
		unseen(w).queue("revision: v2").succeed("a:changed").facts.ReadErr = nil
		w.wait().expect("OutOfSync RolledBack", second)
		w.commit("v4", "a:changed").expect("Progressing Syncing", second, "NewRevision v4")
	})
	onEachExecutor(t, onBoth, func(w *world) {
		unseen(w).facts.ReadErr = nil
		w.wait().expect("Synced Healthy", second)
	})
}

func TestATargetThatComesBackInGitIsDeployedAgain(t *testing.T) {
	onEachExecutor(t, onBoth, func(w *world) {
		w.commit("v1", "a:changed").succeed("a").commit("v2", "a:changed").expect("Progressing Syncing", second, "NewRevision v1", second)
	})
}

func TestANewPolicyDeploysWhatNobodyHasTakenBack(t *testing.T) {
	onEachExecutor(t, onBoth, func(w *world) {
		w.target, w.resources = "v3", "a:changed"
		w.recreatePolicy().expect("Progressing Syncing", second, "NewRevision v3")
		w.end(api.PhaseFailed, api.ReasonHookFailed, "a").forget().recreatePolicy().expect("Progressing Syncing", "NewRevision v3")
	})
}

func TestADestinationThatChangedBeforeThePolicyCameIsNoDrift(t *testing.T) {
	w := newWorld(t, "triggers: {drift: true}")
	w.patch, w.resources = moved, "a:changed"
	w.recreatePolicy().wait().expect("OutOfSync DriftUnknown")
}

func TestNoSequenceUndoesARollback(t *testing.T) {
	w := newWorld(t, onCommit+", sequence: {steps: [{name: all, applications: [app, joiner]}]}")
	w.queue("revision: v0")
	w.others = map[string]*argocd.Application{"joiner": fixture.App("metadata: {name: joiner}",
		"status: {sync: {status: OutOfSync, revision: v1, comparedTo: {source: "+source+"}}}")}
	w.Expect(w.after(time.Second).facts.Sequences).To(BeEmpty(), "a rollback may be under way")
	w.succeed("a:changed").wait().edit().expect("OutOfSync RolledBack")
	w.Expect(w.facts.Sequences).To(BeEmpty())
	w.Expect(w.policy.Status.Applications[1].Message).To(ContainSubstring(`while Application "app" is rolled back`))
	w.Expect(w.commit("v2", "a:changed").facts.Sequences).To(HaveLen(1))
}

func TestANewDestinationIsNoDrift(t *testing.T) {
	const pruning = ", prune: {enabled: true, cooldown: 1m}"
	w := newWorld(t, "triggers: {drift: true, schedule: '@hourly'}"+pruning).commit("v1", "a b:left")
	w.patch = moved
	w.commit("v1", "a:changed b:left c:left").wait().expect("OutOfSync DriftUnknown")
	w.Expect(w.policy.Status.Applications[0].PendingPrunes).To(BeEmpty())

	w = newWorld(t, onBoth+", update: Manual"+pruning)
	w.patch = "spec: {destination: {namespace: other}}"
	w.after(time.Second).expect("Progressing NotCompared").patch = moved
	w.commit("v1", "a:changed b:left").wait().expect("OutOfSync Suspended", "NewRevision v1")
	w.succeed("a b:left").expect("OutOfSync PrunePending", "NewRevision v1")
}

func TestARecreatedApplicationStartsAfresh(t *testing.T) {
	onEachExecutor(t, onBoth, func(w *world) {
		w.rollBack("a:changed").expect("OutOfSync RolledBack", second)
		w.history, w.began, w.patch = nil, nil, "metadata: {uid: new}"
		w.after(time.Second).expect("Progressing Syncing", second, second).succeed("a").expect("Synced Healthy", second, second)
	})
}

func TestARollbackEndsTheCooldown(t *testing.T) {
	w := newWorld(t, onCommit+", prune: {enabled: true, cooldown: 10m}").commit("v2", "a b:left").succeed("a b:left")
	w.rollBack("a b:left").wait().expect("OutOfSync RolledBack", second)
	w.Expect(w.policy.Status.Applications[0].PendingPrunes).To(BeEmpty())
	w.commit("v3", "a b:left").succeed("a b:left").after(9*time.Minute).expect("OutOfSync PrunePending", second, "NewRevision v3")
}

func TestAPruneThatWaitsForAPersonReadsGitWhenItStarts(t *testing.T) {
	w := newWorld(t, onCommit+", update: Manual, prune: {enabled: true}").commit("v2", "a b:left").succeed("a b:left")
	w.wait().expect("OutOfSync Suspended", second, "Prune unpinned b")
}

func TestHealingThatIsOffIsReported(t *testing.T) {
	for _, fields := range []string{"update: Manual", "suspend: true", "sequence: {steps: [{name: dev, applications: [app]}]}"} {
		w := newWorld(t, onBoth+", "+fields).commit("v2", "a:changed")
		entry := w.policy.Status.Applications[0]
		w.Expect(entry.DriftUnknown).To(BeTrue())
		w.Expect(string(entry.Reason) + entry.Message).To(ContainSubstring("DriftUnknown"))
	}
}
