package policy

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	listing   = ", capture: {resources: [{resource: {kind: A, name: a}, fields: [x]}, {resource: {kind: A, name: b}, fields: [x]}]}"
	capturing = onBoth + listing
)

// switched returns a world in which a listed resource has just been changed in the cluster.
func switched(t *testing.T, fields string) *world { return newWorld(t, fields).change("a:changed") }

func (w *world) change(resources string) *world { return w.commit(w.target, resources) }

func (w *world) lastWriteBack() *api.ApplicationWriteBack {
	return w.facts.WriteBacks[len(w.facts.WriteBacks)-1]
}

func (w *world) endWriteBack(phase api.Phase, reason api.Reason) *world {
	lifecycle.Enter(&w.lastWriteBack().Status.RunStatus, lifecycle.State{Phase: phase, Reason: reason}, 0, w.now)
	return w.after(0)
}

// land ends the last write-back with a commit. Argo CD shows that first, as it does after a webhook.
func (w *world) land(commit, resources string) *world {
	w.commit(commit, resources).lastWriteBack().Status.Commit = api.CommitSHA(commit)
	return w.endWriteBack(api.PhaseSucceeded, api.ReasonCommitted)
}

func (w *world) findNothing() *world { return w.endWriteBack(api.PhaseSucceeded, api.ReasonNoChange) }

func (w *world) findBranchMoved() *world {
	return w.endWriteBack(api.PhaseFailed, api.ReasonBranchMoved)
}

// wrote checks the write-backs so far, each as its pin and resources.
func (w *world) wrote(want ...string) *world {
	w.THelper()
	var got []string
	for _, run := range w.facts.WriteBacks {
		words := []string{cmp.Or(string(run.Spec.Promotion.Pin), "unpinned")}
		for _, entry := range run.Spec.Capture {
			words = append(words, entry.Resource.Name)
		}
		got = append(got, strings.Join(words, " "))
	}
	w.Expect(got).To(Equal(want))
	return w
}

const waiting = "Progressing WaitingForController"

func TestACaptureIsCommittedAndBecomesTheDeployedRevision(t *testing.T) {
	onEachExecutor(t, capturing+", serviceAccountName: deployer, update: Manual", func(w *world) {
		w.change("a:changed").wait().expect(waiting, second).wrote("v2 a")
		w.Expect(w.lastWriteBack().Labels).To(Equal(map[string]string{api.PolicyLabel: "p", api.TriggerLabel: "Capture"}))
		w.Expect(w.lastWriteBack().Spec).To(And(HaveField("Suspend", false), HaveField("RequestedBy.Username", HaveSuffix(":deployer"))))

		w.land("c1", "a").expect("Progressing Syncing", second, "Capture c1")
		w.Expect(w.last().Spec).To(And(HaveField("Suspend", false), HaveField("Strategy", HaveValue(Equal(api.StrategyApply)))))
		w.succeed("a").wait().expect("Synced Healthy", second, "Capture c1")
		w.change("a z:changed").after(driftSettle).expect("Progressing Syncing", second, "Capture c1", "Drift c1 z").wrote("v2 a")
	})
}

func TestNothingIsSyncedBeforeArgoCDHasSeenTheCapture(t *testing.T) {
	w := switched(t, capturing)
	w.lastWriteBack().Status.Commit, w.patch = "c1", "metadata: {annotations: {"+argocd.RefreshAnnotation+": normal}}"
	w.endWriteBack(api.PhaseSucceeded, api.ReasonCommitted).wait().expect("Progressing NotCompared").wrote("v1 a")
	w.patch = ""
	w.commit("c1", "a").expect("Progressing Syncing", "Capture c1")
}

func TestAWriteBackWhoseCreationWasLostKeepsItsName(t *testing.T) {
	w := newWorld(t, capturing)
	w.lost = true
	name := w.change("a:changed").after(time.Minute).expect("Progressing Committing").policy.Status.Applications[0].Capture.Run.Name
	w.lost = false
	w.Expect(w.after(0).wrote("v1 a").lastWriteBack().Name).To(Equal(name))
}

func TestOtherDriftIsHealed(t *testing.T) {
	w := newWorld(t, capturing).change("a:changed z:changed").after(driftSettle).expect("Progressing Syncing", "Drift v1 z")
	w.succeed("a:changed z").findNothing().after(driftSettle).expect("Progressing Syncing", "Drift v1 z", "Drift v1 a").wrote("v1 a")

	// By the time of the retry, a listed field may have changed too.
	w.end(api.PhaseFailed, api.ReasonSyncFailed, "a:changed z").after(time.Minute).expect(waiting, "Drift v1 z", "Drift v1 a").wrote("v1 a", "v1 a")
}

func TestAListedResourceThatIsGoneIsHealed(t *testing.T) {
	w := newWorld(t, capturing).change("a:changed b:changed")
	w.endWriteBack(api.PhaseFailed, api.ReasonValueNotFound).endWriteBack(api.PhaseFailed, api.ReasonValueNotFound).wrote("v1 a b", "v1 a", "v1 b")
	w.after(driftSettle).expect(waiting).findNothing().expect("Progressing Syncing", "Drift v1 a b").wrote("v1 a b", "v1 a", "v1 b")
}

func TestASecondSwitchIsNotUndoneByTheSyncOfTheFirst(t *testing.T) {
	w := switched(t, capturing).land("c1", "a:changed").expect(waiting).wrote("v1 a", "c1 a")
	w.land("c2", "a").expect("Progressing Syncing", "Capture c2")
	w.change("a:changed").wrote("v1 a", "c1 a", "c2 a")
	w.Expect(w.last().Status.Reason).To(Equal(api.ReasonSuperseded))
	w.findNothing().expect("Progressing Syncing", "Capture c2", "Capture c2")
}

func TestACaptureBehindTheTipIsNoRollback(t *testing.T) {
	w := switched(t, capturing)
	w.commit("unrelated", "a").lastWriteBack().Status.Commit = "c1"
	w.endWriteBack(api.PhaseSucceeded, api.ReasonCommitted).succeed("a").wait().expect("Synced Healthy", "Capture c1")
}

func TestAFailedSyncOfACaptureIsTriedAgain(t *testing.T) {
	w := switched(t, capturing).land("c1", "a").after(time.Second).end(api.PhaseFailed, api.ReasonSyncFailed, "a").expect("Error BackingOff", "Capture c1")
	w.after(time.Minute).succeed("a").expect("Synced Healthy", "Capture c1", "Capture c1")
}

func TestTheSyncOfACaptureDoesNotStandInForAFailedRun(t *testing.T) {
	w := newWorld(t, capturing+", failureLimit: 1").commit("v2", "a z:changed")
	w.patch = "status: {health: {status: Degraded}}"
	w.end(api.PhaseFailed, api.ReasonDegraded, "a z").change("a:changed z").land("c1", "a z").wait().expect("Error FailureLimit", second)
}

func TestANewCommitWaitsForTheCapture(t *testing.T) {
	w := switched(t, capturing).commit("v2", "a:changed z:changed").wait().expect(waiting)
	w.findBranchMoved().expect(waiting).wrote("v1 a", "unpinned a")
	w.land("c1", "a z:changed").succeed("a z").expect("Synced Healthy", "NewRevision c1")
}

func (w *world) findConflict() *world {
	return w.endWriteBack(api.PhaseFailed, api.ReasonCaptureConflict)
}

func TestACaptureGivesWayToACommitOfTheSameField(t *testing.T) {
	w := switched(t, capturing)
	w.Expect(w.lastWriteBack().Spec.Promotion.Deployed).To(ConsistOf(HaveField("Revisions", ConsistOf("v1"))))
	says := func() string { return w.policy.Status.Applications[0].Message }

	// Argo CD has yet to see the commit.
	w.patch = "metadata: {annotations: {" + argocd.RefreshAnnotation + ": normal}}"
	w.findConflict().wait().expect("Progressing NotCompared").wrote("v1 a")
	w.patch = ""
	w.commit("v2", "a:changed").expect("Progressing Syncing", second).succeed("a").expect("Synced Healthy", second).wrote("v1 a")
	w.Expect(says()).To(And(ContainSubstring("a was not captured"), ContainSubstring(w.lastWriteBack().Name)))
	w.after(conflictShown)
	w.Expect(says()).NotTo(ContainSubstring("not captured"))
}

func TestAConflictCostsNoOtherResourceItsCapture(t *testing.T) {
	w := newWorld(t, capturing).change("a:changed b:changed").commit("v2", "a:changed b:changed")
	w.findConflict().findConflict().after(time.Minute).expect(waiting).wrote("v1 a b", "unpinned a", "unpinned b")
	w.land("c1", "a:changed b").expect("Progressing Syncing", "NewRevision c1")
}

func TestConflictsThatArgoCDNeverShowsEnd(t *testing.T) {
	w := switched(t, capturing+", failureLimit: 2").findConflict().after(time.Minute).findConflict()
	w.wait().expect("Error FailureLimit").wrote("v1 a", "unpinned a")
}

func TestASwitchWhileARunWaitsForHealthIsCaptured(t *testing.T) {
	w := newWorld(t, capturing).commit("v2", "a z:changed")
	w.last().Status.Operation, w.history = &api.OperationRecord{}, append(w.history, "v2")
	w.commit("v3", "a z:changed").change("a:changed z:changed").wrote()
	lifecycle.Enter(&w.last().Status.RunStatus, lifecycle.State{Phase: api.PhaseSucceeded}, 0, w.now)
	w.after(0).expect(waiting, second).wrote("v2 a")
}

func TestWhatGitChangesIsDeployedAndNotCaptured(t *testing.T) {
	w := newWorld(t, capturing).commit("v2", "a:changed").expect("Progressing Syncing", second)
	// For a moment after the sync, the comparison is still the old one.
	w.patch = fmt.Sprintf("status: {operationState: {phase: Succeeded, operation: {sync: {dryRun: true}}, finishedAt: '%s'}}", w.now.Format(time.RFC3339))
	w.succeed("a:changed").change("a").wait().expect("Synced Healthy", second).wrote()

	newWorld(t, capturing).change("a:changed b").commit("v2", "a:changed b:changed").findBranchMoved().wrote("v1 a", "unpinned a")
}

func TestACaptureDeploysNothingThatWasNotPromoted(t *testing.T) {
	w := newWorld(t, "triggers: {drift: true, schedule: '@hourly'}"+listing).commit("v2", "a z:changed").change("a:changed z:changed")
	w.findBranchMoved().land("c1", "a z:changed").wait().expect("OutOfSync DriftUnknown").wrote("v1 a", "unpinned a")

	// v1 would undo the capture, even where the rest of the branch changes nothing.
	w.commit("v3", "a z").change("a:changed z").findNothing().wait().expect("OutOfSync Drifted").wrote("v1 a", "unpinned a", "unpinned a")
}

func TestAScheduleWaitsForTheCaptureAndAppliesIt(t *testing.T) {
	w := switched(t, "triggers: {drift: true, schedule: '@hourly'}"+listing).after(time.Hour).expect(waiting)
	w.land("c1", "a").succeed("a").expect("Synced Healthy", "Schedule c1")
}

func TestACaptureDoesNotEndARollback(t *testing.T) {
	onEachExecutor(t, capturing, func(w *world) {
		w.change("a:changed").rollBack("a z:changed")
		w.Expect(w.lastWriteBack().Spec.Cancel).To(BeTrue(), "its values are gone")
		w.endWriteBack(api.PhaseCancelled, api.ReasonCancelled).change("a:changed z:changed").wait().expect("OutOfSync RolledBack", second).wrote("v2 a")
	})
}

func TestCapturesBackOffAndStop(t *testing.T) {
	w := switched(t, capturing+", failureLimit: 2")
	w.endWriteBack(api.PhaseFailed, api.ReasonPushRejected).after(30 * time.Second).expect("Error BackingOff").wrote("v1 a")
	w.after(time.Second).endWriteBack(api.PhaseFailed, api.ReasonPushRejected).wait().expect("Error FailureLimit").wrote("v1 a", "v1 a")
	w.commit("v2", "a:changed").expect(waiting).wrote("v1 a", "v1 a", "v1 a")
	w.endWriteBack(api.PhaseFailed, api.ReasonPushRejected).queue("").succeed("a").expect("Synced Healthy")

	switched(t, capturing).endWriteBack(api.PhaseFailed, api.ReasonOutcomeUnknown).wait().expect("Error OutcomeUnknown").wrote("v1 a")

	w = switched(t, capturing).endWriteBack(api.PhaseFailed, api.ReasonPullRequestClosed).wait().expect("OutOfSync Cancelled")
	w.commit("v2", "a:changed").expect("Progressing Syncing", second).wrote("v1 a")
}

func TestAFightOverACapturedFieldEnds(t *testing.T) {
	flap := func(pause time.Duration) (w *world, runs []string) {
		w = newWorld(t, capturing)
		for n := range fightCommits {
			commit := fmt.Sprint("c", n)
			w.change("a:changed").land(commit, "a").succeed("a").after(pause)
			runs = append(runs, "Capture "+commit)
		}
		return w.change("a:changed").wait(), runs
	}
	w, runs := flap(time.Minute)
	w.expect("Error Fight", runs...).edit().expect(waiting, runs...)
	w, runs = flap(3 * time.Minute)
	w.expect(waiting, runs...)
}

func TestWhatCannotBeCapturedIsNotHealed(t *testing.T) {
	w := newWorld(t, capturing)
	w.facts.WriteBackOn = false
	w.Expect(w.after(0).expect("Synced Healthy").policy.Status.Applications[0].Message).To(ContainSubstring("--write-back off"))
	w.change("a:changed z:changed").after(driftSettle).succeed("a:changed z").commit("v2", "a:changed z").wait().expect("Error Drifted", "Drift v1 z").wrote()
	w.Expect(w.policy.Status.Message).To(ContainSubstring("--write-back off"))

	switched(t, capturing+", suspend: true").wait().expect("OutOfSync Drifted").wrote()
	switched(t, strings.Replace(capturing, "capture: {", "capture: {source: {position: 2}, ", 1)).wait().expect("Error InvalidSpec").wrote()
	w.Expect(newWorld(t, strings.Replace(capturing, "kind: A", "kind: Secret", 1)).policy.Status.Reason).To(Equal(api.ReasonInvalidSpec))
}

func TestACaptureStartsNoSequence(t *testing.T) {
	// The leader follows the same branch, and has none of the listed resources.
	run := func(leader string) *world {
		w := newWorld(t, capturing+", sequence: {steps: [{name: dev, applications: [dev]}, {name: prod, applications: [app]}]}")
		w.policy.Spec.Applications = nil
		show := func(target, resources string) {
			dev := (&world{target: target, history: w.history[:1], began: w.began, resources: resources, patch: "metadata: {name: dev}"}).app()
			w.others = map[string]*argocd.Application{"dev": dev}
		}
		show("v1", "z")
		w.change("a:changed").wrote("v1 a")
		show("c1", leader)
		return w.land("c1", "a")
	}
	w := run("z").succeed("a").wait().expect("Synced Healthy", "Capture c1")
	w.Expect(w.facts.Sequences).To(BeEmpty())
	w.Expect(run("z:changed").facts.Sequences).To(HaveLen(1), "the capture had a commit for the leader beneath it")
}
