package sequence

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

var hotfix = strings.Repeat("f", 40)

const toProd = "onFailure: Rollback, steps: [{name: staging, applications: [staging]}, {name: prod, applications: [prod], approval: {}}]"

// awaitingApproval returns a release that has passed staging. Both Applications had the previous commit.
func awaitingApproval(t *testing.T) (*world, *Sequence) {
	w := newWorld(t, "staging", "prod")
	w.sync("staging", previous)
	w.sync("prod", previous)
	return w, w.succeed(w.add(toProd), "staging")
}

// failGate records that another sequence's check has failed on staging's deployment of the release.
func (w *world) failGate(at time.Time) {
	verdict := api.GateVerdict{Sequence: "other", At: *lifecycle.Stamp(at), Failure: api.ReasonCheckFailed}
	w.apps["staging"].Deployed = deployed.Judge(w.apps["staging"].Deployed, []string{commit}, verdict)
}

func TestWhatStopsAReleaseThatWaitsForApproval(t *testing.T) {
	const goesOn = "^Running WaitingForApproval"
	for name, c := range map[string]struct {
		meanwhile func(*world)
		want      string
	}{
		"a hotfix": {func(w *world) { w.sync("prod", hotfix) }, `^Cancelled Superseded: Application "prod" was synced to fffffff \(run "run3" by alice\)`},
		"a hotfix in Argo CD": {func(w *world) {
			w.setApp("prod", "status: {history: [{id: 9, revision: "+hotfix+", deployedAt: '2030-01-01T01:00:00Z', initiatedBy: {username: bob}}]}")
		}, `^Cancelled Superseded.*fffffff \(a sync in Argo CD by bob\)`},
		"a hotfix that has failed": {func(w *world) { w.sync("prod", hotfix).Status.Operation.Result = "Failed" }, "^Cancelled Superseded"},
		"a dry run":                {func(w *world) { w.sync("prod", hotfix).Spec.DryRun = new(true) }, goesOn},
		"a heal":                   {func(w *world) { w.sync("prod", previous) }, goesOn},
		"new parameters on the same revision": {func(w *world) {
			w.record()
			w.apps["prod"].Deployed.Current.SourceDigest = "old"
			w.sync("prod", previous).Status.Operation.SourceDigest = "new"
		}, goesOn},
		"a heal by a short SHA":                 {func(w *world) { w.sync("prod", previous[:7]) }, goesOn},
		"staging is rolled back by a short SHA": {func(w *world) { w.sync("staging", previous[:7]) }, "^Cancelled RolledBack"},
		"a sync of the release":                 {func(w *world) { w.sync("prod", commit) }, goesOn},
		"an older sequence that lands late": {func(w *world) {
			decided := api.NewInstant(w.now.Add(-time.Second))
			run := w.sync("prod", hotfix)
			run.Spec.Origin, run.Spec.Promotion = &api.Origin{Sequence: "older"}, &api.Promotion{DecidedAt: decided}
		}, goesOn},
		"staging moves on":                   {func(w *world) { w.sync("staging", hotfix) }, goesOn},
		"staging moves on, and returns":      {func(w *world) { w.sync("staging", hotfix); w.sync("staging", commit) }, goesOn},
		"staging is rolled back":             {func(w *world) { w.sync("staging", previous) }, `^Cancelled RolledBack.*"staging" has been rolled back.*bbbbbbb.*alice`},
		"staging is rolled back past it":     {func(w *world) { w.sync("staging", hotfix); w.sync("staging", previous) }, "^Cancelled RolledBack"},
		"staging fails a later gate":         {func(w *world) { w.failGate(w.now.Add(time.Minute)) }, `^Cancelled GateFailed.*CheckFailed, in sequence "other"`},
		"staging had failed an earlier gate": {func(w *world) { w.failGate(w.now) }, goesOn},
	} {
		for _, approved := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", approved ", approved), func(t *testing.T) {
				w, s := awaitingApproval(t)
				c.meanwhile(w)
				if !approved {
					w.Expect(state(w.settle(s))).To(MatchRegexp(c.want))
				}
				w.approveAs(s, "prod", "boss")
				if c.want == goesOn {
					w.Expect(state(w.succeed(s, "prod"))).To(HavePrefix("Succeeded"))
					return
				}
				w.Expect(state(s)).To(MatchRegexp(c.want))
				w.Expect(w.created).To(Equal([]string{"s1:staging"}), "nothing is synced, and nothing rolled back")
			})
		}
	}
}

func TestARollbackOfStagingStopsOnlyTheSyncsThatHaveNotStarted(t *testing.T) {
	w := newWorld(t, "staging", "eu", "us")
	w.sync("staging", previous)
	s := w.succeed(w.add("steps: [{name: staging, applications: [staging]}, {name: prod, applications: [eu, us]}]"), "staging")
	waiting := w.queue(s, "us")
	w.sync("staging", previous)
	w.Expect(state(w.settle(s))).To(HavePrefix("Terminating RolledBack"))
	w.Expect([]bool{w.syncOf(s, "eu").Spec.Cancel, waiting.Spec.Cancel}).To(Equal([]bool{false, true}))
}

func TestTheSyncControllerHasTheLastWord(t *testing.T) {
	w := newWorld(t, "a", "b")
	s := w.add("onFailure: Rollback, steps: [{name: a, applications: [a, b], maxFailures: 1}]")
	w.queue(s, "b").Status.RunStatus = api.RunStatus{Phase: api.PhaseCancelled, Reason: api.ReasonSuperseded, Message: "It has fffffff."}
	w.Expect(state(w.succeed(s, "a"))).To(MatchRegexp(`^Cancelled Superseded.*"b".*It has fffffff`))
	w.Expect(s.Status.Rollback).To(BeEmpty())

	s = w.end(w.add("onFailure: Rollback, steps: [{name: b, applications: [b]}]"), "b", api.PhaseFailed, api.ReasonDegraded)
	rollback := w.children[ChildName(s, roleRollback, "b")]
	w.Expect(rollback.Spec.Promotion.DecidedAt).To(Equal(s.Status.DecidedAt))
	rollback.Status.Phase, rollback.Status.Reason = api.PhaseCancelled, api.ReasonSuperseded
	w.Expect(w.settle(s).Status.Steps[0].Applications[0].Rollback).To(Equal(api.RollbackOfAppSyncedSince))
}

func TestWhatSupersedesASequenceThatWaitsToStart(t *testing.T) {
	for revision, afterAPolicy := range map[string]string{
		commit: "Cancelled Superseded", commit[:7]: "Cancelled Superseded", "v1.2.3": "Cancelled Superseded",
		"release": "Running Syncing", "1.x": "Running Syncing",
	} {
		for policy, want := range map[string]string{"": "Cancelled Superseded", "follow": afterAPolicy} {
			t.Run(revision+"/"+policy, func(t *testing.T) {
				w := newWorld(t, "prod")
				s := w.add("suspend: true, sync: {revision: " + revision + "}, steps: [{name: prod, applications: [prod]}]")
				w.sync("prod", hotfix).Spec.Origin = &api.Origin{Policy: policy}
				s.Spec.Suspend = false
				settle(&s.Status.Pins[0], commit)
				w.Expect(state(w.settle(s))).To(HavePrefix(want))
			})
		}
	}
}

func TestARetryOfASequenceThatSyncedNothingIsAsOldAsThat(t *testing.T) {
	const prod = "suspend: true, steps: [{name: prod, applications: [prod]}]"
	cancel := func(w *world, s *Sequence) { s.Spec.Cancel = true; w.settle(s) }
	for name, c := range map[string]struct {
		// end ends the sequence after the hotfix. The last sequence is then retried.
		end          func(*world, *Sequence)
		fields, want string
	}{
		"superseded as it started": {func(w *world, s *Sequence) { s.Spec.Suspend = false; w.settle(s) }, "", "Cancelled Superseded"},
		"cancelled as it waited":   {cancel, "", "Cancelled Superseded"},
		"the same, if asked to":    {cancel, "allowOlder: true", "Running Syncing"},
		"a retry that was refused": {func(w *world, s *Sequence) {
			cancel(w, s)
			w.apps["prod"].AutoSync = true
			w.Expect(state(w.add("retryOf: s1"))).To(HavePrefix("Failed AutoSyncEnabled"))
			w.apps["prod"].AutoSync = false
		}, "", "Cancelled Superseded"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "prod")
			s := w.add(prod)
			w.sync("prod", hotfix)
			c.end(w, s)
			w.Expect(state(w.add(fmt.Sprintf("retryOf: s%d, %s", len(w.sequences), c.fields)))).To(HavePrefix(c.want))
		})
	}

	// A branch is resolved anew, but an image in the spec is as old as the spec.
	for writeBack, want := range map[string]string{"": "Running Pinning", "writeBack: {" + bump + "}": "Cancelled Superseded"} {
		t.Run("on a branch, "+want, func(t *testing.T) {
			w := newGitWorld(t, "a")
			cancel(w, w.add("suspend: true, steps: [{name: a, applications: [a], "+writeBack+"}]"))
			w.sync("a", hotfix)
			w.Expect(state(w.add("retryOf: s1"))).To(HavePrefix(want))
		})
	}
}

func TestASequenceWithoutDecidedAtGoesByItsStart(t *testing.T) {
	w, s := awaitingApproval(t)
	s.Status.DecidedAt = nil
	w.sync("prod", hotfix)
	w.Expect(state(w.settle(s))).To(HavePrefix("Cancelled Superseded"))

	// Its runs count as decided when they began, which must not keep it from undoing them.
	s = w.add("onFailure: Rollback, steps: [{name: prod, applications: [prod]}]")
	run := w.syncOf(s, "prod")
	s.Status.DecidedAt, run.Spec.Promotion.DecidedAt, run.Status.Operation.RequestedAt = nil, nil, *api.NewInstant(w.now.Add(time.Minute))
	w.end(s, "prod", api.PhaseFailed, api.ReasonDegraded)
	undo := w.children[ChildName(s, roleRollback, "prod")].Spec
	w.Expect(deployed.Superseding(w.apps["prod"].Deployed, []string{previous}, undo.Promotion.DecidedAt.Time)).To(BeNil())
}

func TestAStepThatCommitsPutsNothingOverAHotfix(t *testing.T) {
	const spec = atCommit + "steps: [{name: a, applications: [a], approval: {}, writeBack: {" + bump + ", allowBranchMoved: true, pullRequest: {}}}]"
	w := newGitWorld(t, "a")
	s := w.add(spec)
	w.sync("a", hotfix)
	w.Expect(state(w.approveAs(s, "a", "boss"))).To(HavePrefix("Cancelled Superseded"))
	w.Expect(w.created).To(BeEmpty())

	s = w.report(w.approveAs(w.add(spec), "a", "boss"), roleWriteBack, "a", api.PhaseRunning, api.ReasonWaitingForMerge, "")
	w.sync("a", previous)
	w.Expect(state(w.settle(s))).To(HavePrefix("Terminating Superseded"))
	w.Expect(w.writeBack(s, roleWriteBack, "a").Spec.Cancel).To(BeTrue())
}

func TestAutoSyncOfTheSequencesOwnCommitSupersedesNothing(t *testing.T) {
	w := newGitWorld(t, "a", "b")
	s := w.add(twoBumps)
	for _, app := range []string{"a", "b"} {
		w.setApp(app, "spec: {source: {targetRevision: main}}, "+
			"status: {history: [{revision: '"+string(c1)+"', deployedAt: '2030-01-01T00:00:05Z', initiatedBy: {automated: true}}]}")
	}
	w.Expect(state(w.after(s, 10))).To(HavePrefix("Running Committing"))
	w.commit(w.succeed(w.commit(s, roleWriteBack, "a", c1), "a"), roleWriteBack, "b", c2)
	w.Expect(deployed.Superseding(w.apps["b"].Deployed, []string{string(c2)}, w.syncOf(s, "b").Spec.Promotion.DecidedAt.Time)).To(BeNil())
}

func TestWhatARetrySyncs(t *testing.T) {
	for name, c := range map[string]struct {
		app, revision, fields string
		// first is the Application that the retry syncs first. It is empty if the retry is superseded.
		first string
	}{
		"after a heal":                       {"prod", previous, "", "prod"},
		"after a hotfix":                     {"prod", hotfix, "", ""},
		"after a hotfix, if asked to":        {"prod", hotfix, "allowOlder: true", "prod"},
		"when staging has moved on":          {"staging", hotfix, "", "prod"},
		"when staging is rolled back":        {"staging", previous, "", ""},
		"the same, if asked to":              {"staging", previous, "allowOlder: true", "staging"},
		"when a new gate would judge others": {"staging", hotfix, "allowOlder: true, steps: [{name: staging, applications: [staging], soak: 9}]", "staging"},
	} {
		t.Run(name, func(t *testing.T) {
			w, original := awaitingApproval(t)
			original.Spec.Cancel = true
			w.settle(original)
			w.sync(c.app, c.revision)
			w.created = nil
			s := w.approveAs(w.add("retryOf: s1, "+c.fields), "prod", "boss")
			if c.first == "" {
				w.Expect(state(s)).To(MatchRegexp(`^Cancelled Superseded.*"` + c.app + `".*--allow-older`))
				w.Expect(w.created).To(BeEmpty())
				return
			}
			w.Expect(w.created).To(Equal([]string{"s2:" + c.first}))
			w.Expect(w.syncOf(s, c.first).Spec.Promotion.DecidedAt.Equal(original.Status.DecidedAt.Time)).To(Equal(c.fields == ""))
		})
	}
}

func TestARetryOfARetryKeepsASoakThatWasPassed(t *testing.T) {
	cancel := func(w *world, s *Sequence) { s.Spec.Cancel = true; w.settle(s) }
	for name, c := range map[string]struct {
		// fields are those of the first retry, and end ends it.
		fields      string
		end         func(*world, *Sequence)
		ended, want string
	}{
		"superseded":             {"", func(*world, *Sequence) {}, "Cancelled Superseded", "Running WaitingForApproval"},
		"cancelled as it waited": {"suspend: true, allowOlder: true", cancel, "Cancelled Cancelled", "Running WaitingForApproval"},
		"unless a gate has failed meanwhile": {"suspend: true, allowOlder: true", func(w *world, s *Sequence) {
			w.failGate(w.now.Add(time.Second))
			w.after(s, 60)
			cancel(w, s)
		}, "Cancelled Cancelled", "Running Soaking"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "staging", "prod")
			cancel(w, w.after(w.succeed(w.add(fmt.Sprintf(soaked, "approval: {}")), "staging"), 600))
			w.sync("prod", hotfix)
			first := w.add("retryOf: s1, " + c.fields)
			c.end(w, first)
			w.Expect(state(first)).To(HavePrefix(c.ended))
			w.Expect(state(w.add("retryOf: s2, allowOlder: true"))).To(HavePrefix(c.want))
			w.Expect(w.created).To(Equal([]string{"s1:staging"}))
		})
	}
}

func TestAnApproverIsToldWhatAllowOlderOverwrites(t *testing.T) {
	for name, c := range map[string]struct{ synced, revision, fields, want string }{
		"a hotfix":           {"us", hotfix, "allowOlder: true", `overwrite: fffffff \(run "run2" by alice\) on us, bbbbbbb .* on eu\.$`},
		"not the release":    {"us", commit, "allowOlder: true", `overwrite: bbbbbbb \(run "run0" by alice\) on eu\.$`},
		"without allowOlder": {"us", previous, "", "approve s2`\\.$"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "eu", "us")
			w.sync("eu", previous)
			w.sync("us", previous)
			original := w.add("steps: [{name: prod, applications: [eu, us], approval: {}}]")
			original.Spec.Cancel = true
			w.settle(original)
			w.sync(c.synced, c.revision)
			w.Expect(state(w.add("retryOf: s1, " + c.fields))).To(MatchRegexp("^Running WaitingForApproval.*" + c.want))
		})
	}
}

func TestARetryDoesNotBringBackACommitThatWasRolledBackToItsPin(t *testing.T) {
	w := newGitWorld(t, "a", "b")
	w.sync("a", commit)
	w.failInB("")
	w.sync("a", commit)
	w.Expect(state(w.add("retryOf: s1"))).To(MatchRegexp(`^Cancelled Superseded: Application "a"`))
}

func TestASyncThatIsUnderWayEndsASoak(t *testing.T) {
	for revision, want := range map[string]string{commit: "Running Soaking", hotfix: "Failed Overtaken"} {
		w := newWorld(t, "a")
		s := w.succeed(w.add("steps: [{name: a, applications: [a], soak: 60}]"), "a")
		w.setApp("a", "operation: {sync: {}}, status: {operationState: {phase: Running, syncResult: {revision: "+revision+", resources: [{kind: A, name: a}]}}}")
		w.Expect(state(w.settle(s))).To(HavePrefix(want))
	}
}

const soaked = "steps: [{name: staging, applications: [staging], soak: 600}, {name: prod, applications: [prod], %s}]"

func TestWhoWaitsForASoak(t *testing.T) {
	pipeline := fmt.Sprintf(soaked, "")
	const soaking, waiting = "Running Soaking", "Queued WaitingForTurn"
	for name, c := range map[string]struct {
		later []string
		// want has the state of the soaking sequence, and then those of the later ones.
		want []string
	}{
		"a newer release":           {[]string{pipeline}, []string{soaking, waiting}},
		"only the newest":           {[]string{pipeline, pipeline, pipeline}, []string{soaking, "Cancelled Superseded", "Cancelled Superseded", waiting}},
		"one that does less":        {[]string{pipeline, "steps: [{name: a, applications: [prod]}]"}, []string{soaking, waiting, waiting}},
		"one that syncs a part":     {[]string{pipeline, "sync: {resources: [{kind: A, name: a}]}, " + pipeline}, []string{soaking, waiting, waiting}},
		"one that is suspended":     {[]string{pipeline, "suspend: true, " + pipeline}, []string{soaking, waiting, "Pending Suspended"}},
		"one of what it is done on": {[]string{"steps: [{name: a, applications: [dev]}]"}, []string{soaking, "Running Syncing"}},
		"a hotfix with Replace":     {[]string{"concurrencyPolicy: Replace, " + pipeline}, []string{"Cancelled Replaced", "Running Syncing"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "dev", "staging", "prod")
			w.succeed(w.add(strings.Replace(pipeline, "[", "[{name: dev, applications: [dev]}, ", 1)), "dev", "staging")
			for _, spec := range c.later {
				w.add(spec)
			}
			for i, s := range w.sequences {
				w.Expect(state(w.settle(s))).To(HavePrefix(c.want[i]), s.Name)
			}
		})
	}
}

func TestReleasesThatComeFasterThanTheSoakStillReachProd(t *testing.T) {
	for _, prod := range []string{"", "soak: 600", "approval: {}", "approval: {}, soak: 900"} {
		w := newWorld(t, "staging", "prod")
		var reached []string
		for minute := range 120 {
			if minute%3 == 0 {
				w.add(fmt.Sprintf("sync: {revision: %s%03d}, "+soaked, commit[3:], minute, prod))
			}
			for _, s := range w.sequences {
				if s.Status.Reason == api.ReasonWaitingForApproval && w.now.Sub(s.Status.Steps[1].ApprovalRequestedAt.Time) >= 4*time.Minute {
					w.approveAs(s, "prod", "boss")
				}
				w.settle(s)
				for _, app := range []string{"staging", "prod"} {
					if run := w.syncOf(s, app); run != nil && !run.Status.Phase.Finished() {
						if w.succeed(s, app); app == "prod" {
							reached = append(reached, *run.Spec.Revision)
						}
					}
				}
			}
			w.now = w.now.Add(time.Minute)
		}
		w.Expect(len(reached)).To(BeNumerically(">=", 4), prod)
		w.Expect(slices.IsSorted(reached)).To(BeTrue(), "prod never goes back: %v", reached)
		w.Expect(reached[len(reached)-1]).To(WithTransform(func(r string) bool { return r[37:] >= "075" }, BeTrue()), "no backlog builds up: %v", reached)
		for _, s := range w.sequences {
			for _, step := range s.Status.Steps {
				w.Expect(step.Soak == nil || step.Soak.Passed || !step.Phase.Finished()).To(BeTrue(), "%s: a soak of %s was cut short", prod, s.Name)
			}
		}
	}
}
