// Package observed is the controller that records the syncs which were started elsewhere. It only reads Applications.
package observed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/write"
	"syncjob.argoproj.io/syncjob/internal/adapter/metrics"
	"syncjob.argoproj.io/syncjob/internal/adapter/records"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/observed"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncs,verbs=list;watch;create
// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncs/status,verbs=update

const (
	// countEvery is the least time between two writes of one record's count of self-heals.
	countEvery     = 30 * time.Second
	lookAgainAfter = 500 * time.Millisecond
)

// Reconciler keeps the records. A request names an Application.
type Reconciler struct {
	Client  client.Client
	Records *records.Records
	// Watch is nil if nothing new is to be recorded. Records that exist are still kept in order.
	Watch func(context.Context, argocd.Observer)
	// Namespaces are those that are served; all if empty.
	Namespaces []string
	Events     record.EventRecorder
	Metrics    *metrics.Runs

	memory memory
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	runs, err := runindex.All.Of(ctx, r.Client, request.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	r.memory.learn(runs)
	diary := r.memory.recall(request.NamespacedName, runs)
	runs, wake, err := r.recordNew(ctx, diary, runs)
	errs := []error{err}
	for _, run := range runs {
		if run.Spec.Observed != nil {
			due, err := r.settle(ctx, diary, run)
			wake, errs = lifecycle.Earliest(wake, due), append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil || wake.IsZero() {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: max(time.Until(wake), time.Millisecond)}, nil
}

// recordNew creates the records that are due, oldest first, since the horizon after a restart rests on that order.
// It returns the runs with those added.
func (r *Reconciler) recordNew(ctx context.Context, diary *diary, runs []*v1alpha1.ApplicationSync) ([]*v1alpha1.ApplicationSync, time.Time, error) {
	for sighting := range r.memory.pending(diary) {
		origin := r.memory.originOf(sighting, runs)
		if origin == observed.Undecided {
			return runs, time.Now().Add(lookAgainAfter), nil
		}
		if origin == observed.Ours || sighting.State.StartedAt.Before(diary.horizon) {
			continue
		}
		name := sighting.Name()
		if !slices.ContainsFunc(runs, func(run *v1alpha1.ApplicationSync) bool { return run.Name == name }) {
			deployments, err := r.Records.Read(ctx, sighting.App)
			if err != nil {
				return runs, time.Time{}, err
			}
			run := observed.Record(sighting, deployments.Record)
			status := run.Status
			run.Status = v1alpha1.ApplicationSyncStatus{}
			switch err := r.Client.Create(ctx, run); {
			case err == nil:
				runs, diary.statuses[name] = append(runs, run), status
			case apierrors.IsInvalid(err), apierrors.HasStatusCause(err, "NamespaceTerminating"):
				log.FromContext(ctx).Error(err, "A sync cannot be recorded", "startedAt", sighting.State.StartedAt)
				continue
			case !apierrors.IsAlreadyExists(err):
				return runs, time.Time{}, fmt.Errorf("creating ApplicationSync %s: %w", name, err)
			}
		}
		if sighting.SelfHeal() {
			diary.heals[name] = append(diary.heals[name], sighting.State.StartedAt)
		}
	}
	return runs, time.Time{}, nil
}

// settle brings a record's status up to date, and returns when it has more to write.
func (r *Reconciler) settle(ctx context.Context, diary *diary, run *v1alpha1.ApplicationSync) (time.Time, error) {
	heals := diary.heals[run.Name]
	if settled(run) {
		if len(heals) == 0 {
			return time.Time{}, nil
		}
		if due := diary.countedAt.Add(countEvery); time.Now().Before(due) {
			return due, nil
		}
	}
	next := run.DeepCopy()
	if status, known := diary.statuses[run.Name]; known && !run.Status.Phase.Finished() {
		next.Status = *status.DeepCopy()
	}
	observed.Finish(next)
	observed.Repeat(next, heals)
	lifecycle.Observe(&next.Status.RunStatus, next.Generation)
	if !lifecycle.Semantic.DeepEqual(run.Status, next.Status) {
		err := r.Client.Status().Update(ctx, next)
		if apierrors.IsConflict(err) {
			return time.Now().Add(lookAgainAfter), nil
		}
		if client.IgnoreNotFound(err) != nil {
			return time.Time{}, fmt.Errorf("writing the status of ApplicationSync %s: %w", run.Name, err)
		}
	}
	if next.Status.Repeats != run.Status.Repeats {
		diary.countedAt = time.Now()
	}
	delete(diary.statuses, run.Name)
	delete(diary.heals, run.Name)
	r.Metrics.ObserveRecord(next, &run.Status)
	if !run.Status.Phase.Finished() {
		write.Announce(ctx, r.Events, next, &next.Status.RunStatus, summary.OfSync(next))
	}
	return time.Time{}, nil
}

func settled(run *v1alpha1.ApplicationSync) bool {
	return run.Status.Phase.Finished() && run.Status.ObservedGeneration == run.Generation
}
