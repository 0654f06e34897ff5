package sequence

import (
	"fmt"
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// askAgainAfter is how soon an approver who lacks the right is asked about again. Nothing announces a new right.
const askAgainAfter = 30 * time.Second

func required(gate *v1alpha1.ApprovalGate) int { return int(max(gate.Required, 1)) }

// approved reports whether enough people have approved the step for the sequence's digest.
func (s stepper) approved() bool {
	if !s.gated(s.index) {
		return true
	}
	gate := s.spec.Approval
	if !s.Rights.Unbroken(s.sequence, &s.status.RunStatus) {
		s.set(v1alpha1.StepFailed, v1alpha1.ReasonNotAdmitted,
			"The admission policies were away during this sequence, so its approvals could be forged. Retry the sequence.")
		return false
	}
	if s.step.AwaitingApprovalSince == nil {
		s.step.AwaitingApprovalSince = v1alpha1.NewInstant(s.now)
	}
	// The time comes first: an approval carries none, so one that came late could not be told.
	if limit := gate.Timeout.Or(0); limit > 0 && s.reached(s.step.AwaitingApprovalSince.Add(limit)) {
		s.set(v1alpha1.StepTimedOut, v1alpha1.ReasonApprovalTimeout, "It was not approved within %s.", limit)
		return false
	}
	note := s.countApprovals()
	if len(s.step.ApprovedBy) == required(gate) {
		return true
	}
	if s.step.ApprovalRequestedAt == nil {
		s.step.ApprovalRequestedAt = lifecycle.Stamp(s.now)
	}
	if changed := s.step.ChangedApplication; changed != "" {
		note = fmt.Sprintf("The source or destination of Application %q has changed, so look at it again. %s", changed, note)
	}
	s.set(v1alpha1.StepPending, v1alpha1.ReasonWaitingForApproval, "It has %d of %d approvals for %s. Give one with `kubectl syncjob approve %s`. %s",
		len(s.step.ApprovedBy), required(gate), shortRevision(s.status, *s.step), s.sequence.Name, note)
	return false
}

// countApprovals records whose approvals count, and says why one does not.
func (s stepper) countApprovals() (note string) {
	var flawed string
	s.step.ApprovedBy = nil
	for i := range s.sequence.Spec.Approvals {
		approval := &s.sequence.Spec.Approvals[i]
		name := approval.Approver.Username
		if approval.Step != s.spec.Name || slices.Contains(s.step.ApprovedBy, name) || len(s.step.ApprovedBy) == required(s.spec.Approval) {
			continue
		}
		if flaw := s.flawOf(approval); flaw != "" {
			flawed, note = name, fmt.Sprintf("The approval of %q does not count: %s.", name, flaw)
		} else {
			s.step.ApprovedBy = append(s.step.ApprovedBy, name)
		}
	}
	if slices.Contains(s.step.ApprovedBy, flawed) {
		return ""
	}
	return note
}

func (s stepper) flawOf(approval *v1alpha1.Approval) string {
	if approval.Digest != s.status.Digest {
		return "it was given for another digest"
	}
	if s.step.PromoteOnly && approval.Approver.Username == s.requester().Username {
		return "they asked for the sequence, and may only promote"
	}
	for _, entry := range s.step.Applications {
		if !s.Rights.May(&approval.Approver, v1alpha1.VerbApprove, access.Applications, entry.Name) {
			s.reached(s.now.Add(askAgainAfter))
			return fmt.Sprintf("with the groups that it lists, they lack the verb approve on Application %q", entry.Name)
		}
	}
	return ""
}
