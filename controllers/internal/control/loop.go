// Package control is the lifecycle that all controllers share. A Loop tells the time and schedules passes, a Store
// writes and announces statuses, and the rest creates and cancels children and remembers things between passes.
//
// A reconciler gathers facts, decides, saves the status, and only then acts. After a conflict it decides again from the
// start, and never repeats the write.
package control

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// DecideAgainAfter is the pause after a conflict. The change that caused it usually brings a pass sooner.
const DecideAgainAfter = 100 * time.Millisecond

// ErrStale says that the object which a decision rested on has changed or is gone.
var ErrStale = errors.New("the object has changed")

// Stale reports whether an error only means that the decision must be made again on newer facts.
func Stale(err error) bool {
	return apierrors.IsConflict(err) || errors.Is(err, ErrStale) || errors.Is(err, argocd.ErrStale)
}

// Key names what one pass works on.
type Key = types.NamespacedName

// WorkQueue is the queue that a controller gives to its sources and handlers.
type WorkQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Queue is the part of a WorkQueue that a Loop needs. It keeps only the earliest timer of a key, so each pass sets all
// of its timers again.
type Queue interface {
	Add(reconcile.Request)
	AddAfter(reconcile.Request, time.Duration)
}

// Loop tells the time and schedules passes. A reconciler embeds it.
type Loop struct {
	// Clock is the real one if it is nil.
	Clock clock.PassiveClock

	queue  Queue
	pauses Memory[Key, time.Time]
}

// Source connects the loop to its controller. Each start is called once, with a context that ends when the controller stops.
func (l *Loop) Source(start ...func(context.Context)) source.Source {
	return source.Func(func(ctx context.Context, queue WorkQueue) error {
		l.Connect(queue)
		for _, begin := range start {
			begin(ctx)
		}
		return nil
	})
}

// Connect is Source for a loop without a controller.
func (l *Loop) Connect(queue Queue) { l.queue = queue }

// Now returns the time.
func (l *Loop) Now() time.Time {
	if l.Clock == nil {
		return clock.RealClock{}.Now()
	}
	return l.Clock.Now()
}

// Pass is the body of a Reconcile. It calls pass unless the key is paused, and decides again after a Stale error.
func (l *Loop) Pass(ctx context.Context, request reconcile.Request, pass func(context.Context, Key) error) (reconcile.Result, error) {
	key := request.NamespacedName
	var until time.Time
	if l.pauses.Peek(key, func(t *time.Time) { until = *t }); l.Now().Before(until) {
		l.WakeAt(key, until)
		return reconcile.Result{}, nil
	}
	l.pauses.Forget(key)
	return reconcile.Result{}, l.Absorb(key, pass(ctx, key))
}

// Absorb turns a Stale error into another pass soon. It returns any other error.
func (l *Loop) Absorb(key Key, err error) error {
	if !Stale(err) {
		return err
	}
	l.WakeIn(key, DecideAgainAfter)
	return nil
}

// Pause keeps the key's next pass from beginning for a while, whatever wakes it.
func (l *Loop) Pause(key Key, d time.Duration) {
	if d > 0 {
		l.pauses.With(key, func(until *time.Time) { *until = l.Now().Add(d) })
	}
}

// WakeAt asks for a pass at a time, where zero means never. Unlike RequeueAfter, it also holds if the pass fails.
func (l *Loop) WakeAt(key Key, t time.Time) {
	if !t.IsZero() {
		l.queue.AddAfter(reconcile.Request{NamespacedName: key}, t.Sub(l.Now()))
	}
}

// WakeIn asks for a pass after a while.
func (l *Loop) WakeIn(key Key, d time.Duration) { l.WakeAt(key, l.Now().Add(d)) }

// Wake asks for a pass of each key now.
func (l *Loop) Wake(keys ...Key) {
	for _, request := range l.Requests(keys...) {
		l.queue.Add(request)
	}
}

// Requests is Wake for a handler's map function, which may be called before the loop is connected.
func (l *Loop) Requests(keys ...Key) []reconcile.Request {
	requests := make([]reconcile.Request, len(keys))
	for i, key := range keys {
		requests[i].NamespacedName = key
	}
	return requests
}
