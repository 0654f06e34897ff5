package control_test

import (
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/controllers/internal/controltest"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

var app = control.Key{Namespace: "ns", Name: "app"}

type bench struct {
	*WithT
	*controltest.Cluster
	api    control.API
	driver *controltest.Driver
	syncs  *control.Store[*api.ApplicationSync]
	run    *api.ApplicationSync
}

// newBench has one new run, and has begun a pass over it.
func newBench(t *testing.T) *bench {
	b := &bench{WithT: NewWithT(t), run: fixture.Run(1, "")}
	b.Cluster = controltest.New(t, b.run)
	b.api = control.API{Loop: &control.Loop{}, Client: b.Cluster, Live: b.Cluster, Events: b.Events, Metrics: b.Metrics}
	b.driver, b.syncs = b.Drive(b.api.Loop, nil), b.api.Syncs()
	b.syncs.Current(app, []*api.ApplicationSync{b.run})
	return b
}

func (b *bench) in(run *api.ApplicationSync, phase api.Phase, reason api.Reason) *api.ApplicationSync {
	next := run.DeepCopy()
	lifecycle.Enter(&next.Status.RunStatus, lifecycle.Newf(phase, reason, "Text."), 0, b.Clock.Now())
	return next
}

func (b *bench) ok(run *api.ApplicationSync, err error) *api.ApplicationSync {
	b.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return run
}

func TestAStatusIsWrittenAndAnnouncedOnce(t *testing.T) {
	b := newBench(t)
	stored := b.ok(b.syncs.Save(t.Context(), b.run, b.in(b.run, api.PhaseQueued, api.ReasonWaitingForTurn)))
	b.Expect(b.syncs.Save(t.Context(), stored, stored.DeepCopy())).To(BeIdenticalTo(stored))
	b.Expect(stored.Status.ObservedGeneration).To(BeEquivalentTo(1))
	b.Expect(b.run.Status.Phase).To(Equal(api.PhasePending))
	b.Expect(b.Writes()).To(HaveExactElements("status run1"))
	b.Expect(b.Announced()).To(HaveExactElements("Normal WaitingForTurn Text."))
}

func TestAStatusThatWasNotWrittenIsNotAnnounced(t *testing.T) {
	for name, disturb := range map[string]func(*bench){
		"changed": func(b *bench) {
			controltest.Edit(b.Cluster, b.run, func(run *api.ApplicationSync) { run.Spec.Cancel = true })
		},
		"deleted": func(b *bench) { b.Expect(b.Delete(t.Context(), b.run)).To(Succeed()) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			disturb(b)
			stored, err := b.syncs.Save(t.Context(), b.run, b.in(b.run, api.PhaseRunning, api.ReasonStarting))
			b.Expect(stored).To(BeIdenticalTo(b.run))
			b.Expect(b.Announced()).To(BeEmpty())
			b.Expect(err).To(HaveOccurred())
			b.Expect(b.api.Loop.Absorb(app, err)).To(Succeed())
			b.Expect(b.driver.Due(app)).To(Equal(fixture.Epoch.Add(control.DecideAgainAfter)))
		})
	}
}

func TestWhenARunIsMarked(t *testing.T) {
	for name, c := range map[string]struct {
		phase api.Phase
		after time.Duration
		want  []string
	}{
		"not for a short wait": {api.PhaseQueued, 29 * time.Second, []string{"status run1"}},
		"after a long wait":    {api.PhaseQueued, 30 * time.Second, []string{"status run1", "patch run1"}},
		"once it is pending":   {api.PhasePending, 0, []string{"status run1", "patch run1"}},
		"before its end":       {api.PhaseFailed, 0, []string{"patch run1", "status run1"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			stored := b.ok(b.syncs.Save(t.Context(), b.run, b.in(b.run, c.phase, "Any")))
			b.Clock.Step(c.after)
			stored = b.ok(b.syncs.Mark(t.Context(), stored))
			b.Expect(b.Writes()).To(Equal(c.want))
			b.Expect(lifecycle.Unmarked(stored)).To(Equal(b.driver.Due(app).Equal(fixture.Epoch.Add(30*time.Second))), "a timer stands in for the mark")
		})
	}
}

func TestTheFinalizerBringsTheMark(t *testing.T) {
	b := newBench(t)
	held := b.ok(b.syncs.Hold(t.Context(), b.ok(b.syncs.Hold(t.Context(), b.run))))
	b.Expect(held.Finalizers).To(ConsistOf(api.StopSyncFinalizer))
	b.Expect(lifecycle.Unmarked(held)).To(BeFalse())
	b.Expect(b.ok(b.syncs.Release(t.Context(), b.ok(b.syncs.Release(t.Context(), held)))).Finalizers).To(BeEmpty())
	b.Expect(b.Writes()).To(HaveLen(2))
}

func TestAStatusMayWaitForTheNext(t *testing.T) {
	b := newBench(t)
	intent := b.in(b.run, api.PhaseRunning, api.ReasonStarting)
	intent.Status.Operation = &api.OperationRecord{
		RequestedAt: *api.NewInstant(fixture.Epoch), Initiator: "run1", Before: api.ApplicationBaseline{OperationDigest: "earlier"},
	}
	stored := b.ok(b.syncs.Save(t.Context(), b.run, intent))
	due := fixture.Epoch.Add(time.Second)
	b.Expect(b.syncs.Save(t.Context(), stored, b.in(stored, api.PhaseRunning, api.ReasonSyncing))).To(BeIdenticalTo(stored))
	b.Expect(b.driver.Due(app)).To(Equal(due))
	b.Expect(b.syncs.Draft(b.in(stored, api.PhaseTerminating, api.ReasonCancelled)).Status.Reason).To(Equal(api.ReasonCancelled), "another's status wins")

	b.Clock.SetTime(due)
	b.ok(b.syncs.Save(t.Context(), stored, b.in(b.syncs.Draft(stored), api.PhaseRunning, api.ReasonWaitingForHealth)))
	b.Expect(b.Writes()).To(HaveLen(2))
	b.Expect(b.Announced()).To(HaveExactElements("Normal Starting Text.", "Normal Syncing Text.", "Normal WaitingForHealth Text."))
}

func TestProgressIsWrittenOnceASecond(t *testing.T) {
	b := newBench(t)
	stored := b.run
	for i := range 11 {
		next := stored.DeepCopy()
		next.Status.Message = time.Duration(i).String()
		stored = b.ok(b.syncs.SaveProgress(t.Context(), stored, next))
		b.Clock.Step(control.ProgressEvery / 5)
	}
	b.Expect(b.Writes()).To(HaveLen(3))
}

func TestOnesOwnWritesCountUntilTheCacheIsNewer(t *testing.T) {
	b := newBench(t)
	written := b.ok(b.syncs.Save(t.Context(), b.run, b.in(b.run, api.PhaseRunning, api.ReasonSyncing)))
	b.Expect(b.syncs.Current(app, []*api.ApplicationSync{b.run})).To(HaveExactElements(written))
	edited := controltest.Edit(b.Cluster, written, func(run *api.ApplicationSync) { run.Spec.Cancel = true })
	b.Expect(b.syncs.Current(app, []*api.ApplicationSync{edited})).To(HaveExactElements(edited))
}

func TestACachedVersionIsConfirmedBeforeAnythingFollows(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	sequence := func() *api.ApplicationSyncSequence {
		s := &api.ApplicationSyncSequence{}
		s.Namespace, s.Name = app.Namespace, app.Name
		return s
	}
	// The cache is a cluster that never changes.
	cache, live := controltest.New(t, sequence()), controltest.New(t, sequence())
	store := control.API{Loop: &control.Loop{}, Client: cache, Live: live}.Sequences()
	first, err := store.Read(ctx, app)
	g.Expect(err).NotTo(HaveOccurred())
	controltest.Edit(live, first, func(s *api.ApplicationSyncSequence) { s.Spec.Cancel = true })
	g.Expect(store.Confirm(ctx, first)).To(Succeed(), "this pass has read it live")

	second, err := store.Read(ctx, app)
	g.Expect(second.Spec.Cancel, err).To(BeFalse())
	g.Expect(errors.Is(store.Confirm(ctx, second), control.ErrStale)).To(BeTrue())
	g.Expect(store.Read(ctx, app)).To(HaveField("Spec.Cancel", true))
	g.Expect(store.Read(ctx, app)).To(HaveField("Spec.Cancel", true), "it never goes back")
	g.Expect(store.Read(ctx, control.Key{Name: "none"})).To(BeNil())
}
