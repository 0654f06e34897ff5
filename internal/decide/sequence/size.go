package sequence

import (
	"encoding/json"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// checkSize refuses a plan whose status could outgrow the limit.
func (f *preflight) checkSize() *lifecycle.State {
	largest := f.planned.DeepCopy()
	message, commit, instant := strings.Repeat("m", v1alpha1.MaxMessageLength), strings.Repeat("0", 40), *v1alpha1.NewInstant(f.now)
	const longestReason = v1alpha1.ReasonTerminationUnconfirmed
	// The timeline, the conditions and the other fields of fixed size.
	const overhead = (v1alpha1.MaxHistory + 8) * (v1alpha1.MaxMessageLength + 200)
	for i := range largest.Pins {
		largest.Pins[i].Revision, largest.Pins[i].Resolver = commit, nil
	}
	for i := range largest.Steps {
		step := &largest.Steps[i]
		step.Message, step.Reason, step.StartedAt, step.FinishedAt = message, longestReason, lifecycle.Stamp(f.now), lifecycle.Stamp(f.now)
		if gate := f.Steps[i].Approval; gate != nil {
			step.ApprovalRequestedAt, step.ApprovedBy = step.StartedAt, slices.Repeat([]string{message[:512]}, required(gate))
			step.ChangedApplication = message[:253]
		}
		if f.writes(i) {
			reserveWriteBacks(largest, step, f.Steps[i].WriteBack)
		}
		for j := range step.Applications {
			entry := &step.Applications[j]
			entry.Phase, entry.Reason, entry.Changed = v1alpha1.StepTerminating, longestReason, true
			entry.Previous, entry.Rollback = slices.Repeat([]string{commit}, len(entry.Pins)), v1alpha1.RollbackOfAppUnknown
			step.Soak = &v1alpha1.SoakStatus{Since: instant, Transitions: commit, Degraded: entry.Name, DegradedSince: &instant}
			if len(f.Steps[i].Verify) > 0 {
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
	if size := overhead + unhealthyBytes + max(encodedSize(largest), encodedSize(f.planned)); size > v1alpha1.MaxSequenceStatusBytes {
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
