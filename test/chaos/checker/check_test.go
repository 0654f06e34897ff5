package checker

import (
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// story writes a history. Each commit has an image of the same name.
type story struct{ events []Event }

func (s *story) add(object client.Object) {
	object, _ = object.DeepCopyObject().(client.Object)
	object.SetResourceVersion(strconv.Itoa(len(s.events) + 1))
	s.events = append(s.events, Event{Object: object, Seen: epoch.Add(time.Second)})
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, UID: types.UID(name), CreationTimestamp: metav1.NewTime(epoch)}
}

// run creates a run, as the child of a sequence if one is given.
func (s *story) run(name, app string, parents ...*api.ApplicationSyncSequence) *api.ApplicationSync {
	run := &api.ApplicationSync{ObjectMeta: named(name), Spec: api.ApplicationSyncSpec{Application: app}}
	for _, parent := range parents {
		run.OwnerReferences = []metav1.OwnerReference{{UID: parent.UID, Controller: new(true)}}
		run.Labels = map[string]string{api.RoleLabel: api.RoleSync}
	}
	s.enter(run, api.PhaseQueued, api.ReasonWaitingForTurn)
	return run
}

func (s *story) enter(run *api.ApplicationSync, phase api.Phase, reason api.Reason) {
	run.Status.Phase, run.Status.Reason, run.Status.Message = phase, reason, "It says why."
	s.add(run)
}

func (s *story) intend(run *api.ApplicationSync) {
	run.Status.Operation, run.Status.Revision = &api.OperationRecord{RequestedAt: *api.NewInstant(epoch)}, "new"
	s.enter(run, api.PhaseQueued, api.ReasonStarting)
}

func (s *story) application(run *api.ApplicationSync, result string) {
	operation := map[string]any{"info": []any{map[string]any{"name": "syncjob.argoproj.io/uid", "value": string(run.UID)}}}
	app := &unstructured.Unstructured{Object: map[string]any{"operation": operation}}
	if result != "" {
		state := map[string]any{"operation": operation, "phase": "Succeeded", "syncResult": map[string]any{"revision": result}}
		app.Object = map[string]any{"status": map[string]any{"operationState": state}}
	}
	app.SetName(run.Spec.Application)
	app.SetUID(types.UID("application " + run.Spec.Application))
	s.add(app)
}

func (s *story) request(run *api.ApplicationSync) {
	s.intend(run)
	s.application(run, "")
}

func (s *story) deploy(app, image string, available int32) {
	deployment := &appsv1.Deployment{ObjectMeta: named(app), Status: appsv1.DeploymentStatus{AvailableReplicas: available}}
	deployment.Spec.Template.Spec.Containers = []corev1.Container{{Image: image}}
	s.add(deployment)
}

// sync takes a run to the end of its operation.
func (s *story) sync(run *api.ApplicationSync, available int32) *api.ApplicationSync {
	s.request(run)
	s.deploy(run.Spec.Application, "new", available)
	s.application(run, "new")
	return run
}

func (s *story) succeed(run *api.ApplicationSync) {
	s.enter(run, api.PhaseSucceeded, api.ReasonHealthy)
}

func (s *story) engine(run *api.ApplicationSync, step api.Count) *api.ApplicationSync {
	s.intend(run)
	run.Status.StartedAt, run.Status.Engine = new(metav1.NewTime(epoch)), &api.EngineProgress{Step: step, Revisions: []string{"new"}}
	s.enter(run, api.PhaseRunning, api.ReasonSyncing)
	return run
}

func (s *story) hook(uid string, finalizers ...string) {
	job := &batchv1.Job{ObjectMeta: named(uid)}
	job.Annotations, job.Finalizers = map[string]string{hookMark: "run/0/0"}, finalizers
	s.add(job)
}

// sequence has dev in one step, and prod and edge, one at a time, in the next.
func (s *story) sequence() *api.ApplicationSyncSequence {
	sequence := &api.ApplicationSyncSequence{ObjectMeta: named("release")}
	sequence.Spec.Steps = []api.Step{{Applications: []string{"dev"}}, {Applications: []string{"prod", "edge"}, MaxParallel: new(intstr.FromInt32(1))}}
	sequence.Status.Pins = []api.Pin{{Revision: "new"}}
	s.move(sequence, api.PhaseRunning)
	return sequence
}

func (s *story) move(sequence *api.ApplicationSyncSequence, phase api.Phase) {
	sequence.Status.Phase, sequence.Status.Reason, sequence.Status.Message = phase, api.ReasonSyncing, "It says why."
	s.add(sequence)
}

func (s *story) check(unfenced ...Act) Report {
	return Check(s.events, Truth{Images: map[string]string{"old": "old", "new": "new"}, Stranger: "stranger", Unfenced: unfenced})
}

func TestASoundHistoryPasses(t *testing.T) {
	g, s := NewWithT(t), &story{}
	sequence := s.sequence()
	for _, app := range []string{"dev", "prod", "edge"} {
		s.succeed(s.sync(s.run("to "+app, app, sequence), 1))
	}
	s.move(sequence, api.PhaseSucceeded)
	run := s.engine(s.run("by the engine", "web"), 1)
	s.hook("hook")
	s.deploy("web", "new", 1)
	s.succeed(run)

	report := s.check()
	g.Expect(report.Findings).To(BeEmpty())
	g.Expect(report.Syncs).To(Equal(4))
}

func TestEachBrokenPromiseIsFound(t *testing.T) {
	for _, c := range []struct {
		want Violation
		text string
		tell func(*story)
	}{
		{FalseSuccess, "no successful sync of its own", func(s *story) { s.succeed(s.run("a", "web")) }},
		{FalseSuccess, "not healthy after its sync", func(s *story) { s.succeed(s.sync(s.run("a", "web"), 0)) }},
		{FalseSuccess, "not healthy after its sync", func(s *story) { s.succeed(s.engine(s.run("a", "web"), 1)) }},
		{FalseSuccess, "and Argo CD synced", func(s *story) {
			run := s.sync(s.run("a", "web"), 1)
			run.Status.Revision = "old"
			s.succeed(run)
		}},
		{FalseSuccess, "asked for old", func(s *story) {
			run := s.sync(s.run("a", "web"), 1)
			run.Spec.Revision = new("old")
			s.succeed(run)
		}},
		{FalseSuccess, "without a successful sync of its pin", func(s *story) { s.move(s.sequence(), api.PhaseSucceeded) }},
		{Overlap, "b began while a", func(s *story) {
			s.engine(s.run("a", "web"), 1)
			s.engine(s.run("b", "web"), 1)
		}},
		{Overlap, "overwrote an operation", func(s *story) {
			s.request(s.run("a", "web"))
			s.request(s.run("b", "web"))
		}},
		{Overlap, "at once", func(s *story) {
			sequence := s.sequence()
			s.run("a", "prod", sequence)
			s.run("b", "edge", sequence)
		}},
		{OutOfOrder, "began before [a]", func(s *story) {
			s.run("a", "web")
			s.request(s.run("b", "web"))
		}},
		{OutOfOrder, "before it was due", func(s *story) {
			run := s.run("a", "web")
			run.Spec.NotBefore = new(metav1.NewTime(epoch.Add(time.Hour)))
			s.request(run)
		}},
		{OutOfOrder, "before dev had succeeded", func(s *story) { s.run("a", "prod", s.sequence()) }},
		{DoubleSync, "synced twice", func(s *story) { s.sync(s.sync(s.run("a", "web"), 1), 1) }},
		{DoubleSync, "lost the progress", func(s *story) { s.engine(s.engine(s.run("a", "web"), 2), 1) }},
		{DoubleSync, "ran twice", func(s *story) {
			s.hook("first")
			s.hook("second")
		}},
		{Guess, "its sync had succeeded", func(s *story) { s.enter(s.sync(s.run("a", "web"), 1), api.PhaseFailed, api.ReasonSyncFailed) }},
		{Guess, "as if it had not been synced", func(s *story) {
			run := s.sync(s.run("a", "web"), 1)
			run.Status.Operation = nil
			s.enter(run, api.PhaseCancelled, api.ReasonCancelled)
		}},
		{Guess, "not known to have happened", func(s *story) {
			first := s.run("a", "dev", s.sequence())
			s.enter(first, api.PhaseFailed, api.ReasonOutcomeUnknown)
			rollback := first.DeepCopy()
			rollback.UID, rollback.Labels[api.RoleLabel] = "b", api.RoleRollback
			s.add(rollback)
		}},
		{NotStopped, "while its operation went on", func(s *story) {
			run := s.run("a", "web")
			s.request(run)
			s.enter(run, api.PhaseCancelled, api.ReasonCancelled)
		}},
		{NotStopped, "after it had been suspended, cancelled or deleted", func(s *story) {
			run := s.run("a", "web")
			run.Spec.Cancel = true
			s.request(run)
		}},
		{NotStopped, "began after it had ended", func(s *story) {
			run := s.run("a", "web")
			s.enter(run, api.PhaseCancelled, api.ReasonCancelled)
			s.application(run, "")
		}},
		{NotStopped, "disappeared during its sync", func(s *story) {
			s.add(s.engine(s.run("a", "web"), 1))
			s.events[len(s.events)-1].Deleted = true
		}},
		{NotStopped, "while no sync of it was under way", func(s *story) { s.deploy("web", "new", 1) }},
		{NotStopped, "release ended while a", func(s *story) {
			sequence := s.sequence()
			s.request(s.run("a", "dev", sequence))
			s.move(sequence, api.PhaseCancelled)
		}},
		{Stuck, "is still Queued", func(s *story) { s.run("a", "web") }},
		{Stuck, "still has a run's operation", func(s *story) { s.request(s.run("a", "web")) }},
		{Stuck, "still has its finalizer", func(s *story) { s.hook("hook", "argocd.argoproj.io/hook-finalizer") }},
		{NoReason, "does not say why", func(s *story) { s.enter(s.run("a", "web"), api.PhaseQueued, "") }},
		{GainedRights, "synced for stranger", func(s *story) {
			run := s.run("a", "web")
			run.Spec.RequestedBy = &api.UserInfo{Username: "stranger"}
			s.request(run)
		}},
		{ChangedOutcome, "went from Succeeded", func(s *story) {
			run := s.sync(s.run("a", "web"), 1)
			s.succeed(run)
			s.enter(run, api.PhaseFailed, api.ReasonDegraded)
		}},
	} {
		t.Run(c.text, func(t *testing.T) {
			s := &story{}
			c.tell(s)
			NewWithT(t).Expect(s.check().Findings).To(ContainElement(And(HaveField("Violation", c.want), HaveField("Text", ContainSubstring(c.text)))))
		})
	}
}

func TestAFrozenLeaderExcusesALateApplyAndNoFalseSuccess(t *testing.T) {
	g, s := NewWithT(t), &story{}
	s.deploy("web", "old", 1)
	s.succeed(s.engine(s.run("a", "web"), 1))

	report := s.check(Act{"web", epoch})
	g.Expect(report.OfFrozenLeader).To(ConsistOf(HaveField("Violation", NotStopped)))
	g.Expect(report.Findings).To(ConsistOf(HaveField("Violation", FalseSuccess)))
}
