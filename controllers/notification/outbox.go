package notification

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"syncjob.argoproj.io/syncjob/internal/adapter/notify"
)

type queue = workqueue.TypedRateLimitingInterface[types.UID]

// outbox holds the last version of each run that owes the receiver an event. A restart finds them again in the cache,
// but for those that were deleted by hand.
type outbox struct {
	receiver *notify.Receiver
	clock    clock.PassiveClock
	mu       sync.Mutex
	debts    map[types.UID]*debt
}

type debt struct {
	// These are written under outbox.mu; sent only by the pass that is running.
	run        client.Object
	deleted    bool
	backingOff bool
	sent       []string

	// These belong to the pass.
	undelivered []notify.Event
	remembered  string
}

func (o *outbox) handler() handler.TypedEventHandler[client.Object, types.UID] {
	return handler.TypedFuncs[client.Object, types.UID]{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { o.see(e.Object, false, q) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) { o.see(e.ObjectNew, false, q) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { o.see(e.Object, true, q) },
	}
}

func (o *outbox) see(run client.Object, deleted bool, q queue) {
	owes := len(o.receiver.Owed(run, o.clock.Now())) > 0
	o.mu.Lock()
	defer o.mu.Unlock()
	d := o.debts[run.GetUID()]
	if d == nil {
		if !owes {
			return
		}
		d = &debt{}
		o.debts[run.GetUID()] = d
	}
	d.run, d.deleted = run, deleted
	// A run that is backing off does not get a new attempt with each change.
	if !d.backingOff {
		q.Add(run.GetUID())
	}
}

func (o *outbox) take(uid types.UID) (client.Object, *debt) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if d := o.debts[uid]; d != nil {
		d.backingOff = false
		return d.run, d
	}
	return nil, nil
}

func (o *outbox) sent(d *debt, key string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	d.sent = append(d.sent, key)
}

func (o *outbox) backOff(d *debt) {
	o.mu.Lock()
	defer o.mu.Unlock()
	d.backingOff = true
}

// close forgets a run once the cache shows that it owes nothing, or once it is gone and all is sent.
func (o *outbox) close(taken client.Object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	d := o.debts[taken.GetUID()]
	if d.run == taken && (d.deleted || len(o.receiver.Owed(d.run, o.clock.Now())) == 0) {
		delete(o.debts, taken.GetUID())
	}
}

// pending counts the events that have yet to be delivered.
func (o *outbox) pending() (events int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, d := range o.debts {
		for _, event := range o.receiver.Owed(d.run, o.clock.Now()) {
			if !slices.Contains(d.sent, event.Key) {
				events++
			}
		}
	}
	return events
}
