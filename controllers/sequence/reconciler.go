// Package sequence is the controller of ApplicationSyncSequences. It syncs nothing itself: it creates and cancels
// ApplicationSyncs and ApplicationWriteBacks, and runs the checks between them.
package sequence

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/write"
	"syncjob.argoproj.io/syncjob/internal/adapter/authorizer"
	"syncjob.argoproj.io/syncjob/internal/adapter/check"
	"syncjob.argoproj.io/syncjob/internal/adapter/metrics"
	"syncjob.argoproj.io/syncjob/internal/adapter/records"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncsequences,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncsequences/status,verbs=update
// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncs;applicationwritebacks,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch

const (
	// decideAgainAfter is the pause after a conflict. The change that caused it usually brings a pass sooner.
	decideAgainAfter = 100 * time.Millisecond
	// askAgainAfter and longestPause bound the pause after a child was refused.
	askAgainAfter, longestPause = 500 * time.Millisecond, 15 * time.Second
	// progressEvery is the least time between a write of the status and one that only shows progress.
	progressEvery = time.Second
	// restPerChild is the pause after a pass that wrote nothing, for each unfinished child. A pass costs more with each,
	// and their changes would otherwise keep a wide step's passes running back to back.
	restPerChild = 500 * time.Microsecond
)

// Reconciler advances sequences.
type Reconciler struct {
	Client client.Client
	// Live reads past the cache.
	Live       client.Reader
	Executor   argocd.Executor
	Records    *records.Records
	Authorizer *authorizer.Authorizer
	Checks     *check.Runner
	Events     record.EventRecorder
	Metrics    *metrics.Runs
	// WriteBack is true if the controller of write-backs runs too.
	WriteBack bool

	// lifetime ends when the controller stops. Checks run under it, since they outlast a pass.
	lifetime context.Context
	work     workqueue.TypedRateLimitingInterface[reconcile.Request]
	memory   memory
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	err := r.reconcile(ctx, request.NamespacedName)
	if apierrors.IsConflict(err) || errors.Is(err, argocd.ErrStale) || errors.Is(err, errStale) {
		r.wakeAt(request.NamespacedName, time.Now().Add(decideAgainAfter))
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, err
}

func (r *Reconciler) reconcile(ctx context.Context, key types.NamespacedName) error {
	if until := r.memory.restsUntil(key); time.Now().Before(until) {
		r.wakeAt(key, until)
		return nil
	}
	children, err := r.childrenOf(ctx, key)
	if err != nil {
		return err
	}
	current, live, err := r.read(ctx, key, children)
	if err != nil {
		return err
	}
	own, orphans := partition(children, current)
	if current == nil || current.Status.Phase.Finished() {
		r.Checks.Keep(r.lifetime, key, nil)
		r.memory.forget(key)
		return errors.Join(r.tidy(ctx, current, own), r.removeOrphans(ctx, orphans))
	}
	return errors.Join(r.advance(ctx, current, live, own, nil), r.removeOrphans(ctx, orphans))
}

// advance decides on an unfinished sequence, stores that, and acts. unborn are children that cannot exist yet.
func (r *Reconciler) advance(ctx context.Context, current *sequence.Sequence, live bool, own, unborn map[string]child) error {
	key := client.ObjectKeyFromObject(current)
	session := r.memory.recall(key, current.UID)
	if err := r.findExpected(ctx, current, own, unborn, session); err != nil {
		return err
	}
	facts, err := r.gather(ctx, current, own, session)
	if err != nil {
		return err
	}
	var next *sequence.Sequence
	var actions sequence.Actions
	reviewErr := r.Authorizer.Decide(ctx, key.Namespace, facts.Rights, func() {
		next = current.DeepCopy()
		actions = sequence.Advance(next, facts, time.Now())
	})
	r.wakeAt(key, actions.WakeAt)
	maps.Copy(session.notes, actions.ResourceNotes)
	if due := session.storedAt.Add(progressEvery); time.Now().Before(due) && sequence.OnlyProgress(current, next, actions) {
		r.wakeAt(key, due)
		next = current
	} else if err := r.store(ctx, current, next); err != nil {
		session.known = nil
		return err
	}
	recorded := recordedChildren(current, next, own, session)
	if session.known = next; next.ResourceVersion != current.ResourceVersion {
		session.storedAt = time.Now()
	} else {
		session.restsUntil = time.Now().Add(time.Duration(countUnfinished(own)) * restPerChild)
		if !live && (actions.Any() || len(recorded) > 0) {
			if err := r.confirm(ctx, current, session); err != nil {
				return err
			}
		}
	}
	err = errors.Join(facts.ReadErr, reviewErr, r.act(ctx, next, actions, facts, session), r.releaseRecorded(ctx, recorded, session))
	if err != nil || actions.Any() || !slices.Contains(next.Finalizers, v1alpha1.StopChildrenFinalizer) {
		return err
	}
	// The write of a claim has just shown the sequence to be current, so its run need not wait for the watch.
	if claimed := newlyExpected(current, next); len(claimed) > 0 {
		return r.advance(ctx, next, true, own, claimed)
	}
	return nil
}

// read returns nil for a sequence that does not exist. Nothing may follow from one that was not read live until a write
// or confirm has shown it to be current: a stale status could create a deleted child again. Where children would be
// deleted it always reads live.
func (r *Reconciler) read(ctx context.Context, key types.NamespacedName, children []child) (_ *sequence.Sequence, live bool, _ error) {
	current := &sequence.Sequence{}
	if r.Client.Get(ctx, key, current) == nil {
		_, orphans := partition(children, current)
		switch known := r.memory.known(key); {
		case len(orphans) > 0:
		case current.Status.Phase.Finished():
			return current, false, nil
		// The finalizer is added after the first status, which leaves that version behind.
		case known == nil || known.UID != current.UID || !slices.Contains(known.Finalizers, v1alpha1.StopChildrenFinalizer):
		case queue.CompareVersions(known.ResourceVersion, current.ResourceVersion) > 0:
			return known, false, nil
		default:
			return current, false, nil
		}
	}
	current = &sequence.Sequence{}
	if err := r.Live.Get(ctx, key, current); err != nil {
		return nil, true, client.IgnoreNotFound(err)
	}
	return current, true, nil
}

var errStale = errors.New("the sequence has changed")

// confirm fails unless this version of the sequence is the stored one.
func (r *Reconciler) confirm(ctx context.Context, read *sequence.Sequence, session *session) error {
	stored := &sequence.Sequence{}
	err := r.Live.Get(ctx, client.ObjectKeyFromObject(read), stored)
	if client.IgnoreNotFound(err) == nil && stored.ResourceVersion != read.ResourceVersion {
		session.known = nil
		return errStale
	}
	return err
}

// store writes next's status if it differs from current's, and then announces it.
func (r *Reconciler) store(ctx context.Context, current, next *sequence.Sequence) error {
	// The write that adds the finalizer marks the sequence, but an earlier release's did not.
	if next.Status.Phase.Finished() || slices.Contains(next.Finalizers, v1alpha1.StopChildrenFinalizer) {
		if err := write.Mark(ctx, r.Client, next); err != nil {
			return fmt.Errorf("writing the mark: %w", err)
		}
	}
	lifecycle.Observe(&next.Status.RunStatus, next.Generation)
	if lifecycle.Semantic.DeepEqual(current.Status, next.Status) {
		return nil
	}
	if err := r.Client.Status().Update(ctx, next); err != nil {
		return fmt.Errorf("writing the status: %w", err)
	}
	before, after := &current.Status, &next.Status
	r.Metrics.ObserveSequence(next, &before.RunStatus)
	if before.Phase != after.Phase || before.Reason != after.Reason || before.CurrentStep != after.CurrentStep {
		write.Announce(ctx, r.Events, next, &after.RunStatus, summary.OfSequence(next))
	}
	return nil
}

// act does what follows from a status that is stored.
func (r *Reconciler) act(ctx context.Context, stored *sequence.Sequence, actions sequence.Actions, facts sequence.Facts, session *session) error {
	key := client.ObjectKeyFromObject(stored)
	for _, warning := range actions.Warnings {
		r.Events.Event(stored, corev1.EventTypeWarning, "CleanUpFailed", warning)
	}
	if stored.Status.Phase.Finished() {
		return nil // Its own change brings the pass that tidies up.
	}
	// Under the sequence's resourceVersion, so nothing is started for one that has just been deleted.
	if stored.DeletionTimestamp == nil {
		if err := r.setFinalizer(ctx, stored, v1alpha1.StopChildrenFinalizer, true); err != nil {
			return err
		}
	}
	r.Checks.Keep(r.lifetime, key, actions.Jobs)
	if session.confirm = actions.Confirm; actions.Confirm && facts.ReadErr == nil {
		r.wakeAt(key, time.Now())
	}
	err := r.cancel(ctx, together(actions.Cancel, actions.CancelWriteBacks))
	r.create(ctx, key, together(actions.Create, actions.CreateWriteBacks), session)
	return errors.Join(err, r.refresh(ctx, key, actions.Refresh, facts.Apps, session))
}

func (r *Reconciler) setFinalizer(ctx context.Context, object client.Object, finalizer string, present bool) error {
	_, err := write.Finalizer(ctx, r.Client, object, finalizer, present)
	if err != nil && (present || !apierrors.IsNotFound(err)) {
		return fmt.Errorf("writing the finalizers of %s: %w", object.GetName(), err)
	}
	return nil
}

// wakeAt does not use RequeueAfter, which is ignored beside an error.
func (r *Reconciler) wakeAt(key types.NamespacedName, t time.Time) {
	if !t.IsZero() {
		r.work.AddAfter(reconcile.Request{NamespacedName: key}, time.Until(t))
	}
}
