package journal

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// story is an Application as Argo CD has it, and the engine's runs on it.
type story struct {
	app  argocd.Application
	runs []*v1alpha1.ApplicationSync
}

func (s *story) seen() *argocd.Application {
	return overlay(&s.app, append([]*v1alpha1.ApplicationSync{}, s.runs...))
}

func (s *story) engineSyncs(revision string, phase argocd.OperationPhase) *v1alpha1.ApplicationSync {
	run := &v1alpha1.ApplicationSync{}
	run.UID = types.UID(revision)
	run.Status.Operation = &v1alpha1.OperationRecord{RequestedAt: *v1alpha1.NewInstant(time.Unix(int64(len(s.runs)), 0))}
	run.Status.Operation.Before.NextHistoryID = s.seen().NextHistoryID()
	run.Status.Engine = &v1alpha1.EngineProgress{Phase: string(phase), Revisions: []string{revision}}
	run.Status.Engine.Request.ArgoCDOperation = s.app.State.Digest()
	if phase.Completed() {
		run.Status.Phase = v1alpha1.PhaseFailed
	}
	s.runs = append(s.runs, run)
	return run
}

func (s *story) argoCDSyncs(revision string) {
	content := argocd.Content{Revisions: []string{revision}}
	s.app.History = append(s.app.History, argocd.Deployment{ID: s.app.NextHistoryID(), Content: content})
	s.app.State = &argocd.OperationState{Operation: argocd.Operation{Initiator: revision}, Phase: argocd.OperationSucceeded, Content: content}
}

func (s *story) deployed() (revisions []string) {
	for _, deployment := range s.seen().History {
		revisions = append(revisions, deployment.Revisions...)
	}
	return revisions
}

func TestTheHistoryHasBothKindsOfSyncInOrder(t *testing.T) {
	g, s := NewWithT(t), &story{}
	s.engineSyncs("a", argocd.OperationSucceeded)
	s.argoCDSyncs("b")
	s.engineSyncs("c", argocd.OperationSucceeded)
	s.engineSyncs("failed", argocd.OperationFailed)
	s.engineSyncs("dry", argocd.OperationSucceeded).Spec.DryRun = new(true)
	s.engineSyncs("partial", argocd.OperationSucceeded).Spec.Resources = []v1alpha1.ResourceRef{{}}
	s.engineSyncs("d", argocd.OperationSucceeded)
	g.Expect(s.seen().State.Content.Revisions).To(ConsistOf("d"))
	s.argoCDSyncs("e")
	g.Expect(s.seen().State.Content.Revisions).To(ConsistOf("e"))
	g.Expect(s.deployed()).To(Equal([]string{"a", "b", "c", "d", "e"}))

	s.app.History, s.runs = s.app.History[1:], s.runs[1:]
	g.Expect(s.deployed()).To(Equal([]string{"c", "d", "e"}))
	g.Expect(s.app.History[0].ID).To(BeEquivalentTo(1), "the original is left as it was")
}

func TestARunHoldsTheApplicationUntilItHasItsResult(t *testing.T) {
	g, s := NewWithT(t), &story{}
	run := s.engineSyncs("a", argocd.OperationRunning)
	s.argoCDSyncs("b")
	g.Expect(s.seen().Requested.MarkedFor(run.UID)).To(BeTrue())
	run.Status.Stop = &v1alpha1.StopRecord{}
	g.Expect(s.seen().State.Phase).To(Equal(argocd.OperationTerminating))

	run.Status.Engine.Phase = string(argocd.OperationFailed)
	g.Expect(s.seen()).To(And(HaveField("Requested", BeNil()), HaveField("State.Operation.Run", run.UID)))
	run.Status.Operation.ResultSeenAt = &v1alpha1.Instant{}
	g.Expect(s.seen().State.Operation.Initiator).To(Equal("b"))

	run.Status.Phase = v1alpha1.PhaseFailed
	s.engineSyncs("c", argocd.OperationRunning).Status.Phase = v1alpha1.PhaseTimedOut
	g.Expect(s.seen()).To(And(HaveField("Requested", BeNil()), HaveField("State.Phase", argocd.OperationError)))
}

func TestWhatIsForeseenIsWhatIsSeenOnceItIsStored(t *testing.T) {
	for _, phase := range []argocd.OperationPhase{argocd.OperationRunning, argocd.OperationSucceeded, argocd.OperationFailed} {
		g, s := NewWithT(t), &story{}
		s.argoCDSyncs("a")
		run := s.engineSyncs("b", argocd.OperationRunning)
		before := s.seen()
		run.Status.Engine.Phase = string(phase)
		foreseen := Foresee(before, run)
		g.Expect(foreseen.State).To(Equal(s.seen().State))
		g.Expect(foreseen.Requested).To(Equal(s.seen().Requested))
		g.Expect(before.State.Phase).To(Equal(argocd.OperationRunning))
	}
}
