// Package policy is the controller of ApplicationSyncPolicies. It syncs nothing itself: it creates runs.
package policy

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/authorizer"
	"syncjob.argoproj.io/syncjob/internal/adapter/metrics"
	"syncjob.argoproj.io/syncjob/internal/decide/policy"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncpolicies,verbs=get;list;watch
// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncpolicies/status,verbs=update
// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncs;applicationsyncsequences;applicationwritebacks,verbs=get;list;watch;create;patch

// decideAgainAfter is the pause after a conflict. The change that caused it usually brings a pass sooner.
const decideAgainAfter = 100 * time.Millisecond

// Reconciler advances policies.
type Reconciler struct {
	Client client.Client
	// Live reads past the cache.
	Live       client.Reader
	Executor   argocd.Executor
	Authorizer *authorizer.Authorizer
	Events     record.EventRecorder
	Metrics    *metrics.Policies
	// WriteBack is true if the write-back controller runs.
	WriteBack bool

	work   workqueue.TypedRateLimitingInterface[reconcile.Request]
	memory memory
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	err := r.reconcile(ctx, request.NamespacedName)
	if apierrors.IsConflict(err) || errors.Is(err, argocd.ErrStale) {
		return reconcile.Result{RequeueAfter: decideAgainAfter}, nil
	}
	return reconcile.Result{}, err
}

func (r *Reconciler) reconcile(ctx context.Context, key types.NamespacedName) error {
	// Read live: a status that is behind could have a run created again after it was deleted.
	current := &policy.Policy{}
	if err := client.IgnoreNotFound(r.Live.Get(ctx, key, current)); err != nil {
		return err
	}
	if current.UID == "" || current.DeletionTimestamp != nil {
		r.memory.forget(key)
		r.Metrics.Drop(key)
		return nil
	}
	session := r.memory.recall(current)
	facts, err := r.gather(ctx, current, session)
	if err != nil {
		return err
	}
	var next *policy.Policy
	var actions policy.Actions
	reviewErr := r.Authorizer.Decide(ctx, key.Namespace, facts.Rights, func() {
		next = current.DeepCopy()
		actions = policy.Advance(next, facts, time.Now())
	})
	r.wakeAt(key, actions.WakeAt)
	if err := r.store(ctx, current, next); err != nil {
		return err
	}
	return errors.Join(facts.ReadErr, reviewErr, r.act(ctx, key, actions, facts, session))
}

// store writes next's status if it differs from current's, and then announces what has gone wrong.
func (r *Reconciler) store(ctx context.Context, current, next *policy.Policy) error {
	if !lifecycle.Semantic.DeepEqual(current.Status, next.Status) {
		if err := r.Client.Status().Update(ctx, next); err != nil {
			return fmt.Errorf("writing the status: %w", err)
		}
	}
	r.Metrics.Observe(next)
	before := map[string]v1alpha1.Reason{}
	for _, entry := range current.Status.Applications {
		before[entry.Name] = entry.Reason
	}
	for _, entry := range next.Status.Applications {
		if entry.State == v1alpha1.StateError && entry.Reason != before[entry.Name] && entry.Reason != next.Status.Reason {
			r.Events.Eventf(next, corev1.EventTypeWarning, string(entry.Reason), "Application %q: %s", entry.Name, entry.Message)
		}
	}
	if status := next.Status; status.Reason != current.Status.Reason {
		log.FromContext(ctx).Info("Policy changed", "reason", status.Reason, "message", status.Message)
		r.Events.Event(next, policy.EventType(&status), string(status.Reason), status.Message)
	}
	return nil
}

// act does what follows from a status that is stored.
func (r *Reconciler) act(ctx context.Context, key types.NamespacedName, actions policy.Actions, facts policy.Facts, session *session) error {
	var errs []error
	for _, run := range actions.Supersede {
		errs = append(errs, r.supersede(ctx, run))
	}
	for _, run := range actions.Syncs {
		errs = append(errs, r.create(ctx, key, run, session))
	}
	for _, run := range actions.Withdraw {
		next := run.DeepCopy()
		next.Spec.Cancel = true
		errs = append(errs, client.IgnoreNotFound(r.Client.Patch(ctx, next, client.MergeFrom(run))))
	}
	for _, run := range actions.Captures {
		errs = append(errs, r.create(ctx, key, run, session))
	}
	if actions.Sequence != nil {
		errs = append(errs, r.create(ctx, key, actions.Sequence, session))
	}
	for _, name := range actions.Refresh {
		asked := time.Now()
		err := r.Executor.Refresh(ctx, facts.Apps[name])
		if err == nil {
			session.refreshedAt[name] = asked
		}
		errs = append(errs, err)
		r.memory.touch(types.NamespacedName{Namespace: key.Namespace, Name: name}, nil)
		r.wakeAt(key, time.Now().Add(decideAgainAfter))
	}
	return errors.Join(errs...)
}

func (r *Reconciler) create(ctx context.Context, key types.NamespacedName, run client.Object, session *session) error {
	switch err := r.Client.Create(ctx, run); {
	case err == nil, apierrors.IsAlreadyExists(err):
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err), apierrors.IsBadRequest(err):
		session.refused[run.GetName()] = err
		r.wakeAt(key, time.Now())
	default:
		return fmt.Errorf("creating run %s: %w", run.GetName(), err)
	}
	return nil
}

// supersede writes under the run's resourceVersion, since one that has started meanwhile is left to finish.
func (r *Reconciler) supersede(ctx context.Context, run *v1alpha1.ApplicationSync) error {
	next := run.DeepCopy()
	next.Spec.Cancel = true
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, v1alpha1.SupersededAnnotation, "true")
	return client.IgnoreNotFound(r.Client.Patch(ctx, next, client.MergeFromWithOptions(run, client.MergeFromWithOptimisticLock{})))
}

// wakeAt does not use RequeueAfter, which is ignored beside an error.
func (r *Reconciler) wakeAt(key types.NamespacedName, t time.Time) {
	if !t.IsZero() {
		r.work.AddAfter(reconcile.Request{NamespacedName: key}, time.Until(t))
	}
}
