package harness

import (
	"fmt"
	"slices"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Policy is a test's handle on an ApplicationSyncPolicy.
type Policy struct {
	handle[v1alpha1.ApplicationSyncPolicy, *v1alpha1.ApplicationSyncPolicy]
}

// Account gives the namespace's service account of that name verbs on Applications: on the named ones, or on all.
func (e *Env) Account(name, verbs string, apps ...string) {
	e.T.Helper()
	account, err := e.Cluster.AddUser("system:serviceaccount:" + e.Namespace + ":" + name)
	e.Must(err)
	e.Grant(account, verbs, "applications.argoproj.io", apps...)
}

// TryPolicy creates a policy from the fields of its spec, in YAML's flow style.
func (e *Env) TryPolicy(name, fields string, args ...any) (*Policy, error) {
	e.T.Helper()
	object := e.Object(v1alpha1.GroupVersion.WithKind(v1alpha1.PolicyKind), name)
	var spec map[string]any
	e.Must(yaml.Unmarshal([]byte("{"+fmt.Sprintf(fields, args...)+"}"), &spec))
	object.Object["spec"] = spec
	return e.PolicyNamed(name), e.Client().Create(e.Ctx, object, client.FieldValidation("Strict"))
}

// Policy is TryPolicy for one that must be accepted.
func (e *Env) Policy(name, fields string, args ...any) *Policy {
	e.T.Helper()
	policy, err := e.TryPolicy(name, fields, args...)
	e.Must(err)
	return policy
}

// PolicyNamed returns a handle on a policy that exists.
func (e *Env) PolicyNamed(name string) *Policy {
	policy := &Policy{}
	policy.Name, policy.env = name, e
	return policy
}

// Await waits until an Application has a reason, and if one is given, that last synced revision.
func (p *Policy) Await(app string, reason v1alpha1.Reason, revision ...string) (entry v1alpha1.PolicyApplication) {
	p.env.T.Helper()
	p.env.Eventually(func() bool {
		for _, entry = range p.Get().Status.Applications {
			if entry.Name == app {
				return entry.Reason == reason && (len(revision) == 0 || slices.Equal(entry.LastSyncedRevisions, revision))
			}
		}
		return false
	}).Should(BeTrue(), func() string {
		status, _ := yaml.Marshal(p.Get().Status)
		return fmt.Sprintf("%s never was %s %v:\n%s", app, reason, revision, status)
	})
	return entry
}

// Runs returns the ApplicationSyncs that the policy has caused by a trigger.
func (p *Policy) Runs(trigger v1alpha1.Trigger) (runs []*Run) {
	p.env.T.Helper()
	var list v1alpha1.ApplicationSyncList
	p.env.Must(p.env.Cluster.Client.List(p.env.Ctx, &list, client.InNamespace(p.env.Namespace),
		client.MatchingLabels{v1alpha1.PolicyLabel: p.Name, v1alpha1.TriggerLabel: string(trigger)}))
	for _, run := range list.Items {
		runs = append(runs, p.env.runOf(&run))
	}
	return runs
}

// WriteBacks returns those that the policy has created.
func (p *Policy) WriteBacks() []v1alpha1.ApplicationWriteBack {
	p.env.T.Helper()
	var list v1alpha1.ApplicationWriteBackList
	p.env.Must(p.env.Cluster.Client.List(p.env.Ctx, &list, client.InNamespace(p.env.Namespace), client.MatchingLabels{v1alpha1.PolicyLabel: p.Name}))
	return list.Items
}

// Update waits for the policy's run of an Application that is not the given one, which may be nil.
func (p *Policy) Update(app string, not *Run) (run *Run) {
	p.env.T.Helper()
	p.env.Eventually(func() *Run {
		for _, other := range p.Runs(v1alpha1.TriggerNewRevision) {
			if stored := other.Get(); stored.Spec.Application == app && !stored.Status.Phase.Finished() && (not == nil || other.UID != not.UID) {
				run = other
			}
		}
		return run
	}).ShouldNot(BeNil())
	return run
}

// Sequence waits for the policy's sequence that is not the given one, which may be nil.
func (p *Policy) Sequence(not *Sequence) *Sequence {
	p.env.T.Helper()
	var run *v1alpha1.PolicyRun
	p.env.Eventually(func() bool {
		run = p.Get().Status.Sequence.Run
		return run != nil && run.Phase != "" && (not == nil || run.Name != not.Name)
	}).Should(BeTrue())
	return p.env.SequenceNamed(run.Name)
}
