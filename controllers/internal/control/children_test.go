package control_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/controllers/internal/controltest"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestARefusedChildIsAskedForAgainAfterAPause(t *testing.T) {
	b, creator := newBench(t), &control.Creator{}
	driver := b.Drive(b.api.Loop, reconcile.Func(func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
		child := fixture.Run(2, "")
		if child.ResourceVersion = ""; b.Get(ctx, control.Key{Namespace: "ns", Name: "run2"}, &api.ApplicationSync{}) != nil {
			creator.Create(ctx, b.api, app, child)
		}
		return reconcile.Result{}, nil
	}))
	b.Cluster.Fail = func(string) error { return fmt.Errorf("%s", b.Clock.Since(fixture.Epoch)) }
	driver.Settle(app)
	b.Expect(b.Writes()).To(HaveLen(1))
	driver.Advance(time.Minute)
	b.Expect(len(b.Writes())).To(BeNumerically("~", 15, 3))
	b.Expect(creator.Refused()["run2"].Err).To(MatchError("0s"))

	b.Cluster.Fail = nil
	driver.Advance(15 * time.Second)
	b.Expect(b.Writes()).To(HaveExactElements("create run2"))
	b.Expect(creator.Refused()).To(BeEmpty())
}

func TestAChildThatHasChangedIsSpared(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	controltest.Edit(b.Cluster, b.run, func(run *api.ApplicationSync) { run.Finalizers = []string{"a/a", "b/b", "c/c"} })
	b.Expect(control.Cancel(ctx, b, b.run, nil)).To(MatchError(control.Stale, "is stale"))
	b.Expect(control.Delete(ctx, b, b.run)).To(MatchError(control.Stale, "is stale"))
	b.Expect(control.CancelAnyVersion(ctx, b, b.run, map[string]string{"by": "me"})).To(Succeed())
	b.Expect(control.Release(ctx, b, controltest.Stored(b.Cluster, b.run), "a/a", "c/c")).To(Succeed())
	b.Expect(controltest.Stored(b.Cluster, b.run)).To(And(
		HaveField("Spec.Cancel", true), HaveField("Annotations", HaveKey("by")), HaveField("Finalizers", ConsistOf("b/b"))))
	b.Expect(control.Cancel(ctx, b, fixture.Run(2, ""), nil)).To(Succeed(), "one that is gone needs nothing")
}

func TestAPausedKeyWaits(t *testing.T) {
	b, passes := newBench(t), 0
	driver := b.Drive(b.api.Loop, reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		return b.api.Loop.Pass(ctx, request, func(context.Context, control.Key) error { passes++; return nil })
	}))
	b.api.Loop.Pause(app, time.Second)
	driver.Settle(app)
	b.Expect(passes).To(BeZero())
	driver.Advance(time.Second)
	b.Expect(passes).To(Equal(1))
}

func TestFollowersAreWokenByTheirApplications(t *testing.T) {
	b, followers := newBench(t), &control.Followers{}
	named, selecting, other := control.Key{Namespace: "ns", Name: "named"}, control.Key{Namespace: "ns", Name: "selecting"}, control.Key{Namespace: "other", Name: "named"}
	followers.Follow(named, []string{"app"}, nil)
	followers.Follow(other, []string{"app"}, nil)
	followers.Follow(selecting, nil, func(*argocd.Application) bool { return true })
	observer := followers.Observer(b.api.Loop)
	b.Expect(observer.Interested(control.Key{Namespace: "other", Name: "new"})).To(BeFalse())
	b.Expect(observer.Interested(control.Key{Namespace: "ns", Name: "new"})).To(BeTrue())

	observer.Changed(fixture.App())
	for key, woken := range map[control.Key]bool{named: true, selecting: true, other: false} {
		changed, all := followers.Changes(key)
		b.Expect([]bool{changed.Has("app"), !b.driver.Due(key).IsZero(), all}).To(Equal([]bool{woken, woken, false}), key.String())
	}
	observer.Resync()
	changed, all := followers.Changes(named)
	b.Expect(changed).To(BeEmpty())
	b.Expect(all).To(BeTrue())
}
