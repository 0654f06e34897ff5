package policy

import (
	"cmp"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// A run's name is stored before the run is created, and nothing else follows from it until the run has been seen. So a
// crash in between makes the next pass decide again, under the same name, which only one run can have.

const longestBackoff = time.Hour

func open(line *v1alpha1.Attempts) bool {
	return line.Run != nil && line.Run.Phase != "" && !line.Run.Phase.Finished()
}

// Expected names the runs that the status says exist, or may. Absent from a cache, they must be looked for live.
func Expected(p *Policy) (syncs map[string][]string, writeBacks []string, sequence string) {
	unfinished := func(line *v1alpha1.Attempts) bool { return line.Run != nil && !line.Run.Phase.Finished() }
	syncs = map[string][]string{}
	for i := range p.Status.Applications {
		entry := &p.Status.Applications[i]
		for _, line := range []*v1alpha1.Attempts{&entry.Update, &entry.Upkeep} {
			if unfinished(line) {
				syncs[entry.Name] = append(syncs[entry.Name], line.Run.Name)
			}
		}
		if unfinished(&entry.Capture.Attempts) {
			writeBacks = append(writeBacks, entry.Capture.Run.Name)
		}
	}
	if unfinished(&p.Status.Sequence) {
		sequence = p.Status.Sequence.Run.Name
	}
	return syncs, writeBacks, sequence
}

// follow takes in the status of the line's run, which is nil if there is no such run. It reports whether the run has
// just ended.
func (a *advance) follow(line *v1alpha1.Attempts, status *v1alpha1.RunStatus) (ended bool) {
	run := line.Run
	switch {
	case run == nil, run.Phase.Finished():
		return false
	case status != nil:
	case a.Refused[run.Name] != nil:
		status = &v1alpha1.RunStatus{Phase: v1alpha1.PhaseFailed, Reason: v1alpha1.ReasonSyncRejected}
	case run.Phase == "":
		return false
	default:
		status = &v1alpha1.RunStatus{Phase: v1alpha1.PhaseCancelled, Reason: v1alpha1.ReasonDeleted}
	}
	if run.Phase == "" && run.Trigger == v1alpha1.TriggerSchedule {
		line.ScheduledAt = nil
	}
	if run.Phase = cmp.Or(status.Phase, v1alpha1.PhasePending); !run.Phase.Finished() {
		return false
	}
	run.Reason, run.FinishedAt = status.Reason, cmp.Or(status.FinishedAt, lifecycle.Stamp(a.now))
	if run.Trigger == v1alpha1.TriggerNewRevision || run.Trigger == v1alpha1.TriggerSchedule {
		line.Owed = run.Phase != v1alpha1.PhaseSucceeded && (line.Owed || run.Phase != v1alpha1.PhaseCancelled)
	}
	if !run.Outdated {
		judge(line)
	}
	return true
}

// judge draws the consequences of a run's end. Only a plain failure is tried again.
func judge(line *v1alpha1.Attempts) {
	switch run := line.Run; {
	case run.Phase == v1alpha1.PhaseSucceeded:
		line.Failures, line.Due = 0, line.Due && run.Trigger == v1alpha1.TriggerPrune
	case lifecycle.InDoubt(run.Reason):
		line.Held = v1alpha1.ReasonOutcomeUnknown
	case run.Reason == v1alpha1.ReasonSuperseded && run.Trigger != v1alpha1.TriggerNewRevision:
	case run.Phase == v1alpha1.PhaseCancelled && run.Trigger == v1alpha1.TriggerSchedule: // That skips one time, not all.
	case run.Phase == v1alpha1.PhaseCancelled, run.Reason == v1alpha1.ReasonOperationTerminated, run.Reason == v1alpha1.ReasonOvertaken,
		run.Reason == v1alpha1.ReasonApprovalTimeout, run.Reason == v1alpha1.ReasonPullRequestClosed:
		line.Held = v1alpha1.ReasonCancelled
	default:
		line.Failures++
	}
}

// renew forgets what was about the last target.
func renew(line *v1alpha1.Attempts, due bool) {
	line.Due, line.Failures, line.Held = due, 0, ""
	if line.Run != nil {
		line.Run.Outdated = true
	}
}

func (a *advance) failureLimit() v1alpha1.Count {
	return v1alpha1.Count(cmp.Or(a.spec.FailureLimit, 3))
}

func (a *advance) gaveUp(line *v1alpha1.Attempts) bool { return line.Failures >= a.failureLimit() }

// stopped reports whether the line waits for the next commit.
func (a *advance) stopped(line *v1alpha1.Attempts) bool { return line.Held != "" || a.gaveUp(line) }

// retryAt is zero unless the line's last run has failed.
func (a *advance) retryAt(line *v1alpha1.Attempts) time.Time {
	if line.Failures == 0 || line.Run == nil || line.Run.FinishedAt == nil {
		return time.Time{}
	}
	pause := min(a.spec.FailureBackoff.Or(30*time.Second), longestBackoff) << min(line.Failures-1, 20)
	return line.Run.FinishedAt.Add(min(pause, longestBackoff) + time.Second) // finishedAt is rounded down.
}

// free reports whether the line may have a new run now.
func (a *advance) free(line *v1alpha1.Attempts) bool {
	return !a.spec.Suspend && !a.stopped(line) && a.reached(a.retryAt(line))
}

// scheduled reports whether the schedule is owed a run, and drops one that it is too late for.
func (a *advance) scheduled(line *v1alpha1.Attempts) bool {
	if line.ScheduledAt != nil && (a.now.Sub(line.ScheduledAt.Time) > scheduleDeadline || a.stopped(line)) {
		line.ScheduledAt = nil
	}
	return line.ScheduledAt != nil
}

// name records the line's next run, and returns its metadata. It has no owner, so that it outlives the policy.
func (a *advance) name(line *v1alpha1.Attempts, readable string, trigger v1alpha1.Trigger) metav1.ObjectMeta {
	var name string
	if line.Run != nil && line.Run.Phase == "" {
		name = line.Run.Name
	} else {
		a.status.Serial++
		name = lifecycle.ReservedName(readable, string(digest(a.policy.UID, strconv.FormatInt(a.status.Serial, 10))))
	}
	line.Run = &v1alpha1.PolicyRun{Name: name, Trigger: trigger}
	return metav1.ObjectMeta{
		Namespace: a.policy.Namespace, Name: name,
		Labels: map[string]string{v1alpha1.PolicyLabel: a.policy.Name, v1alpha1.TriggerLabel: string(trigger)},
	}
}

// runSpec returns what all of the policy's runs share. changes is true for one that changes what is deployed.
func (a *advance) runSpec(trigger v1alpha1.Trigger, timeout *v1alpha1.Duration, changes bool) v1alpha1.RunSpec {
	return v1alpha1.RunSpec{
		RequestedBy: a.requester, Timeout: timeout, Suspend: changes && a.spec.Update == v1alpha1.UpdateManual,
		Reason: "Policy " + a.policy.Name + ": " + string(trigger),
	}
}
