package chaos

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/chaos/checker"
)

// openPerApp keeps every queue busy, and leaves work for the later faults.
const openPerApp = 3

// disturbed is held until the last fault is over.
var disturbed sync.Mutex

func TestChaos(t *testing.T) {
	t.Parallel()
	disturbed.Lock()
	calm := sync.OnceFunc(disturbed.Unlock)
	defer calm()
	if *apps < 3 || *apps > 100 || *runs < 1 || *sequences < 0 || *rounds < 0 {
		t.Fatal("-apps must be from 3 to 100, -runs at least 1, and -sequences and -rounds not negative")
	}
	var trials []*trial
	for executor := range strings.SplitSeq(*executors, ",") {
		trial := newTrial(t, executor, *apps, map[requestKind]int{syncRequest: 10, stopCall: 10, holdWrite: 3, statusWrite: 3, otherWrite: 3, apply: 3})
		trial.startReplicas(controllerBinary, 2)
		trials = append(trials, trial)
	}
	perform(t, plan(), trials)
	calm()

	for _, trial := range trials {
		trial.drain(0, patience)
		report := trial.judge()
		// A record is written a moment after the last run has ended.
		wrong := func(finding checker.Finding) bool { return finding.Violation == checker.WrongRecord }
		for try := 0; try < 15 && slices.ContainsFunc(report.Findings, wrong) && trial.sleep(2*time.Second); try++ {
			report = trial.judge()
		}
		t.Log(trial.describe(report))
		for _, finding := range report.Findings {
			t.Errorf("%s: %s", trial.executor, finding)
		}
		trial.expectWorkDone(report)
	}
}

// expectWorkDone is there because a controller that does nothing, or claims to know nothing, breaks no promise.
func (t *trial) expectWorkDone(report checker.Report) {
	succeeded := func(outcome checker.Outcome) bool { return outcome.Phase == api.PhaseSucceeded }
	// The short run is little else than faults, so it gets some slack.
	t.Expect(count(report.Runs, succeeded)).To(BeNumerically(">", *runs/4-3), "%s: runs that succeeded", t.executor)
	t.Expect(count(report.Runs, endedAs(api.ReasonOutcomeUnknown))).To(BeNumerically("<=", *runs/20+5), "%s: unknown outcomes", t.executor)
	t.Expect(count(report.Sequences, succeeded)).To(BeNumerically(">=", *sequences/5), "%s: sequences that succeeded", t.executor)
}

// perform returns once the last action has been taken, and the last fault is over.
func perform(t *testing.T, actions []action, trials []*trial) {
	var striking sync.WaitGroup
	defer striking.Wait()
	busy := make([]sync.Mutex, len(lanes))
	for i, next := range actions {
		if timeoutWithin(t, 40*time.Second) {
			t.Errorf("-timeout leaves no time for the last %d of %d actions", len(actions)-i, len(actions))
			return
		}
		if f, ok := next.(fault); ok {
			lane := &busy[slices.IndexFunc(lanes, func(kinds []faultKind) bool { return slices.Contains(kinds, f.kind) })]
			lane.Lock()
			striking.Go(func() {
				defer lane.Unlock()
				f.strike(t, trials)
			})
			continue
		}
		for _, trial := range trials {
			if !trial.drain(openPerApp**apps, patience) {
				t.Errorf("%s: nothing moves any more", trial.executor)
				return
			}
			trial.do(next)
		}
	}
}
