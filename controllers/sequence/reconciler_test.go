package sequence

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/controllers/internal/controltest"
	"syncjob.argoproj.io/syncjob/internal/adapter/check"
	"syncjob.argoproj.io/syncjob/internal/adapter/records"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

var release, earlier, hotfix = strings.Repeat("a", 40), strings.Repeat("b", 40), strings.Repeat("f", 40)

// bench has one sequence over the Applications dev, staging and prod, which follow the commit release.
type bench struct {
	*WithT
	*controltest.Driver
	t        *testing.T
	cluster  *controltest.Cluster
	argoCD   *controltest.Executor
	r        *Reconciler
	sequence *sequence.Sequence
	key      control.Key
}

func newBench(t *testing.T, spec string) *bench {
	b := &bench{WithT: NewWithT(t), t: t, key: control.Key{Namespace: "ns", Name: "s"}}
	b.sequence = &sequence.Sequence{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "s"}}
	b.Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), &b.sequence.Spec)).To(Succeed())
	b.cluster, b.argoCD = controltest.New(t, b.sequence), controltest.NewExecutor(app("dev"), app("staging"), app("prod"))
	deployments := &records.Records{Cache: b.cluster}
	b.r = &Reconciler{
		Client: b.cluster, Live: b.cluster, Executor: deployments.Over(b.argoCD), Records: deployments, Checks: &check.Runner{},
		Events: b.cluster.Events, Metrics: b.cluster.Metrics, lifetime: t.Context(),
	}
	b.Expect(b.r.prepare(t.Context(), b.cluster)).To(Succeed())
	b.Driver = b.cluster.Drive(&b.r.Loop, b.r)
	return b
}

// app returns a Healthy Application that Argo CD has synced to these revisions: the first long ago, any other a minute in.
func app(name string, history ...string) *argocd.Application {
	for i, revision := range history {
		at := fixture.Epoch.Add(time.Duration(2*i-1) * time.Minute)
		history[i] = fmt.Sprintf("{id: %d, revision: %s, deployedAt: %q}", i, revision, at.Format(time.RFC3339))
	}
	return fixture.App(fmt.Sprintf("metadata: {name: %s}, spec: {source: {targetRevision: %s}}, status: {health: {status: Healthy}, history: [%s]}",
		name, release, strings.Join(history, ", ")))
}

// state lets the controller come to rest.
func (b *bench) state() string {
	b.Settle(b.key)
	b.Advance(control.ProgressEvery)
	status := controltest.Stored(b.cluster, b.sequence).Status
	return fmt.Sprintf("%s %s: %s", status.Phase, status.Reason, status.Message)
}

func (b *bench) children() []api.ApplicationSync {
	var list api.ApplicationSyncList
	b.Expect(b.cluster.List(b.t.Context(), &list)).To(Succeed())
	return list.Items
}

func (b *bench) child(app string) *api.ApplicationSync {
	name := sequence.ChildName(b.sequence, api.RoleSync, app)
	return controltest.Stored(b.cluster, &api.ApplicationSync{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name}})
}

func (b *bench) succeed(apps ...string) string {
	for _, name := range apps {
		b.state()
		controltest.Edit(b.cluster, b.child(name), func(run *api.ApplicationSync) {
			run.Status.Phase, run.Status.Reason, run.Status.Revision = api.PhaseSucceeded, api.ReasonHealthy, release
			run.Status.Operation = &api.OperationRecord{RequestedAt: *api.NewInstant(b.cluster.Clock.Now()), Result: "Succeeded"}
			run.Status.Operation.Before.UID = "app"
		})
	}
	return b.state()
}

// record stores an Application's record as its controller would, and returns the sequences that this wakes.
func (b *bench) record(name string) int {
	read, err := b.r.Executor.Get(b.t.Context(), control.Key{Namespace: "ns", Name: name}, "")
	b.Expect(err).NotTo(HaveOccurred())
	record := &api.ApplicationDeployment{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name}, Status: read.Deployed}
	b.Expect(b.cluster.Create(b.t.Context(), record)).To(Succeed())
	b.argoCD.Calls()
	return len(b.r.concernedBy(b.t.Context(), record))
}

const pipeline = "steps: [{name: dev, applications: [dev]}, {name: staging, applications: [staging], approval: {}}, {name: prod, applications: [prod]}]"

func TestOnlyARecordThatObjectsCostsARead(t *testing.T) {
	b := newBench(t, pipeline)
	b.Expect(b.succeed("dev")).To(HavePrefix("Running WaitingForApproval"))

	b.argoCD.Put(app("dev", earlier, hotfix), app("prod", earlier, hotfix))
	b.Expect(b.record("dev")).To(BeZero())
	b.Expect(b.state()).To(HavePrefix("Running WaitingForApproval"))
	b.Expect(b.argoCD.Calls()).To(BeEmpty())

	b.Expect(b.record("prod")).To(Equal(1))
	b.Expect(b.state()).To(MatchRegexp(`^Cancelled Superseded: Application "prod" was synced to fffffff`))
	b.Expect(b.argoCD.Calls()).To(Equal([]string{"get prod"}))
}

func TestARollbackThatIsNotYetRecordedStopsAnApprovedStep(t *testing.T) {
	b := newBench(t, pipeline)
	b.succeed("dev")
	b.argoCD.Put(app("dev", earlier, earlier))
	controltest.Edit(b.cluster, b.sequence, func(s *sequence.Sequence) {
		s.Spec.Approvals = []api.Approval{{Step: "staging", Digest: s.Status.Digest}}
	})
	b.Expect(b.state()).To(HavePrefix("Cancelled RolledBack"))
	b.Expect(b.children()).To(HaveLen(1))
}

func TestASoakEndsOnItsTimerAndAllIsReleased(t *testing.T) {
	b := newBench(t, "steps: [{name: dev, applications: [dev], approval: {}, soak: 600}]")
	b.argoCD.Put(app("dev", earlier))
	b.state()
	controltest.Edit(b.cluster, b.sequence, func(s *sequence.Sequence) { s.Spec.Approvals = []api.Approval{{Step: "dev", Digest: s.Status.Digest}} })
	b.Expect(b.succeed("dev")).To(HavePrefix("Running Soaking"))
	b.cluster.Writes()
	b.Advance(9 * time.Minute)
	b.Expect(b.cluster.Writes()).To(BeEmpty())
	b.Advance(time.Minute)
	stored := controltest.Stored(b.cluster, b.sequence)
	b.Expect(stored.Status.Phase).To(Equal(api.PhaseSucceeded), stored.Status.Message)
	b.Expect(append(stored.Finalizers, b.child("dev").Finalizers...)).NotTo(ContainElement(BeElementOf(api.StopChildrenFinalizer, api.RecordResultFinalizer)))
}

func TestAnApprovalThatDoesNotComeIsGivenUp(t *testing.T) {
	b := newBench(t, "steps: [{name: dev, applications: [dev], approval: {timeout: 1h}}]")
	b.Expect(b.state()).To(HavePrefix("Running WaitingForApproval"))
	b.Advance(time.Hour)
	b.Expect(controltest.Stored(b.cluster, b.sequence).Status.RunStatus).To(And(HaveField("Phase", api.PhaseTimedOut), HaveField("Reason", api.ReasonApprovalTimeout)))
}

func TestNoChildIsCreatedBeforeItsClaimIsStored(t *testing.T) {
	b := newBench(t, pipeline)
	b.cluster.Fail = func(write string) error { return map[string]error{"status s": errors.New("etcd is full")}[write] }
	b.Expect(b.Pass(b.key)).To(MatchError(ContainSubstring("etcd is full")))
	b.Expect(b.children()).To(BeEmpty())
	b.cluster.Fail = nil
	b.Expect(b.state()).To(HavePrefix("Running Syncing"))
	b.Expect(b.children()).To(HaveLen(1))
}

func TestADeletedSequenceWaitsForItsChildToStop(t *testing.T) {
	b := newBench(t, pipeline)
	b.state()
	b.Expect(b.cluster.Delete(t.Context(), b.sequence)).To(Succeed())
	b.Expect(b.state()).To(HavePrefix("Terminating Deleted"))
	b.Expect(b.child("dev").Spec.Cancel).To(BeTrue())
	controltest.Edit(b.cluster, b.child("dev"), func(run *api.ApplicationSync) { run.Status.Phase = api.PhaseCancelled })
	b.Settle(b.key)
	b.Advance(time.Second)
	err := b.cluster.Get(t.Context(), b.key, &sequence.Sequence{})
	b.Expect(err).To(HaveOccurred())
	b.Expect(client.IgnoreNotFound(err)).To(Succeed())
}

func TestAFinishedSequenceLosesTheCredentialsInItsPins(t *testing.T) {
	b := newBench(t, "steps: [{name: dev, applications: [dev]}]")
	b.Expect(b.succeed("dev")).To(HavePrefix("Succeeded"))
	controltest.Edit(b.cluster, controltest.Stored(b.cluster, b.sequence), func(s *sequence.Sequence) {
		s.Status.Pins[0].RepoURL = "https://bot:s3cret@git.example/app"
	})
	b.Expect(b.state()).To(HavePrefix("Succeeded"))
	b.Expect(controltest.Stored(b.cluster, b.sequence).Status.Pins[0].RepoURL).To(Equal("https://git.example/app"))
}
