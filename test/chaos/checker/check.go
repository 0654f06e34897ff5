package checker

import (
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Violation is a way to break a promise, after that promise's number.
type Violation string

// The violations.
const (
	FalseSuccess   Violation = "1 false Succeeded"
	WrongRecord    Violation = "1 wrong record"
	Overlap        Violation = "2 overlap"
	OutOfOrder     Violation = "2 out of order"
	DoubleSync     Violation = "3 double sync"
	Guess          Violation = "3 guessed outcome"
	NotStopped     Violation = "4 not stopped"
	Stuck          Violation = "4 stuck"
	NoReason       Violation = "5 no reason"
	GainedRights   Violation = "6 gained rights"
	ChangedOutcome Violation = "7 changed outcome"
)

// aftermath is how long an act that nothing can call back may still show in the history.
const aftermath = 30 * time.Second

// Truth is what the checker is told, because the API does not show it.
type Truth struct {
	// Images has, by commit, the image of the Deployment that is named after the Application.
	Images map[string]string
	// Stranger is a user who asks only for what they have no right to.
	Stranger string
	// Unfenced are the calls and applies that a frozen leader has made after losing its lease.
	Unfenced []Act
}

// Act is something done to an Application.
type Act struct {
	Application string
	Time        time.Time
}

// Finding is a broken promise.
type Finding struct {
	Violation
	Act
	Text string
}

func (f Finding) String() string {
	return fmt.Sprintf("promise %s, at %s, %s: %s", f.Violation, f.Time.Format("15:04:05.000"), f.Application, f.Text)
}

// Report is the verdict on a history.
type Report struct {
	Findings []Finding
	// OfFrozenLeader are the findings that follow an unfenced act on the same Application. They are not in Findings.
	OfFrozenLeader []Finding
	// Runs and Sequences count the outcomes.
	Runs, Sequences map[Outcome]int
	// Syncs is the number of runs whose sync began, and Foreign that of the syncs that were started elsewhere.
	Syncs, Foreign int
}

// Outcome is how a run or a sequence has ended.
type Outcome struct {
	Phase  api.Phase
	Reason api.Reason
}

type checker struct {
	Truth
	report    Report
	apps      map[string]*application
	runs      map[types.UID]*run
	sequences map[types.UID]*sequence
	hooks     map[string]types.UID
	// event is the one that is being looked at, and now its version.
	event Event
	now   version
}

// Check judges a history at whose end the controller has had the time to finish everything.
func Check(history []Event, truth Truth) Report {
	c := &checker{
		Truth: truth, report: Report{Runs: map[Outcome]int{}, Sequences: map[Outcome]int{}},
		apps: map[string]*application{}, runs: map[types.UID]*run{}, sequences: map[types.UID]*sequence{}, hooks: map[string]types.UID{},
	}
	last := map[types.UID]Event{}
	for _, event := range history {
		c.event, c.now, last[event.Object.GetUID()] = event, versionOf(event.Object), event
		switch object := event.Object.(type) {
		case *api.ApplicationSync:
			c.seeRun(object)
		case *api.ApplicationSyncSequence:
			c.seeSequence(object)
		case *unstructured.Unstructured:
			c.seeApplication(object)
		case *appsv1.Deployment:
			c.seeDeployment(object)
		case *batchv1.Job:
			c.seeHook(object)
		}
	}
	for _, event := range last {
		c.event = event
		what := leftOver(event)
		c.require(what == "", Stuck, "", "%s %s", event.Object.GetName(), what)
		if record, ok := event.Object.(*api.ApplicationDeployment); ok && !event.Deleted {
			c.checkRecord(record)
		}
	}
	return c.report
}

func (c *checker) require(holds bool, violation Violation, app, format string, args ...any) {
	if holds {
		return
	}
	finding := Finding{violation, Act{app, c.event.Seen}, fmt.Sprintf(format, args...)}
	// Being unfenced excuses a sync at the wrong time, and no wrong account of one.
	excusable := slices.Contains([]Violation{Overlap, OutOfOrder, DoubleSync, NotStopped}, violation)
	if excusable && slices.ContainsFunc(c.Unfenced, func(act Act) bool { return act.Application == app && c.follows(act.Time) }) {
		c.report.OfFrozenLeader = append(c.report.OfFrozenLeader, finding)
		return
	}
	c.report.Findings = append(c.report.Findings, finding)
}

func (c *checker) follows(t time.Time) bool {
	return !c.event.Seen.Before(t) && c.event.Seen.Before(t.Add(aftermath))
}

// checkStatus is for both kinds of run. It returns true if this change is the end.
func (c *checker) checkStatus(app string, before, after *api.RunStatus) bool {
	name := c.event.Object.GetName()
	if before.Phase.Finished() {
		c.require(before.Phase == after.Phase && before.Reason == after.Reason, ChangedOutcome, app,
			"%s went from %s (%s) to %s (%s)", name, before.Phase, before.Reason, after.Phase, after.Reason)
		return false
	}
	c.require(after.Reason != "" && after.Message != "", NoReason, app, "%s is %q and does not say why", name, after.Phase)
	return after.Phase.Finished()
}

// leftOver says what the controller has yet to do about an object, if anything.
func leftOver(event Event) string {
	var status *api.RunStatus
	switch object := event.Object.(type) {
	case *api.ApplicationSync:
		status = &object.Status.RunStatus
	case *api.ApplicationSyncSequence:
		status = &object.Status.RunStatus
	case *unstructured.Unstructured:
		if !event.Deleted && read(object).Operation.run() != "" {
			return "still has a run's operation"
		}
	case *batchv1.Job:
		if !event.Deleted && object.Annotations[hookMark] != "" && len(object.Finalizers) > 0 {
			return "is a hook of the engine's that still has its finalizer"
		}
	}
	switch finalizers := event.Object.GetFinalizers(); {
	case event.Deleted, status == nil:
		return ""
	case !status.Phase.Finished():
		return fmt.Sprintf("is still %s (%s): %s", status.Phase, status.Reason, status.Message)
	case len(finalizers) > 0:
		return fmt.Sprint("still has the finalizers ", finalizers)
	default:
		return ""
	}
}
