// Package writeback is the controller of ApplicationWriteBacks, and the only one that knows Git.
//
// A commit's name is stored in the run before the commit is pushed. After any interruption, the repository then tells
// whether it has landed.
package writeback

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/write"
	"syncjob.argoproj.io/syncjob/internal/adapter/authorizer"
	"syncjob.argoproj.io/syncjob/internal/adapter/git"
	"syncjob.argoproj.io/syncjob/internal/adapter/gitauth"
	"syncjob.argoproj.io/syncjob/internal/adapter/metrics"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationwritebacks,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationwritebacks/status,verbs=update
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch

// decideAgainAfter is the pause after a conflict.
const decideAgainAfter = 100 * time.Millisecond

// Reconciler advances write-backs.
type Reconciler struct {
	Client client.Client
	// Live reads past the cache.
	Live        client.Reader
	Executor    argocd.Executor
	Authorizer  *authorizer.Authorizer
	Events      record.EventRecorder
	Metrics     *metrics.Runs
	Git         *git.Cache
	Credentials *gitauth.Finder
	Allowed     writeback.AllowList
	Committer   vcs.Person
	// Grace is how long a run that is stopped tries to find out what has become of its commit.
	Grace time.Duration

	work   workqueue.TypedRateLimitingInterface[reconcile.Request]
	memory memory
}

// pass is one go at one run.
type pass struct {
	*Reconciler
	// stored is the run as the API server has it, and run as it is to be.
	stored, run *writeback.Run
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	// A stale status would lack the commit that was pushed last.
	run := &writeback.Run{}
	if err := r.Live.Get(ctx, request.NamespacedName, run); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	p := &pass{Reconciler: r, stored: run, run: run.DeepCopy()}
	err := p.reconcile(ctx)
	if apierrors.IsConflict(err) {
		p.wakeIn(decideAgainAfter)
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, err
}

func (p *pass) reconcile(ctx context.Context) (err error) {
	if p.run.Status.StartedAt == nil && !p.finished() {
		if err := p.awaitTurn(ctx); err != nil {
			return err
		}
	}
	if p.run.Status.StartedAt != nil && !p.finished() {
		// Not sooner: until its ticket is stored, any write to a run would cost it its place.
		if p.run.DeletionTimestamp == nil {
			if err := p.setFinalizer(ctx, true); err != nil {
				return client.IgnoreNotFound(err)
			}
		}
		err = p.advance(ctx)
	}
	if storeErr := p.store(ctx); storeErr != nil || !p.finished() {
		return errors.Join(storeErr, err)
	}
	p.memory.forget(p.run.UID)
	return client.IgnoreNotFound(p.setFinalizer(ctx, false))
}

// awaitTurn stores why the run waits, or that it has started.
func (p *pass) awaitTurn(ctx context.Context) error {
	others, err := runindex.UnfinishedWriteBacks.In(ctx, p.Client, p.run.Namespace)
	if err != nil {
		return err
	}
	rights, err := p.Authorizer.Rights(ctx)
	if err != nil {
		return err
	}
	var wait *lifecycle.State
	var replaced []*writeback.Run
	reviewErr := p.Authorizer.Decide(ctx, p.run.Namespace, rights, func() {
		p.run = p.stored.DeepCopy()
		wait, replaced = writeback.Turn(p.run, others, rights, time.Now())
	})
	if wait != nil {
		p.enter(*wait)
		if err := p.store(ctx); err != nil {
			return err
		}
		return errors.Join(reviewErr, p.replace(ctx, replaced))
	}
	p.run.Status.StartedAt = lifecycle.Stamp(time.Now())
	p.enter(committing)
	return p.store(ctx)
}

func (p *pass) replace(ctx context.Context, runs []*writeback.Run) (err error) {
	for _, run := range runs {
		patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"annotations":{%q:%q}},"spec":{"cancel":true}}`, run.UID, v1alpha1.ReplacedByAnnotation, p.run.Name)
		err = errors.Join(err, client.IgnoreNotFound(p.Client.Patch(ctx, run.DeepCopy(), client.RawPatch(types.MergePatchType, patch))))
	}
	return err
}

func (p *pass) finished() bool { return p.run.Status.Phase.Finished() }

func (p *pass) enter(state lifecycle.State) {
	lifecycle.Enter(&p.run.Status.RunStatus, state, 0, time.Now())
}

// store writes the status if it has changed, and then announces it.
func (p *pass) store(ctx context.Context) error {
	if err := p.mark(ctx); err != nil {
		return fmt.Errorf("writing the mark: %w", err)
	}
	lifecycle.Observe(&p.run.Status.RunStatus, p.run.Generation)
	if lifecycle.Semantic.DeepEqual(p.stored.Status, p.run.Status) {
		return nil
	}
	next := p.run.DeepCopy()
	if err := p.Client.Status().Update(ctx, next); err != nil {
		return fmt.Errorf("writing the status: %w", err)
	}
	before := &p.stored.Status
	p.Metrics.ObserveWriteBack(next, &before.RunStatus, time.Now())
	if before.Phase != next.Status.Phase || before.Reason != next.Status.Reason {
		write.Announce(ctx, p.Events, next, &next.Status.RunStatus, summary.OfWriteBack(next))
	}
	p.stored, *p.run = next, *next.DeepCopy()
	return nil
}

// mark marks a run that is about to end, or has waited or worked for a while.
func (p *pass) mark(ctx context.Context) error {
	switch due := write.MarkAt(p.stored, &p.stored.Status.RunStatus); {
	case p.finished():
	case due.IsZero():
		return nil
	case time.Now().Before(due):
		p.wakeIn(time.Until(due))
		return nil
	}
	err := write.Mark(ctx, p.Client, p.stored)
	p.run.ObjectMeta = *p.stored.ObjectMeta.DeepCopy()
	return err
}

func (p *pass) setFinalizer(ctx context.Context, present bool) error {
	next, err := write.Finalizer(ctx, p.Client, p.stored, v1alpha1.SettleWriteBackFinalizer, present)
	if err != nil {
		return fmt.Errorf("writing the finalizers: %w", err)
	}
	p.stored, p.run.ObjectMeta = next, *next.ObjectMeta.DeepCopy()
	return nil
}

// wakeIn does not use RequeueAfter, which is ignored beside an error.
func (p *pass) wakeIn(pause time.Duration) {
	p.work.AddAfter(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(p.run)}, pause)
}
