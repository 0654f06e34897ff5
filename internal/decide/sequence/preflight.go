package sequence

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/check"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

func refuse(reason v1alpha1.Reason, format string, args ...any) *lifecycle.State {
	return new(lifecycle.Newf(v1alpha1.PhaseFailed, reason, "Nothing was synced. "+format, args...))
}

// preflight fills in the steps and the pins, or returns why the sequence cannot run.
func (a *advance) preflight() *lifecycle.State {
	if refusal := a.inherit(); refusal != nil {
		return refusal
	}
	if _, stuck := a.order(); len(stuck) > 0 {
		return refuse(v1alpha1.ReasonInvalidSpec, "The steps %q wait for each other, or for one that does. Break the cycle in dependsOn; "+
			"a step without dependsOn follows the one before it.", stuck)
	}
	if len(a.Apps) > v1alpha1.MaxSequenceApplications {
		return refuse(v1alpha1.ReasonPlanTooLarge, "The steps have %d Applications, and the limit is %d. Split the sequence.",
			len(a.Apps), v1alpha1.MaxSequenceApplications)
	}

	steps, stepOf := make([]v1alpha1.StepStatus, len(a.Steps)), map[string]v1alpha1.Name{}
	for i, step := range a.Steps {
		names, refusal := a.members(step)
		if refusal == nil {
			refusal = a.checkTimes(i)
		}
		if refusal != nil {
			return refusal
		}
		steps[i] = v1alpha1.StepStatus{Name: step.Name, Phase: v1alpha1.StepPending}
		for _, name := range names {
			if refusal := cmp.Or(a.checkReach(step.Name, name), a.checkApplication(step.Name, name, stepOf[name])); refusal != nil {
				return refusal
			}
			stepOf[name] = step.Name
			entry := v1alpha1.ApplicationResult{Name: name}
			if a.gated(i) {
				entry.Fingerprint = syncplan.Fingerprint(a.Apps[name], a.FingerprintKey)
			}
			steps[i].Applications = append(steps[i].Applications, entry)
		}
	}

	pins, refusal := a.planPins(steps)
	if refusal != nil {
		return refusal
	}
	planned := *a.status
	planned.Steps, planned.Pins = steps, pins
	if refusal := a.planWriteBacks(&planned); refusal != nil {
		return refusal
	}
	for _, refusal := range []*lifecycle.State{a.checkGates(steps), a.carryOver(&planned), a.authorize(steps, pins), a.checkSize(&planned)} {
		if refusal != nil {
			return refusal
		}
	}
	*a.status = planned
	return nil
}

// inherit checks the sequence that is retried, and takes its definition if this one has none.
func (a *advance) inherit() *lifecycle.State {
	switch name, original := a.sequence.Spec.RetryOf, a.Original; {
	case name == "":
	case original == nil:
		return refuse(v1alpha1.ReasonInvalidSpec, "spec.retryOf names %q, and this namespace has no such sequence.", name)
	case !original.Status.Phase.Finished():
		return refuse(v1alpha1.ReasonInvalidSpec, "spec.retryOf names %q, which has not finished. Wait for it, or cancel it.", name)
	case len(a.Steps) == 0:
		a.Definition = DefinitionOf(original)
		raw, err := json.Marshal(a.SequenceDefinition)
		if err != nil || len(a.Steps) == 0 {
			return refuse(v1alpha1.ReasonInvalidSpec, "spec.retryOf names %q, which has no steps. Give spec.steps.", name)
		}
		a.status.Inherited = &runtime.RawExtension{Raw: raw}
	}
	return nil
}

// members returns a step's Applications: the named ones as they are written, then the selected ones by name.
func (a *advance) members(step v1alpha1.Step) ([]string, *lifecycle.State) {
	names := slices.Clone(step.Applications)
	if step.Selector == nil {
		return names, nil
	}
	selector, err := LabelSelector(step.Selector)
	if err != nil {
		return nil, refuse(v1alpha1.ReasonInvalidSpec, "Step %q has a malformed selector: %v", step.Name, err)
	}
	matched := false
	for _, name := range slices.Sorted(maps.Keys(a.Apps)) {
		if app := a.Apps[name]; app != nil && selector.Matches(labels.Set(app.Labels)) {
			if matched = true; !slices.Contains(step.Applications, name) {
				names = append(names, name)
			}
		}
	}
	if !matched && !step.AllowEmpty {
		return nil, refuse(v1alpha1.ReasonEmptySelector, "The selector %q of step %q matches no Application. Check it, or set allowEmpty.", selector, step.Name)
	}
	return names, nil
}

func (a *advance) checkApplication(step v1alpha1.Name, name string, earlier v1alpha1.Name) *lifecycle.State {
	switch app := a.Apps[name]; {
	case earlier != "":
		return refuse(v1alpha1.ReasonInvalidSpec, "Application %q is in step %q and again in step %q. Each can be synced only once.", name, earlier, step)
	case app == nil:
		return refuse(v1alpha1.ReasonApplicationNotFound, "Step %q names Application %q, which namespace %q does not have.", step, name, a.sequence.Namespace)
	case app.Deleting:
		return refuse(v1alpha1.ReasonApplicationDeleted, "Application %q of step %q is being deleted.", name, step)
	case len(app.Sources) == 0 || len(app.Sources) > v1alpha1.MaxSources:
		return refuse(v1alpha1.ReasonInvalidSpec, "Application %q of step %q has %d sources. Give it 1 to %d.", name, step, len(app.Sources), v1alpha1.MaxSources)
	case app.AutoSync && !ptr.Deref(a.AllowAutoSync, false):
		return refuse(v1alpha1.ReasonAutoSyncEnabled,
			"Application %q of step %q has auto-sync on, so Argo CD would sync it out of order. Turn that off, or set spec.allowAutoSync.", name, step)
	default:
		return nil
	}
}

// checkTimes finds now what would otherwise fail only when the step is reached.
func (a *advance) checkTimes(i int) *lifecycle.State {
	step, sync := a.Steps[i], a.SyncOf(i)
	limits := []*v1alpha1.Duration{sync.Timeout, sync.QueueTimeout, ptr.Deref(step.Approval, v1alpha1.ApprovalGate{}).Timeout}
	if step.WriteBack != nil {
		limits = append(limits, step.WriteBack.Timeout)
	}
	for _, check := range step.Verify {
		limits = append(limits, check.Timeout)
	}
	if slices.ContainsFunc(limits, func(limit *v1alpha1.Duration) bool { return limit.Or(1) == 0 }) {
		return refuse(v1alpha1.ReasonInvalidSpec, "Step %q has a timeout of zero. Each must be more.", step.Name)
	}
	if settings := a.settings(i); settings.AwaitHealth && settings.StableFor >= settings.Timeout {
		return refuse(v1alpha1.ReasonInvalidSpec, "In step %q, sync.health.stableFor does not fit in sync.timeout (%s).", step.Name, settings.Timeout)
	}
	return nil
}

func (a *advance) checkGates(steps []v1alpha1.StepStatus) *lifecycle.State {
	for i, step := range steps {
		for _, entry := range step.Applications {
			app := a.Apps[entry.Name]
			for _, spec := range a.Steps[i].Verify {
				// The revisions are not known yet.
				job := a.job(step.Name, spec, entry.Name, destinationNamespace(app), slices.Repeat([]string{"0"}, len(app.Sources)))
				if err := check.Validate(job, a.Hosts); err != nil {
					return refuse(v1alpha1.ReasonInvalidSpec, "Check %q of step %q is invalid: %v", spec.Name, step.Name, err)
				}
			}
		}
	}
	return nil
}

func destinationNamespace(app *argocd.Application) string {
	return lifecycle.Clip(app.Destination.Namespace, 63)
}

// checkSize refuses a plan whose status could outgrow the limit.
func (a *advance) checkSize(planned *v1alpha1.ApplicationSyncSequenceStatus) *lifecycle.State {
	largest := planned.DeepCopy()
	message, commit, instant := strings.Repeat("m", v1alpha1.MaxMessageLength), strings.Repeat("0", 40), *v1alpha1.NewInstant(a.now)
	const longestReason = v1alpha1.ReasonTerminationUnconfirmed
	// The timeline, the conditions and the other fields of fixed size.
	const overhead = (v1alpha1.MaxHistory + 8) * (v1alpha1.MaxMessageLength + 200)
	for i := range largest.Pins {
		largest.Pins[i].Revision, largest.Pins[i].Resolver = commit, nil
	}
	for i := range largest.Steps {
		step := &largest.Steps[i]
		step.Message, step.Reason, step.StartedAt, step.FinishedAt = message, longestReason, lifecycle.Stamp(a.now), lifecycle.Stamp(a.now)
		if gate := a.Steps[i].Approval; gate != nil {
			step.ApprovalRequestedAt, step.ApprovedBy = step.StartedAt, slices.Repeat([]string{message[:512]}, required(gate))
			step.ChangedApplication = message[:253]
		}
		if a.writes(i) {
			reserveWriteBacks(largest, step, a.Steps[i].WriteBack)
		}
		for j := range step.Applications {
			entry := &step.Applications[j]
			entry.Phase, entry.Reason, entry.Changed = v1alpha1.StepTerminating, longestReason, true
			entry.Previous, entry.Rollback = slices.Repeat([]string{commit}, len(entry.Pins)), v1alpha1.RollbackOfAppUnknown
			step.Soak = &v1alpha1.SoakStatus{Since: instant, Transitions: commit, Degraded: entry.Name, DegradedSince: &instant}
			if len(a.Steps[i].Verify) > 0 {
				if entry.Verified = 10; j < v1alpha1.MaxRunningChecks {
					step.Checks = append(step.Checks, v1alpha1.CheckStatus{Application: entry.Name + message[:160], Since: instant})
				}
			}
		}
	}
	if len(largest.Commits) > v1alpha1.MaxSequenceCommits {
		return refuse(v1alpha1.ReasonPlanTooLarge, "With those of the sequences that it retries, it could have %d commits, and the limit is %d. "+
			"Leave spec.retryOf out.", len(largest.Commits), v1alpha1.MaxSequenceCommits)
	}
	if size := overhead + unhealthyBytes + max(encodedSize(largest), encodedSize(planned)); size > v1alpha1.MaxSequenceStatusBytes {
		return refuse(v1alpha1.ReasonPlanTooLarge, "With these Applications and their sources the status could reach %d KiB, and the limit is %d KiB. "+
			"Split the sequence.", size>>10, v1alpha1.MaxSequenceStatusBytes>>10)
	}
	return nil
}

// reserveWriteBacks gives a step the largest results of its write-back and its revert.
func reserveWriteBacks(largest *v1alpha1.ApplicationSyncSequenceStatus, step *v1alpha1.StepStatus, template *v1alpha1.WriteBackTemplate) {
	commit := v1alpha1.CommitSHA(strings.Repeat("0", 64))
	result := &v1alpha1.WriteBackResult{Name: strings.Repeat("n", 63), Phase: v1alpha1.StepTerminating, Reason: v1alpha1.ReasonAdmissionPoliciesMissing, Commit: commit}
	if template.PullRequest != nil {
		result.PullRequest = strings.Repeat("u", 2048)
	}
	step.WriteBack, step.Revert, largest.Commits = result, result, append(largest.Commits, commit, commit)
	for j := range step.Applications {
		step.Applications[j].Written.Revision = commit
	}
}

func encodedSize(value any) int {
	data, _ := json.Marshal(value) // API values always encode.
	return len(data)
}
