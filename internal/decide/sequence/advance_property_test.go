package sequence_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

var pinned, deployed = strings.Repeat("a", 40), strings.Repeat("b", 40)

// model is one sequence with any graph of steps, under a controller that may die between any two of its writes.
type model struct {
	*WithT
	random   *rand.Rand
	now      time.Time
	sequence *api.ApplicationSyncSequence
	apps     map[string]*argocd.Application
	children map[string]*api.ApplicationSync
}

func newModel(t *testing.T, seed uint64) *model {
	random := rand.New(rand.NewPCG(seed, 0))
	m := &model{
		WithT: NewWithT(t), random: random, now: fixture.Epoch, apps: map[string]*argocd.Application{}, children: map[string]*api.ApplicationSync{},
		sequence: &api.ApplicationSyncSequence{ObjectMeta: metav1.ObjectMeta{Name: "s", UID: "s", ResourceVersion: "1", CreationTimestamp: metav1.NewTime(fixture.Epoch)}},
	}
	spec, template := &m.sequence.Spec, fixture.App("spec: {source: {targetRevision: "+pinned+"}}")
	spec.OnFailure = []api.FailurePolicy{api.OnFailureStop, api.OnFailureRollback}[random.IntN(2)]
	for i := range 1 + random.IntN(5) {
		step := api.Step{
			Name: api.Name(fmt.Sprint("step", i)), DependsOn: []api.Name{},
			MaxParallel: new(intstr.FromInt32(1 + random.Int32N(3))), MaxFailures: new(intstr.FromInt32(random.Int32N(3) / 2)),
		}
		for _, earlier := range spec.Steps {
			if random.IntN(2) == 0 {
				step.DependsOn = append(step.DependsOn, earlier.Name)
			}
		}
		for j := range 2 + random.IntN(3) {
			app := new(*template)
			app.Name = fmt.Sprintf("app%d-%d", i, j)
			m.apps[app.Name], step.Applications = app, append(step.Applications, app.Name)
		}
		spec.Steps = append(spec.Steps, step)
	}
	return m
}

func (m *model) step(name string) api.Step {
	steps := m.sequence.Spec.Steps
	return steps[slices.IndexFunc(steps, func(step api.Step) bool { return string(step.Name) == name })]
}

// child returns an Application's run of a role, or nil.
func (m *model) child(role, app string) *api.ApplicationSync {
	return m.children[sequence.ChildName(m.sequence, sequence.Role(role), app)]
}

// count returns how many of a step's runs of a role have succeeded, failed, and not ended.
func (m *model) count(step api.Step, role string) (succeeded, failed, open int) {
	for _, app := range step.Applications {
		switch child := m.child(role, app); {
		case child == nil:
		case child.Status.Phase == api.PhaseSucceeded:
			succeeded++
		case child.Status.Phase.Finished():
			failed++
		default:
			open++
		}
	}
	return succeeded, failed, open
}

func (m *model) passed(step api.Step) bool {
	succeeded, failed, _ := m.count(step, api.RoleSync)
	return succeeded+failed == len(step.Applications) && failed <= step.MaxFailures.IntValue()
}

// pass may lose its status, or any of its actions, unless it is reliable.
func (m *model) pass(reliable bool) {
	survives := func() bool { return reliable || m.random.IntN(4) > 0 }
	next := m.sequence.DeepCopy()
	m.now = m.now.Add(time.Second)
	actions := sequence.Advance(next, sequence.Facts{Apps: m.apps, Children: m.children, Current: true}, m.now)
	if !survives() {
		return
	}
	m.sequence = next
	m.Expect(next.Status.Reason != "" && next.Status.Message != "").To(BeTrue(), "every wait has a reason")
	for _, child := range actions.Cancel {
		child.Spec.Cancel = child.Spec.Cancel || survives()
	}
	for _, child := range actions.Create {
		if survives() {
			m.create(child)
		}
	}
}

func (m *model) create(child *api.ApplicationSync) {
	step, role, spec := m.step(child.Labels[api.StepLabel]), child.Labels[api.RoleLabel], m.sequence.Spec
	m.Expect(m.children).NotTo(HaveKey(child.Name), "a child is created once")
	m.Expect(spec.Suspend || spec.Cancel).To(BeFalse(), "%s is created by a sequence that is held", child.Name)
	_, failed, open := m.count(step, role)
	m.Expect(open).To(BeNumerically("<", step.MaxParallel.IntValue()), "maxParallel of %s", step.Name)
	if role == api.RoleRollback {
		undone := m.child(api.RoleSync, child.Spec.Application)
		m.Expect(spec.OnFailure).To(Equal(api.OnFailureRollback))
		m.Expect(undone.Status.Reason).To(BeElementOf(api.ReasonHealthy, api.ReasonDegraded), "only a sync that is known is undone")
		m.Expect(slices.Collect(maps.Values(m.children))).To(ContainElement(HaveField("Status.Reason", api.ReasonDegraded)), "only a fault of the revision rolls back")
		m.Expect(*child.Spec.Revision).To(Equal(deployed))
	} else {
		m.Expect(failed).To(BeNumerically("<=", step.MaxFailures.IntValue()), "maxFailures of %s", step.Name)
		m.Expect(*child.Spec.Revision).To(Equal(pinned))
		for _, name := range step.DependsOn {
			m.Expect(m.passed(m.step(string(name)))).To(BeTrue(), "%s is created before %s has passed", child.Name, name)
		}
	}
	m.children[child.Name] = child
}

func (m *model) open() (children []*api.ApplicationSync) {
	for _, name := range slices.Sorted(maps.Keys(m.children)) {
		if child := m.children[name]; !child.Status.Phase.Finished() {
			children = append(children, child)
		}
	}
	return children
}

// sync takes one child a step further.
func (m *model) sync() {
	open := m.open()
	if len(open) == 0 {
		return
	}
	child := open[m.random.IntN(len(open))]
	switch status, luck := &child.Status, m.random.IntN(20); {
	case status.Operation == nil && child.Spec.Cancel:
		status.Phase, status.Reason = api.PhaseCancelled, api.ReasonCancelled
	case status.Operation == nil:
		status.Phase, status.Operation, status.Revision, status.PreviousRevision = api.PhaseRunning, &api.OperationRecord{}, *child.Spec.Revision, deployed
	case luck == 0:
		status.Phase, status.Reason = api.PhaseFailed, api.ReasonOutcomeUnknown
	case luck <= 2:
		status.Phase, status.Reason = api.PhaseFailed, api.ReasonDegraded
	default:
		status.Phase, status.Reason = api.PhaseSucceeded, api.ReasonHealthy
	}
}

func (m *model) play() {
	for n := m.random.IntN(150); n > 0 && !m.sequence.Status.Phase.Finished(); n-- {
		switch spec, move := &m.sequence.Spec, m.random.IntN(200); {
		case move == 0:
			spec.Cancel = true
		case move < 20:
			spec.Suspend = move < 6
		case move < 110:
			m.sync()
		default:
			m.pass(false)
		}
	}
	m.sequence.Spec.Suspend = false
	for n := 0; !m.sequence.Status.Phase.Finished(); n++ {
		m.Expect(n).To(BeNumerically("<", 300), "the sequence stays: %s", m.sequence.Status.Message)
		m.sync()
		m.pass(true)
	}
}

func TestWhateverHappensASequenceKeepsItsOrderAndEnds(t *testing.T) {
	var ends []string
	for seed := range uint64(300) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newModel(t, seed)
			m.play()
			spec, status := m.sequence.Spec, m.sequence.Status
			ends = append(ends, string(status.Reason), string(status.Rollback))
			m.Expect(m.open()).To(BeEmpty(), "a sequence ends after its children")
			passed := !slices.ContainsFunc(spec.Steps, func(step api.Step) bool { return !m.passed(step) })
			if succeeded := status.Phase == api.PhaseSucceeded; succeeded || !spec.Cancel {
				m.Expect(succeeded).To(Equal(passed), status.Message)
			}
		})
	}
	NewWithT(t).Expect(ends).To(ContainElements("Completed", "FailuresTolerated", "ApplicationFailed", "OutcomeUnknown", "Cancelled", "Complete", "Incomplete"),
		"the seeds must reach every end")
}
