package sequence

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
)

const otherPath = "spec: {source: {path: other}}"

func (w *world) approveAs(s *Sequence, step api.Name, user string) *Sequence {
	s.Spec.Approvals = append(s.Spec.Approvals, api.Approval{Step: step, Approver: api.UserInfo{Username: user}, Digest: s.Status.Digest})
	return w.settle(s)
}

// queue makes an Application's run one that has not started.
func (w *world) queue(s *Sequence, app string) *api.ApplicationSync {
	child := w.syncOf(s, app)
	child.Status.Phase, child.Status.Reason, child.Status.Operation = api.PhaseQueued, api.ReasonSyncWindowClosed, nil
	w.settle(s)
	return child
}

func TestAChangeBeforeTheStepOpensVoidsItsApprovals(t *testing.T) {
	w := newWorld(t, "dev", "prod")
	s := w.add("steps: [{name: dev, applications: [dev]}, {name: prod, applications: [prod], approval: {}}]")
	seen := w.approveAs(s, "prod", "early").Status.Digest
	w.setApp("dev", otherPath)
	w.Expect(w.settle(s).Status.Digest).To(Equal(seen), "dev has no gate")

	w.setApp("prod", otherPath)
	w.Expect(state(w.succeed(s, "dev"))).To(MatchRegexp(`^Running WaitingForApproval.*Application "prod" has changed.*"early" does not count`))
	w.setApp("prod")
	w.Expect(w.settle(s).Status.Digest).NotTo(Equal(seen))
	w.Expect(s.Status.Steps[1].AskedAgain).To(BeEquivalentTo(1))
	w.Expect(w.created).To(Equal([]string{"s1:dev"}))

	w.approveAs(s, "prod", "early")
	w.Expect(w.syncOf(s, "prod").Spec.Promotion.Fingerprint).To(Equal(syncplan.Fingerprint(w.apps["prod"], "")))
	w.setApp("prod", otherPath)
	w.Expect(state(w.succeed(s, "prod"))).To(HavePrefix("Succeeded"), "a run that has started has the last word")
}

func TestAChangeWhileTheRunWaitsSendsTheStepBackToItsGate(t *testing.T) {
	for _, reason := range []api.Reason{api.ReasonSourcesChanged, api.ReasonCancelled} {
		w := newWorld(t, "prod")
		s := w.approveAs(w.add("steps: [{name: prod, applications: [prod], approval: {}}]"), "prod", "first")
		first := w.queue(s, "prod")
		w.setApp("prod", otherPath)
		if reason == api.ReasonCancelled {
			w.settle(s)
			w.Expect(first.Spec.Cancel).To(BeTrue())
		}
		first.Status.Phase, first.Status.Reason = api.PhaseCancelled, reason
		w.Expect(state(w.settle(s))).To(HavePrefix("Running WaitingForApproval"))

		w.Expect(state(w.succeed(w.approveAs(s, "prod", "second"), "prod"))).To(HavePrefix("Succeeded"))
		w.Expect(w.syncOf(s, "prod")).To(And(Not(BeIdenticalTo(first)), HaveField("Spec.Promotion.ApprovedBy", ConsistOf("second"))))
	}
}

// halfway returns a step that has synced a, and is back at its gate because b has changed.
func halfway(t *testing.T) (*world, *Sequence) {
	w := newWorld(t, "a", "b", "other")
	s := w.add("onFailure: Rollback, steps: [{name: prod, applications: [a, b], maxParallel: 1, approval: {}}, {name: other, applications: [other], dependsOn: []}]")
	w.approveAs(s, "prod", "first")
	w.setApp("b", otherPath)
	w.Expect(w.settle(s).Status.Steps[0].Message).To(ContainSubstring("waits for the runs of a"))
	w.Expect(w.syncOf(s, "a").Spec.Cancel).To(BeFalse())
	w.Expect(w.succeed(s, "a").Status.Steps[0].Reason).To(Equal(api.ReasonWaitingForApproval))
	return w, s
}

func TestAStepThatIsApprovedAgainGoesOnWhereItWas(t *testing.T) {
	w, s := halfway(t)
	w.Expect(state(w.succeed(w.approveAs(s, "prod", "first"), "b", "other"))).To(HavePrefix("Succeeded"))
	w.Expect(w.created).To(Equal([]string{"s1:other", "s1:a", "s1:b"}))
}

func TestAStepThatIsBackAtItsGateIsRolledBackUnderItsOldApproval(t *testing.T) {
	w, s := halfway(t)
	w.end(s, "other", api.PhaseFailed, api.ReasonDegraded)
	w.children[ChildName(s, roleRollback, "other")].Status.Phase = api.PhaseSucceeded
	w.Expect(w.settle(s).Status.Steps[0].Phase).To(Equal(api.StepCancelled))
	approved := w.syncOf(s, "a").Spec.Promotion.Fingerprint
	w.Expect(w.children[ChildName(s, roleRollback, "a")].Spec.Promotion).To(Equal(&api.Promotion{ApprovedBy: []string{"first"}, Fingerprint: approved, DecidedAt: s.Status.DecidedAt}))
}

func TestAChangeToALaterStepLeavesAnOpenOneAlone(t *testing.T) {
	w := newWorld(t, "a", "b", "prod")
	s := w.add("steps: [{name: staging, applications: [a, b], maxParallel: 1, approval: {}}, {name: prod, applications: [prod], approval: {}}]")
	w.approveAs(s, "staging", "first")
	w.setApp("prod", otherPath)
	w.Expect(w.succeed(s, "a", "b").Status.Steps[0]).To(And(HaveField("Phase", api.StepSucceeded), HaveField("ApprovedBy", ConsistOf("first"))))
}

func TestAChangeDuringAWriteBackIsApprovedBeforeItsCommitIsSynced(t *testing.T) {
	w := newGitWorld(t, "a")
	s := w.approveAs(w.add(atCommit+"steps: [{name: a, applications: [a], approval: {}, writeBack: {"+bump+"}}]"), "a", "first")
	w.setApp("a", "spec: {source: {targetRevision: main, path: other}}")
	w.Expect(state(w.commit(w.settle(s), roleWriteBack, "a", c1))).To(HavePrefix("Running WaitingForApproval"))
	w.approveAs(s, "a", "first")
	w.Expect(w.created).To(Equal([]string{"s1:write-back:a", "s1:a"}))
	w.Expect(*w.syncOf(s, "a").Spec.Revision).To(BeEquivalentTo(c1))
}

func TestASequenceWithoutFingerprintsKeepsItsApprovals(t *testing.T) {
	w := newWorld(t, "prod")
	s := w.add("steps: [{name: prod, applications: [prod], approval: {}}]")
	s.Status.Steps[0].Applications[0].Fingerprint = ""
	w.Expect(w.approveAs(s, "prod", "first").Status.Reason).To(Equal(api.ReasonSyncing))
	w.Expect(w.syncOf(s, "prod").Spec.Promotion.Fingerprint).NotTo(BeEmpty())
}
