package retention

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/controllers/internal/controltest"
	"syncjob.argoproj.io/syncjob/internal/decide/retention"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

var app, sequences = control.Key{Namespace: "ns", Name: "app"}, control.Key{Namespace: "ns"}

// start begins at the third minute, when the first three runs of fixture.Synced have ended.
func start(t *testing.T, policy retention.Policy, objects ...client.Object) (*WithT, *controltest.Cluster, *controltest.Driver) {
	g, c := NewWithT(t), controltest.New(t, objects...)
	c.Clock.Step(3 * time.Minute)
	r := &Reconciler{Client: c, Policy: policy}
	g.Expect(r.prepare(t.Context(), c)).To(Succeed())
	d := c.Drive(&r.Loop, r)
	d.Settle(app, sequences)
	return g, c, d
}

func recordOf(runs ...*api.ApplicationSync) *api.ApplicationDeployment {
	return &api.ApplicationDeployment{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "app"}, Status: deployed.Update(deployed.Record{}, fixture.App(), runs)}
}

func store(c *controltest.Cluster, runs ...*api.ApplicationSync) {
	controltest.Edit(c, recordOf(), func(record *api.ApplicationDeployment) { record.Status = recordOf(runs...).Status })
}

func TestARunWithoutTimeToLiveWaitsForItsRecord(t *testing.T) {
	run := fixture.Synced(3, "a", "ttlSecondsAfterFinished: 0")
	g, c, d := start(t, retention.Policy{Succeeded: 10}, run, recordOf())
	d.Advance(30 * time.Minute)
	g.Expect(c.Writes()).To(BeEmpty())
	store(c, run)
	d.Settle(app)
	g.Expect(c.Writes()).To(HaveExactElements("delete run3"))
}

func TestTheRunsOfAnApplicationThatIsGoneAreCollected(t *testing.T) {
	g, c, d := start(t, retention.Policy{Succeeded: 10}, fixture.Synced(3, "a", "ttlSecondsAfterFinished: 0"))
	g.Expect(c.Writes()).To(BeEmpty())
	d.Advance(5 * time.Minute)
	g.Expect(c.Writes()).To(HaveExactElements("delete run3"))
}

func TestARunIsLeftAloneUntilItsMinimumAge(t *testing.T) {
	runs := []*api.ApplicationSync{fixture.Synced(1, "a", ""), fixture.Synced(2, "b", ""), fixture.Synced(3, "c", "")}
	g, c, d := start(t, retention.Policy{MinAge: time.Hour}, runs[0], runs[1], runs[2], recordOf(runs...))
	d.Advance(58 * time.Minute)
	g.Expect(c.Writes()).To(BeEmpty())
	d.Advance(time.Hour)
	g.Expect(c.Writes()).To(HaveExactElements("delete run1"))
}

func TestASequenceStaysUntilLaterDeploymentsHaveTakenItsChildsPlace(t *testing.T) {
	owner, child := &api.ApplicationSyncSequence{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "owner"}}, fixture.Synced(1, "a", "")
	owner.Status.RunStatus = child.Status.RunStatus
	child.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, api.GroupVersion.WithKind(api.SequenceKind))}
	g, c, d := start(t, retention.Policy{}, owner, child, recordOf())
	g.Expect(c.Writes()).To(BeEmpty(), "the record lacks the child")

	store(c, child, fixture.Synced(2, "b", ""))
	d.Settle(app, sequences)
	g.Expect(c.Writes()).To(BeEmpty(), "the child is what to roll back to")

	store(c, child, fixture.Synced(2, "b", ""), fixture.Synced(3, "c", ""))
	d.Settle(app, sequences)
	g.Expect(c.Writes()).To(HaveExactElements("delete owner"))
}
