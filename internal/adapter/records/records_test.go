package records

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// cache holds one Application's record and its index of started runs.
type cache struct {
	record  v1alpha1.ApplicationDeployment
	started []v1alpha1.ApplicationSync
}

func (c *cache) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	c.record.DeepCopyInto(into.(*v1alpha1.ApplicationDeployment))
	return nil
}

func (c *cache) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	if _, ok := (&client.ListOptions{}).ApplyOptions(options).FieldSelector.RequiresExactMatch(runindex.Started.Name); !ok {
		return fmt.Errorf("only the index %q leaves out the runs that wait", runindex.Started.Name)
	}
	into.(*v1alpha1.ApplicationSyncList).Items = c.started
	return nil
}

// recorded returns a cache with n runs of the revisions v1 to vn, and a record that has them.
func recorded(n int) *cache {
	c, runs := &cache{}, []*v1alpha1.ApplicationSync{}
	for i := 1; i <= n; i++ {
		runs = append(runs, fixture.Synced(i, fmt.Sprint("v", i), ""))
		c.started = append(c.started, *runs[i-1])
	}
	c.record.Namespace, c.record.Name, c.record.ResourceVersion = "ns", "app", "1"
	c.record.Status = deployed.Update(deployed.Record{}, fixture.App(), runs)
	return c
}

func read(t *testing.T, r *Records) Reading {
	reading, err := r.Read(t.Context(), fixture.App())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return reading
}

func TestAReadFoldsOnlyWhatTheRecordMayLack(t *testing.T) {
	allocations := func(runs int) float64 {
		r := &Records{Cache: recorded(runs)}
		return testing.AllocsPerRun(3, func() { read(t, r) })
	}
	NewWithT(t).Expect(allocations(1000)).To(BeNumerically("<", 1.1*allocations(100)))
}

func TestARunCountsFromTheCacheOrFromANote(t *testing.T) {
	g, c := NewWithT(t), recorded(2)
	r, app := &Records{Cache: c}, fixture.App().NamespacedName
	c.started = append(c.started, *fixture.Synced(3, "v3", ""))
	g.Expect(read(t, r)).To(And(HaveField("Record.Current.Run", "run3"), HaveField("LastRun.Name", "run3")))

	r.Note(fixture.Synced(4, "v4", ""))
	saving := r.Unsaved(app)
	r.Note(fixture.Synced(5, "v5", ""))
	r.Saved(app, saving, nil)
	g.Expect(r.Unsaved(app)).To(HaveLen(1), "what was noted during a save is not in it")
	g.Expect(read(t, r)).To(And(HaveField("Record.Current.Run", "run5"), HaveField("LastRun.Name", "run5")))
}

func TestANotedRunCountsHoweverOldItIs(t *testing.T) {
	r, degraded := &Records{Cache: recorded(2)}, fixture.Synced(1, "v1", "")
	degraded.ResourceVersion, degraded.Status.Phase, degraded.Status.Reason = "9", v1alpha1.PhaseFailed, v1alpha1.ReasonDegraded
	r.Note(degraded)
	NewWithT(t).Expect(read(t, r).Record.Previous).To(HaveExactElements(HaveField("HealthFailure", v1alpha1.ReasonDegraded)))
}

func TestAWrittenRecordCountsUntilTheCacheHasIt(t *testing.T) {
	g, c, written := NewWithT(t), recorded(1), &recorded(2).record
	r := &Records{Cache: c}
	written.ResourceVersion = "2"
	r.Saved(fixture.App().NamespacedName, nil, written)
	g.Expect(read(t, r).Record.Current.Run).To(Equal("run2"))

	c.record = recorded(3).record
	c.record.ResourceVersion = "3"
	g.Expect(read(t, r).Record.Current.Run).To(Equal("run3"))
	g.Expect(r.written).To(BeEmpty())
}
