package view

import (
	"fmt"
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// PickupGrace is how long a new run may go unseen by the controller before that is worth saying.
const PickupGrace = 5 * time.Second

// Unseen reports whether no controller has written to a run.
func Unseen(run runclient.Run) bool {
	return run.Status().Reason == v1alpha1.ReasonWaitingForController
}

func subject(run runclient.Run) string {
	switch {
	case run.Sync != nil:
		return run.Sync.Spec.Application
	case run.WriteBack != nil:
		return "write-back of " + Some(run.WriteBack.Spec.Applications())
	default:
		return run.Name()
	}
}

// Live draws the runs as they are now. waited is for how long they have been followed.
func Live(runs []runclient.Run, waited time.Duration, now time.Time) []screen.Line {
	// What has ended comes last, where a short terminal cuts.
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b runclient.Run) int {
		rank := map[bool]int{true: 1}
		return rank[a.Finished()] - rank[b.Finished()]
	})
	var rows, trees []screen.Line
	for _, run := range runs {
		status := run.Status()
		headline := screen.Line{
			screen.Bold.Of(subject(run)), phase(status.Phase), plain(status.Reason), plain(elapsed(run.Summary(), now)), plain(when(newsworthy(run, waited), status.Message)),
		}
		if run.Sequence != nil && len(run.Sequence.Status.Steps) > 0 {
			trees = slices.Concat(trees, screen.Table([]screen.Line{headline}), tree(run.Sequence, true))
		} else {
			rows = append(rows, headline)
		}
	}
	return append(screen.Table(rows), trees...)
}

// newsworthy is false while a new run may still be about to be picked up.
func newsworthy(run runclient.Run, waited time.Duration) bool {
	return !Unseen(run) || waited >= PickupGrace
}

// Log turns the states of runs into a line for each change, for where there is no terminal.
type Log struct {
	// said has the last line about each run, step and Application.
	said map[string]string
}

// Changes returns what is new about a run. Its end is left to Result.
func (l *Log) Changes(run runclient.Run, waited time.Duration, now time.Time) (lines []screen.Line) {
	if l.said == nil {
		l.said = map[string]string{}
	}
	say := func(about string, phase v1alpha1.StepPhase, reason v1alpha1.Reason, message string) {
		text := fmt.Sprintf("%s  %s%s  %s", about, phase, when(reason != "", " ("+string(reason)+")"), message)
		if key := string(run.Object().GetUID()) + about; l.said[key] != text {
			l.said[key], lines = text, append(lines, screen.Linef("%s  %s", now.UTC().Format("15:04:05Z"), text))
		}
	}
	status := run.Status()
	// At other times a sequence only repeats one of its steps.
	ownState := run.Sequence == nil || run.Sequence.Status.CurrentStep == "" || status.Reason == v1alpha1.ReasonRollingBack
	if ownState && !run.Finished() && newsworthy(run, waited) {
		say(subject(run), v1alpha1.StepPhase(status.Phase), status.Reason, status.Message)
	}
	if run.Sequence != nil {
		logSteps(&run.Sequence.Status, say)
	}
	return lines
}

func logSteps(status *v1alpha1.ApplicationSyncSequenceStatus, say func(string, v1alpha1.StepPhase, v1alpha1.Reason, string)) {
	for _, step := range status.Steps {
		for _, written := range WriteBacksOf(step) {
			if written.Phase.Finished() {
				say(written.Role+" of step "+string(step.Name), written.Phase, written.Reason, written.detail())
			}
		}
		for _, entry := range step.Applications {
			if entry.Phase.Finished() {
				say("application "+entry.Name, entry.Phase, entry.Reason, entryDetail(status, entry))
			}
		}
		if step.Reason != "" && step.Reason != v1alpha1.ReasonWaitingForDependencies {
			say("step "+string(step.Name), step.Phase, step.Reason, step.Message)
		}
	}
}
