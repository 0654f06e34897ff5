package policy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// In these tests "app" is the last step's Application, and the first step's has the same manifests at every commit.

var atApproval = lifecycle.State{Phase: api.PhaseRunning, Reason: api.ReasonWaitingForApproval}

func promoting(t *testing.T, fields, leadersBranch string) *world {
	w := newWorld(t, onBoth+", sequence: {steps: [{name: dev, applications: [dev]}, {name: prod, applications: [app]}]"+fields+"}")
	source := strings.Replace(source, "main", leadersBranch, 1)
	w.policy.Spec.Applications, w.others = nil, map[string]*argocd.Application{"dev": fixture.App(fmt.Sprintf(
		"metadata: {name: dev}, spec: {source: %s}, status: {health: {status: Healthy}, sync: {status: Synced, revision: v1, comparedTo: {source: %[1]s}}}", source))}
	w.contents = fixture.Contents{"v1": manifests(1)}
	return w.after(time.Minute)
}

// releasing returns a world whose first sequence has pinned v2, which changes the last step alone.
func releasing(t *testing.T, state lifecycle.State) *world {
	w := promoting(t, "", "main").push("v2", manifests(2), "a:changed b")
	w.pin(0, "v2", state)
	return w.after(time.Second).after(time.Second)
}

func (w *world) expectSequences(n int) *world {
	w.THelper()
	w.Expect(w.facts.Sequences).To(HaveLen(n))
	return w
}

func TestWhichChangesOfALaterStepStartASequence(t *testing.T) {
	for _, test := range []struct {
		leadersBranch string
		leaders       []string
		rendered      content.Content
		want          int
	}{
		{"main", nil, manifests(1), 0},
		{"main", nil, manifests(2), 1},
		{"main", nil, unsteady, 1},
		{"main", []string{"dev"}, manifests(2), 1},
		{"develop", nil, manifests(2), 1},
		{"develop", nil, unsteady, 0},
		{"develop", []string{"dev"}, manifests(2), 0},
	} {
		w := promoting(t, "", test.leadersBranch)
		w.policy.Spec.Applications = test.leaders
		w.Expect(w.push("v2", test.rendered, "a").wait().facts.Sequences).To(HaveLen(test.want), "%+v", test)
	}
}

func TestASequenceSkipsWhatIsUnchangedUnlessToldNotTo(t *testing.T) {
	for fields, want := range map[string]bool{"": true, ", sync: {skipIfUnchanged: false}": false} {
		w := promoting(t, fields, "main").push("v2", manifests(2), "a")
		w.Expect(w.facts.Sequences[0].Spec.Sync.SkipIfUnchanged).To(HaveValue(Equal(want)))
	}
}

func TestOnlyACommitThatChangesSomethingFollowsASequence(t *testing.T) {
	for _, state := range []lifecycle.State{
		atApproval, {Phase: api.PhaseRunning, Reason: api.ReasonSoaking}, {Phase: api.PhaseCancelled, Reason: api.ReasonRolledBack}, {Phase: api.PhaseCancelled},
	} {
		releasing(t, state).unrelated().unrelated().wait().expectSequences(1).push("v3", manifests(3), "a:changed").expectSequences(2)
		releasing(t, state).unrelated().renderingOff().wait().expectSequences(1)
	}
}

func TestAnApplicationThatSeesACommitLateStartsNoSecondSequence(t *testing.T) {
	w := releasing(t, atApproval)
	w.contents["v3"] = manifests(3)
	w.pin(0, "v3", atApproval)
	w.push("v4", manifests(3), "a:changed").wait().expectSequences(1)

	// It is rendered only after the sequence has pinned a newer one.
	w = releasing(t, atApproval).commit("v3", "a:changed").after(2 * time.Second)
	w.pin(0, "v4", atApproval)
	w.contents["v3"], w.contents["v4"] = manifests(3), manifests(4)
	w.wait().expectSequences(1)
}

func TestContentThatReturnsGetsASequence(t *testing.T) {
	w := releasing(t, lifecycle.State{Phase: api.PhaseCancelled}).push("v3", manifests(1), "a").wait().expectSequences(1)
	w.push("v4", manifests(2), "a:changed").expectSequences(2)
}

func TestASequenceDoesNotWaitToDeployWhatGitHasTakenBack(t *testing.T) {
	w := releasing(t, atApproval).push("v3", manifests(1), "a").expectSequences(2)
	w.pin(1, "v3", lifecycle.State{Phase: api.PhaseSucceeded, Reason: api.ReasonUnchanged})
	w.facts.Sequences[1].Status.Steps[0].Applications[0].Reason = api.ReasonUnchanged
	w.Expect(w.after(time.Second).facts.Sequences[0].Status.Reason).To(Equal(api.ReasonSuperseded))
}

func TestASequenceThatHasDeployedWhatArgoCDNeverShowedIsFollowed(t *testing.T) {
	w := releasing(t, atApproval)
	w.contents["v3"] = manifests(3)
	w.pin(0, "v3", atApproval)
	w.push("v4", manifests(2), "a:changed").expectSequences(1)
	w.queue("revision: v3").last().Spec.Origin = &api.Origin{Policy: "p", Sequence: w.facts.Sequences[0].Name}
	w.succeed("a:changed")
	lifecycle.Enter(&w.facts.Sequences[0].Status.RunStatus, lifecycle.State{Phase: api.PhaseSucceeded}, 0, w.now)
	w.wait().expectSequences(2)
}

// changeDev makes the first step's Application show a commit with other manifests.
func (w *world) changeDev(revision string) *world {
	w.others["dev"].Compared.Revisions, w.contents[revision] = []string{revision}, fixture.Rendered(revision)
	return w.after(time.Second).after(time.Second)
}

// syncInSequence has the first sequence sync the last step's Application.
func (w *world) syncInSequence(revision string, reason api.Reason, resources string) *world {
	w.queue("revision: " + revision).last().Spec.Origin = &api.Origin{Policy: "p", Sequence: w.facts.Sequences[0].Name}
	if reason != api.ReasonHealthy {
		return w.end(api.PhaseFailed, reason, resources)
	}
	return w.succeed(resources)
}

func TestASequencesOwnRollbackStandsUntilThoseManifestsChange(t *testing.T) {
	rollBack := func(w *world) *world {
		status := &w.facts.Sequences[0].Status
		status.Rollback = api.RollbackRunning
		w.syncInSequence("v1", api.ReasonHealthy, "a:changed b")
		status.Rollback = api.RollbackComplete
		lifecycle.Enter(&status.RunStatus, lifecycle.State{Phase: api.PhaseFailed, Reason: api.ReasonApplicationFailed}, 0, w.now)
		return w.wait()
	}
	for _, reason := range []api.Reason{api.ReasonDegraded, api.ReasonHookFailed} {
		bad := func() *world {
			return releasing(t, lifecycle.State{Phase: api.PhaseRunning}).syncInSequence("v2", reason, "a b")
		}
		held := func() *world {
			return rollBack(bad().unrelated()).changeDev("d1").restart().wait().expect("OutOfSync RolledBack").expectSequences(1)
		}
		held().push("v3", manifests(3), "a:changed b").wait().expectSequences(2)
		held().push("v3", manifests(1), "a b").wait().expectSequences(2)
		held().queue("").succeed("a b").wait().expectSequences(2)

		upgraded := rollBack(bad())
		upgraded.policy.Status.Applications[0].Update.Held = ""
		upgraded.restart().changeDev("d1").wait().expectSequences(1)

		// The sequence that waits behind the bad one goes on only if it has a fix.
		w := bad().changeDev("d1").queue("revision: v1")
		w.last().Spec.Origin = &api.Origin{Policy: "p", Sequence: w.facts.Sequences[0].Name, Role: api.RoleRollback}
		w.Expect(w.after(time.Second).facts.Sequences[1].Status.Reason).To(Equal(api.ReasonSuperseded), "before the rollback has ended")
		w.succeed("a:changed b").wait().expectSequences(2)
		w = rollBack(bad().push("v3", manifests(3), "a:changed b")).expectSequences(2)
		w.Expect(w.facts.Sequences[1].Status.Reason).To(BeEmpty())
	}
}

func TestProdIsHealedBehindAWaitingRelease(t *testing.T) {
	w := releasing(t, atApproval).change("a:changed b:changed").after(driftSettle).expect("Progressing Syncing", "Drift v1 b")
	w.succeed("a:changed b").wait().expect("OutOfSync WaitingForApproval", "Drift v1 b").expectSequences(1)
}

func TestAnOutageOfTheRepoServerStartsNoSequenceAtFirst(t *testing.T) {
	down := func() *world {
		return promoting(t, "", "main").push("v2", failing, "a").after(renderPatience - time.Minute).expect("Progressing Rendering").expectSequences(0)
	}
	w := down()
	w.contents["v2"] = manifests(1)
	w.wait().expect("Synced Healthy").expectSequences(0)
	down().restart().after(time.Minute).expectSequences(1)

	promoting(t, "", "main").push("v2", failing, "a:changed").expectSequences(1)
	releasing(t, lifecycle.State{Phase: api.PhaseCancelled, Reason: api.ReasonRolledBack}).push("v3", failing, "a:changed").wait().expectSequences(1)
}
