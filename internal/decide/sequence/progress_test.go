package sequence

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestOnlyProgress(t *testing.T) {
	end := func(phase api.Phase, reason api.Reason, apps ...string) func(*world, *Sequence) {
		return func(w *world, s *Sequence) {
			for _, app := range apps {
				status := &w.children[ChildName(s, roleSync, app)].Status
				status.Phase, status.Reason, status.Revision = phase, reason, commit
			}
		}
	}
	for name, c := range map[string]struct {
		step   string
		change func(*world, *Sequence)
		want   bool
	}{
		"one of two syncs succeeds":    {"", end(api.PhaseSucceeded, api.ReasonHealthy, "a"), true},
		"a failure is tolerated":       {"maxFailures: 1", end(api.PhaseFailed, api.ReasonSyncFailed, "a"), true},
		"a failure ends the step":      {"", end(api.PhaseFailed, api.ReasonSyncFailed, "a"), false},
		"both succeed":                 {"", end(api.PhaseSucceeded, api.ReasonHealthy, "a", "b"), false},
		"the next is claimed":          {"maxParallel: 1", end(api.PhaseSucceeded, api.ReasonHealthy, "a"), false},
		"the sequence is cancelled":    {"", func(_ *world, s *Sequence) { s.Spec.Cancel = true }, false},
		"the spec has changed":         {"", func(_ *world, s *Sequence) { s.Generation++ }, false},
		"a run is first seen to exist": {"", func(_ *world, s *Sequence) { s.Status.Steps[0].Applications[0].Phase = api.StepPending }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "a", "b")
			stored := w.add("steps: [{name: all, applications: [a, b], " + c.step + "}]")
			c.change(w, stored)
			next := stored.DeepCopy()
			actions := Advance(next, Facts{Apps: w.apps, Children: w.children}, w.now)
			w.Expect(OnlyProgress(stored, next, actions)).To(Equal(c.want))
		})
	}
}
