package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const soaking = ", sequence: {steps: [{name: dev, applications: [app], soak: 10m}]}"

func sha(n int) string { return fmt.Sprintf("c%039d", n) }

// promote lets minutes pass while the policy's sequences run. Each of their syncs succeeds at once.
func (w *world) promote(minutes int) *world {
	for range 3 * minutes {
		for n, s := range w.facts.Sequences {
			if s.UID == "" {
				s.UID, s.ResourceVersion, s.CreationTimestamp = types.UID(s.Name), strconv.Itoa(n+1), *lifecycle.Stamp(w.now)
			}
			if !s.Status.Phase.Finished() {
				w.advanceSequence(s)
			}
		}
		w.after(20 * time.Second)
	}
	return w
}

func (w *world) advanceSequence(s *sequence.Sequence) {
	facts := sequence.Facts{
		Apps: w.facts.Apps, Current: true, Refreshed: map[string]time.Time{"app": w.now}, Children: map[string]*api.ApplicationSync{},
		Others: slices.DeleteFunc(slices.Clone(w.facts.Sequences), func(other *sequence.Sequence) bool { return other.Status.Phase.Finished() }),
	}
	for _, run := range w.facts.Runs["app"] {
		if lifecycle.OriginOf(run).Sequence == s.Name {
			facts.Children[run.Name] = run
		}
	}
	for _, run := range sequence.Advance(s, facts, w.now).Create {
		w.facts.Runs["app"] = append(w.facts.Runs["app"], run)
		w.succeed("a")
	}
}

// sequenceStates gives the policy's sequences, each as its phase and the number of the commit that it has pinned.
func (w *world) sequenceStates() (states []string) {
	for _, s := range w.facts.Sequences {
		state := string(s.Status.Phase)
		for _, pin := range s.Status.Pins {
			if n, err := strconv.Atoi(strings.TrimPrefix(pin.Revision, "c")); err == nil {
				state += fmt.Sprint(" ", n)
			}
		}
		states = append(states, state)
	}
	return states
}

func TestASoakFinishesHoweverFastTheCommitsCome(t *testing.T) {
	w := newWorld(t, onCommit+soaking)
	for n := 1; n <= 3; n++ {
		w.commit(sha(n), "a:changed").promote(3)
	}
	w.Expect(w.sequenceStates()).To(HaveExactElements("Running 1", "Queued"))
	w.Expect(w.promote(5).sequenceStates()).To(HaveExactElements("Succeeded 1", "Running 3"))
	w.Expect(w.promote(10).sequenceStates()).To(HaveExactElements("Succeeded 1", "Succeeded 3"))
	w.expect("Synced Healthy", "NewRevision "+sha(1), "NewRevision "+sha(3))
}

func TestAChangedSourceReplacesTheSequenceThatWaits(t *testing.T) {
	w := newWorld(t, onCommit+soaking).commit(sha(1), "a:changed").promote(3).commit(sha(2), "a:changed").promote(1)
	w.patch = "spec: {source: {targetRevision: other}}, status: {sync: {comparedTo: {source: {targetRevision: other}}}}"
	w.Expect(w.commit(sha(3), "a:changed").promote(25).sequenceStates()[1:]).To(HaveExactElements("Cancelled", "Succeeded 3"))
}

func TestASequenceThatWaitsForItsTurnDoesNotUndoARollback(t *testing.T) {
	waiting := func() *world {
		w := newWorld(t, onCommit+soaking).commit(sha(1), "a:changed").promote(3).commit(sha(2), "a:changed").promote(1)
		return w.queue("revision: v1")
	}
	w := waiting().succeed("a:changed").promote(12).expect("OutOfSync RolledBack", "NewRevision "+sha(1))
	w.Expect(w.sequenceStates()[1:]).To(HaveExactElements("Cancelled"))
	w.Expect(w.commit(sha(3), "a:changed").promote(3).sequenceStates()[2:]).To(HaveExactElements("Running 3"))

	// It may get its turn, and pin its commit, before the policy has seen the rollback end.
	w = waiting()
	w.finish(w.last(), api.PhaseSucceeded, api.ReasonHealthy)
	w.pin(1, sha(2), lifecycle.State{Phase: api.PhaseRunning})
	w.facts.Sequences[1].Status.DecidedAt = api.NewInstant(w.now.Add(time.Millisecond))
	w.Expect(w.after(time.Second).sequenceStates()).To(HaveExactElements("Running 1", "Cancelled 2"))
}

// pin gives the nth sequence a revision and a state.
func (w *world) pin(n int, revision string, state lifecycle.State) {
	status := &w.facts.Sequences[n].Status
	status.StartedAt, status.Digest, status.Pins = lifecycle.Stamp(w.now), "digest", []api.Pin{{Revision: revision}}
	status.Steps = []api.StepStatus{{Name: "dev", Applications: []api.ApplicationResult{{Name: "app", Pins: []api.Count{0}}}}}
	lifecycle.Enter(&status.RunStatus, state, 0, w.now)
}

func TestASequenceThatWasStoppedForItsRevisionsIsNotMadeAgain(t *testing.T) {
	for _, triggers := range []string{onCommit, "triggers: {schedule: '@hourly'}"} {
		for _, reason := range []api.Reason{api.ReasonSuperseded, api.ReasonRolledBack, api.ReasonGateFailed} {
			w := newWorld(t, triggers+soaking).commit("v2", "a:changed").after(time.Hour)
			w.pin(0, "v2", lifecycle.State{Phase: api.PhaseCancelled, Reason: reason})
			w.Expect(w.wait().edit().wait().facts.Sequences).To(HaveLen(1), "%s %s", triggers, reason)
			w.Expect(w.commit("v3", "a:changed").after(time.Hour).facts.Sequences).To(HaveExactElements(Not(BeNil()), HaveField("Spec.RetryOf", "")))
		}
	}
}

func TestASequenceThatThePolicysOwnCaptureHasSupersededIsMadeAgain(t *testing.T) {
	w := newWorld(t, capturing+", sequence: {steps: [{name: prod, applications: [app], approval: {required: 1}}]}")
	w.commit(sha(1), "a").promote(1).change("a:changed").wrote("v1 a")
	w.land(sha(2), "a").succeed("a").promote(1)
	w.Expect(w.facts.Sequences[0].Status.Reason).To(Equal(api.ReasonSuperseded))
	w.Expect(w.promote(5).sequenceStates()).To(HaveExactElements("Cancelled 1", HaveSuffix(" 2")), "the other Applications still need the first commit")
}

func TestASequenceForEachCommit(t *testing.T) {
	w := newWorld(t, onCommit+", sequence: {steps: [{name: dev, applications: [app]}]}")
	w.Expect(w.facts.Sequences).To(BeEmpty())
	w.commit("v2", "a").commit("v3", "a:changed")
	w.Expect(w.facts.Sequences).To(HaveLen(1), "one that has not started takes the newest")
	w.pin(0, "v4", lifecycle.State{Phase: api.PhaseRunning})
	w.Expect(w.commit("v4", "a:changed").facts.Sequences).To(HaveLen(1), "it has that commit")
	w.Expect(w.commit("v5", "a:changed").facts.Sequences).To(HaveLen(2))

	w.pin(1, "v5", lifecycle.State{Phase: api.PhaseFailed, Reason: api.ReasonApplicationFailed})
	w.after(0).expect("Error BackingOff").after(time.Minute)
	w.Expect(w.facts.Sequences[2].Spec.RetryOf).To(Equal(w.facts.Sequences[1].Name))
	w.pin(2, "v5", lifecycle.State{Phase: api.PhaseFailed, Reason: api.ReasonApplicationFailed})
	w.facts.Sequences[2].Status.Rollback = api.RollbackComplete
	w.Expect(w.after(time.Hour).expect("OutOfSync RolledBack").facts.Sequences).To(HaveLen(3))
}
