package sequence

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

// advance decides until no question is open, as the controller does.
func (w *world) advance(s *Sequence, facts Facts) Actions {
	if w.grants != nil {
		facts.Rights = &access.Rights{}
	}
	for {
		next := s.DeepCopy()
		actions := Advance(next, facts, w.now)
		if len(facts.Rights.Open()) == 0 {
			*s = *next
			return actions
		}
		for _, question := range facts.Rights.Open() {
			facts.Rights.Answer(question, slices.Contains(w.grants, question.User.Username+" "+question.Verb+" "+question.Name))
		}
	}
}

func TestTheRightToDevEndsNoSyncOfProd(t *testing.T) {
	w := newWorld(t, "dev", "prod")
	w.grants = []string{"releaser sync dev", "releaser sync prod", "developer sync dev"}
	release := w.add("requestedBy: {username: releaser}, steps: [{name: all, applications: [dev, prod], approval: {}, soak: 60}]")
	own := w.add("requestedBy: {username: developer}, steps: [{name: dev, applications: [dev]}]")
	w.grants = append(w.grants, "boss approve dev", "boss approve prod")
	release.Spec.Approvals = []api.Approval{{Step: "all", Approver: api.UserInfo{Username: "boss"}, Digest: release.Status.Digest}}
	w.succeed(w.settle(release), "dev")
	w.Expect(release.Status.Stop).To(BeNil())
	w.Expect(w.succeed(release, "prod").Status.Reason).To(Equal(api.ReasonSoaking))
	w.Expect(w.settle(own).Status.Reason).To(Equal(api.ReasonWaitingForTurn))
}

func TestAnUnapprovedPromotionHoldsNoHotfixUp(t *testing.T) {
	w := newWorld(t, "dev", "prod")
	w.grants = []string{"promoter sync dev", "promoter promote prod", "oncall sync prod"}
	forgotten := w.add("requestedBy: {username: promoter}, steps: [{name: all, applications: [dev, prod], approval: {}}]")
	hotfix := w.add("requestedBy: {username: oncall}, steps: [{name: prod, applications: [prod]}]")
	w.Expect(w.settle(forgotten).Status.Reason).To(Equal(api.ReasonSuperseded))
	w.Expect(w.settle(hotfix).Status.Reason).To(Equal(api.ReasonSyncing))
}

func TestARetryBorrowsNoPin(t *testing.T) {
	for retry, allowed := range map[[2]string]bool{{"", "a"}: true, {"", "b"}: false, {"sync: {dryRun: true},", "a"}: false} {
		w := newWorld(t)
		w.grants = []string{"user sync a", "user sync b"}
		for _, app := range []string{"a", "b"} {
			w.setApp(app, "spec: {source: {targetRevision: main}}")
		}
		original := w.add(retry[0] + "steps: [{name: a, applications: [a]}]")
		original.Status.Pins[0].Revision, original.Status.Pins[0].Resolver, original.Spec.Cancel = previous, nil, true
		w.settle(original)
		s := w.add("requestedBy: {username: user}, retryOf: s1, steps: [{name: a, applications: [" + retry[1] + "]}]")
		w.Expect(s.Status.Reason).To(Equal(map[bool]api.Reason{true: api.ReasonSyncing, false: api.ReasonPermissionDenied}[allowed]), "%v", retry)
	}
}
