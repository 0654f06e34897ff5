package policy

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// scheduleDeadline is how late a scheduled run may be created. A nightly deployment must not happen at noon.
const scheduleDeadline = time.Hour

// Facts is all that is known around a policy.
type Facts struct {
	// Apps are the policy's, with nil for a named one that does not exist.
	Apps    map[string]*argocd.Application
	ReadErr error
	// Runs has each Application's runs, whoever created them. One that Expected names and that is not here does not exist.
	Runs map[string][]*v1alpha1.ApplicationSync
	// Sequences are the namespace's, in the same way.
	Sequences []*sequence.Sequence
	// WriteBacks are the policy's, in the same way.
	WriteBacks []*v1alpha1.ApplicationWriteBack
	// WriteBackOn is false if no controller executes those.
	WriteBackOn bool
	// Others are the namespace's policies.
	Others []*Policy
	// RefreshedAt is when this process last asked for a refresh of each Application, before it was read.
	RefreshedAt map[string]time.Time
	// Refused has, by name, the runs that the API server will not create.
	Refused map[string]error
	Rights  *access.Rights
}

// Actions are to be taken once the status is stored, and not otherwise.
type Actions struct {
	Syncs     []*v1alpha1.ApplicationSync
	Sequence  *sequence.Sequence
	Supersede []*v1alpha1.ApplicationSync
	Captures  []*v1alpha1.ApplicationWriteBack
	// Withdraw are the write-backs to cancel.
	Withdraw []*v1alpha1.ApplicationWriteBack
	Refresh  []string
	WakeAt   time.Time
}

type advance struct {
	Facts
	policy *Policy
	spec   *v1alpha1.ApplicationSyncPolicySpec
	status *v1alpha1.ApplicationSyncPolicyStatus
	// requester is nil for a policy without an account.
	requester *v1alpha1.UserInfo
	edited    bool
	rivals    []rival
	// pruneRoom is how many more resources can be listed for pruning.
	pruneRoom int
	now       time.Time
	out       Actions
}

// Advance updates a policy's status.
func Advance(p *Policy, facts Facts, now time.Time) Actions {
	a := &advance{Facts: facts, policy: p, spec: &p.Spec, status: &p.Status, now: now, edited: p.Status.ObservedGeneration != p.Generation}
	if p.Spec.ServiceAccountName != "" {
		a.requester = access.ServiceAccount(p.Namespace, p.Spec.ServiceAccountName)
	}
	a.noteEdit()
	state := a.next()

	status := a.status
	status.ObservedGeneration, status.Reason, status.Message = p.Generation, state.Reason, state.Message
	ready := metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, Reason: string(state.Reason), Message: state.Message,
		ObservedGeneration: p.Generation, LastTransitionTime: *lifecycle.Stamp(now),
	}
	if state.Reason == v1alpha1.ReasonSynced {
		ready.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&status.Conditions, ready)
	return a.out
}

func say(reason v1alpha1.Reason, format string, args ...any) lifecycle.State {
	return lifecycle.Newf("", reason, format, args...)
}

// noteEdit gives what has failed another chance, since the edit may have mended it.
func (a *advance) noteEdit() {
	if !a.edited {
		return
	}
	a.status.NextScheduleTime = nil
	lines := []*v1alpha1.Attempts{&a.status.Sequence}
	for i := range a.status.Applications {
		entry := &a.status.Applications[i]
		entry.Heals, entry.Capture.Commits = 0, 0
		lines = append(lines, &entry.Update, &entry.Upkeep, &entry.Capture.Attempts)
	}
	for _, line := range lines {
		line.Failures, line.ScheduledAt = min(line.Failures, 1, a.failureLimit()-1), nil
	}
}

func (a *advance) next() lifecycle.State {
	if hold := a.hold(); hold != nil {
		// What was last seen of the Applications is no longer vouched for.
		for i := range a.status.Applications {
			entry := &a.status.Applications[i]
			entry.State, entry.Reason, entry.Message = v1alpha1.StateError, hold.Reason, "The policy is not at work; see its own message."
		}
		a.status.Progress = ""
		return *hold
	}
	a.enrol()
	a.tick()
	members := make([]*member, len(a.status.Applications))
	for i := range members {
		members[i] = a.member(&a.status.Applications[i])
	}
	promotion := a.followSequence(members)
	a.followCaptures(members, promotion)
	for _, m := range members {
		m.observe(promotion)
	}
	promotion.decide(members)
	for _, m := range members {
		m.decide(promotion)
	}
	return a.conclude()
}

// hold returns why the policy can do nothing at all, or nil.
func (a *advance) hold() *lifecycle.State {
	steady := func(state lifecycle.State) *lifecycle.State {
		return new(lifecycle.Steady(&v1alpha1.RunStatus{Reason: a.status.Reason, Message: a.status.Message}, state))
	}
	switch refusal, fault := a.admit(), validate(a.policy, a.now); {
	case refusal != nil:
		return refusal
	case fault != nil:
		return new(say(v1alpha1.ReasonInvalidSpec, "The policy does nothing, because %v.", fault))
	case a.Rights != nil && a.requester == nil:
		return new(say(v1alpha1.ReasonInvalidSpec, "The policy does nothing without spec.serviceAccountName, the account whose rights its runs have."))
	case len(a.Apps) > v1alpha1.MaxPolicyApplications:
		return new(say(v1alpha1.ReasonPlanTooLarge, "The policy does nothing: it has %d Applications, and the limit is %d. Split it.", len(a.Apps), v1alpha1.MaxPolicyApplications))
	case a.ReadErr != nil:
		return steady(lifecycle.Unreachable(&v1alpha1.RunStatus{}, "", a.ReadErr))
	case a.Rights != nil && a.Rights.Err != nil:
		return steady(*a.Rights.Unavailable(&v1alpha1.RunStatus{}, ""))
	default:
		return nil
	}
}

// admit records whether admission has vouched for this generation. An edit carries no time, so it counts only if the
// same admission policies were in force at the pass before it.
func (a *advance) admit() *lifecycle.State {
	status, rights := a.status, a.Rights
	if rights == nil || rights.Missing != "" {
		status.Admitted, status.AdmissionSince = status.Admitted && !a.edited, nil
		return rights.Admit(a.policy, &v1alpha1.RunStatus{}, "")
	}
	since := lifecycle.Stamp(rights.Since)
	if a.edited {
		status.Admitted = since.Equal(status.AdmissionSince) || (status.ObservedGeneration < 1 && rights.Unbroken(a.policy, &v1alpha1.RunStatus{}))
	}
	if a.reached(rights.Since.Add(access.Grace)) {
		status.AdmissionSince = since
	}
	if status.Admitted {
		return nil
	}
	return new(say(v1alpha1.ReasonNotAdmitted, "The policy does nothing: it was written while the admission policies were not in force, so nothing "+
		"vouches for its account. Check its spec, and then change it in any way, as by suspending and resuming it."))
}

// enrol makes the status list the policy's Applications as they are now.
func (a *advance) enrol() {
	known := map[string]v1alpha1.PolicyApplication{}
	for _, entry := range a.status.Applications {
		known[entry.Name] = entry
	}
	a.status.Applications, a.pruneRoom = nil, v1alpha1.MaxPendingPrunes
	for _, name := range slices.Sorted(maps.Keys(a.Apps)) {
		entry := known[name]
		entry.Name = name
		a.status.Applications, a.pruneRoom = append(a.status.Applications, entry), a.pruneRoom-len(entry.PendingPrunes)
	}
	for _, other := range a.Others {
		if other.UID != a.policy.UID {
			a.rivals = append(a.rivals, rival{other, ScopeOf(other)})
		}
	}
}

// tick notes that the schedule is owed a run, if its time has come. Missed times count as one.
func (a *advance) tick() {
	schedule, _ := scheduleOf(a.spec.Triggers) // It was validated.
	if schedule == nil {
		return
	}
	due := a.status.NextScheduleTime
	if due != nil && !a.reached(due.Time) {
		return
	}
	a.status.NextScheduleTime = lifecycle.Stamp(schedule.Next(a.now))
	a.reached(a.status.NextScheduleTime.Time)
	if due == nil || a.spec.Suspend {
		return
	}
	deployed := schedulesDeployed(a.spec.Triggers)
	if a.spec.Sequence != nil && !deployed {
		a.status.Sequence.ScheduledAt = due
		return
	}
	for i := range a.status.Applications {
		if entry := &a.status.Applications[i]; deployed || entry.Update.Held != "" {
			entry.Upkeep.ScheduledAt = due
		} else {
			entry.Update.ScheduledAt = due
		}
	}
}

// reached reports whether t has come, and sets a timer for it if not.
func (a *advance) reached(t time.Time) bool {
	if a.now.Before(t) {
		a.out.WakeAt = lifecycle.Earliest(a.out.WakeAt, t)
		return false
	}
	return true
}

// conclude speaks of the Application that is most in need of attention.
func (a *advance) conclude() lifecycle.State {
	entries, synced := a.status.Applications, 0
	for _, entry := range entries {
		if entry.State == v1alpha1.StateSynced {
			synced++
		}
	}
	a.status.Progress = fmt.Sprintf("%d/%d", synced, len(entries))
	if a.spec.Suspend {
		return say(v1alpha1.ReasonSuspended, "The policy is suspended, and creates no runs. Set spec.suspend to false to go on.")
	}
	for _, state := range []v1alpha1.ApplicationState{v1alpha1.StateError, v1alpha1.StateProgressing, v1alpha1.StateOutOfSync} {
		if i := slices.IndexFunc(entries, func(entry v1alpha1.PolicyApplication) bool { return entry.State == state }); i >= 0 {
			return say(entries[i].Reason, "Application %q: %s", entries[i].Name, entries[i].Message)
		}
	}
	if len(entries) == 0 {
		return say(v1alpha1.ReasonEmptySelector, "The selector matches no Application yet.")
	}
	return say(v1alpha1.ReasonSynced, "All its Applications are Synced and Healthy.")
}
