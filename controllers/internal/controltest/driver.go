package controltest

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// maxPasses tells a reconciler that spins from one that is busy.
const maxPasses = 10000

// Driver stands in for a controller's work queue. It has no watches: a pass that has written is followed by another for
// its key, and after any other change the test calls Settle.
type Driver struct {
	cluster    *Cluster
	loop       *control.Loop
	reconciler reconcile.Reconciler

	mu  sync.Mutex
	due map[control.Key]time.Time
}

// Drive gives a reconciler's loop the cluster's clock and a queue.
func (c *Cluster) Drive(loop *control.Loop, reconciler reconcile.Reconciler) *Driver {
	d := &Driver{cluster: c, loop: loop, reconciler: reconciler, due: map[control.Key]time.Time{}}
	loop.Clock = c.Clock
	loop.Connect(d)
	return d
}

// Add implements control.Queue.
func (d *Driver) Add(request reconcile.Request) { d.AddAfter(request, 0) }

// AddAfter implements control.Queue.
func (d *Driver) AddAfter(request reconcile.Request, after time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.due[request.NamespacedName] = lifecycle.Earliest(d.due[request.NamespacedName], d.cluster.Clock.Now().Add(max(after, 0)))
}

// Due returns when a key's next pass is due, or zero.
func (d *Driver) Due(key control.Key) time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.due[key]
}

// Pass makes one pass, and returns its error.
func (d *Driver) Pass(key control.Key) error {
	d.mu.Lock()
	delete(d.due, key)
	d.mu.Unlock()
	request, before := reconcile.Request{NamespacedName: key}, d.cluster.written()
	_, err := d.reconciler.Reconcile(d.cluster.t.Context(), request)
	if d.cluster.written() != before {
		d.Add(request)
	}
	return err
}

// Settle wakes the keys, and makes passes until none is due at the present time. An error fails the test.
func (d *Driver) Settle(keys ...control.Key) {
	d.cluster.t.Helper()
	d.loop.Wake(keys...)
	d.Advance(0)
}

// Advance moves the clock on, and makes each pass at the time when it is due. An error fails the test.
func (d *Driver) Advance(by time.Duration) {
	d.cluster.t.Helper()
	clock := d.cluster.Clock
	end := clock.Now().Add(by)
	for range maxPasses {
		key, at := d.next()
		if at.IsZero() || at.After(end) {
			clock.SetTime(end)
			return
		}
		clock.Step(max(at.Sub(clock.Now()), 0))
		d.cluster.must(d.Pass(key))
	}
	d.cluster.t.Fatalf("the reconciler has not come to rest after %d passes", maxPasses)
}

func (d *Driver) next() (first control.Key, at time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(d.due), func(a, b control.Key) int { return strings.Compare(a.String(), b.String()) }) {
		if at.IsZero() || d.due[key].Before(at) {
			first, at = key, d.due[key]
		}
	}
	return first, at
}

func (c *Cluster) written() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}
