package harness

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// SequenceStatus is short for the status of a sequence.
type SequenceStatus = v1alpha1.ApplicationSyncSequenceStatus

// Sequence is a test's handle on an ApplicationSyncSequence.
type Sequence struct {
	handle[v1alpha1.ApplicationSyncSequence, *v1alpha1.ApplicationSyncSequence]
}

// SequenceNamed returns the handle on a sequence that exists.
func (e *Env) SequenceNamed(name string) *Sequence {
	sequence := &Sequence{}
	sequence.Name, sequence.env = name, e
	return sequence
}

// TryPromote creates a sequence from the YAML of its spec.
func (e *Env) TryPromote(spec string) (*Sequence, error) {
	e.T.Helper()
	object, err := e.create(v1alpha1.SequenceKind, "", spec)
	return e.SequenceNamed(object.GetName()), err
}

// Promote creates a sequence from the fields of its spec, in YAML's flow style.
func (e *Env) Promote(fields string, args ...any) *Sequence {
	e.T.Helper()
	sequence, err := e.TryPromote("{" + fmt.Sprintf(fields, args...) + "}")
	e.Must(err)
	return sequence
}

// Until waits for a status that meets a condition. It fails at once if the sequence ends without.
func (s *Sequence) Until(what string, condition func(*SequenceStatus) bool) *SequenceStatus {
	s.env.T.Helper()
	return until(s.env, s.Name, what, condition, func() (*SequenceStatus, *v1alpha1.RunStatus) {
		status := &s.Get().Status
		return status, &status.RunStatus
	})
}

// Await waits for a phase and a reason.
func (s *Sequence) Await(phase v1alpha1.Phase, reason v1alpha1.Reason) *SequenceStatus {
	s.env.T.Helper()
	return s.Until(fmt.Sprintf("%s (%s)", phase, reason), func(s *SequenceStatus) bool { return s.Phase == phase && s.Reason == reason })
}

// Stays waits for a phase and a reason, and checks that they last.
func (s *Sequence) Stays(phase v1alpha1.Phase, reason v1alpha1.Reason) *SequenceStatus {
	s.env.T.Helper()
	s.Await(phase, reason)
	s.env.Consistently(s.Get).Should(And(HaveField("Status.Phase", phase), HaveField("Status.Reason", reason)))
	return &s.Get().Status
}

// Succeeds waits for every step to succeed.
func (s *Sequence) Succeeds() *SequenceStatus {
	s.env.T.Helper()
	return s.Await(v1alpha1.PhaseSucceeded, v1alpha1.ReasonCompleted)
}

// Fails waits for the sequence to end Failed.
func (s *Sequence) Fails(reason v1alpha1.Reason) *SequenceStatus {
	s.env.T.Helper()
	return s.Await(v1alpha1.PhaseFailed, reason)
}

// Approve has a new user with the approver role approve what the sequence has pinned.
func (s *Sequence) Approve(step, username string) {
	s.env.T.Helper()
	s.env.Must(s.TryApprove(step, s.env.User(username, "syncjob-approver")))
}

// TryApprove approves as the CLI does.
func (s *Sequence) TryApprove(step string, user *sandbox.User) error {
	s.env.T.Helper()
	digest := s.Until("pinned", func(s *SequenceStatus) bool { return s.Digest != "" }).Digest
	runs, err := runclient.New(user.Config)
	s.env.Must(err)
	return runs.Approve(s.env.Ctx, runclient.Ref{Kind: v1alpha1.SequenceKind, NamespacedName: s.env.Key(s.Name)}, v1alpha1.Name(step), digest)
}

// Children returns the runs that have the sequence's label.
func (s *Sequence) Children() []v1alpha1.ApplicationSync {
	s.env.T.Helper()
	var list v1alpha1.ApplicationSyncList
	s.env.Must(s.env.Cluster.Client.List(s.env.Ctx, &list, client.InNamespace(s.env.Namespace), client.MatchingLabels{v1alpha1.SequenceLabel: s.Name}))
	return list.Items
}

// WriteBacks returns those that have the sequence's label.
func (s *Sequence) WriteBacks() []v1alpha1.ApplicationWriteBack {
	s.env.T.Helper()
	var list v1alpha1.ApplicationWriteBackList
	s.env.Must(s.env.Cluster.Client.List(s.env.Ctx, &list, client.InNamespace(s.env.Namespace), client.MatchingLabels{v1alpha1.SequenceLabel: s.Name}))
	return list.Items
}

// Child waits for the run that syncs an Application.
func (s *Sequence) Child(app string) (run *Run) {
	s.env.T.Helper()
	s.Until("syncing "+app, func(*SequenceStatus) bool {
		for _, child := range s.Children() {
			if child.Spec.Application == app && child.Labels[v1alpha1.RoleLabel] == "sync" {
				run = s.env.runOf(&child)
			}
		}
		return run != nil
	})
	return run
}

// Phases returns the phases of the steps.
func Phases(status *SequenceStatus) string {
	var phases []string
	for _, step := range status.Steps {
		phases = append(phases, string(step.Phase))
	}
	return strings.Join(phases, " ")
}
