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
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/adapter/metrics"
	"syncjob.argoproj.io/syncjob/internal/adapter/records"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/observed"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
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

	control.Loop
	store    *control.Store[*v1alpha1.ApplicationSync]
	memory   control.Memory[control.Key, memory]
	accounts accounts
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	return r.Pass(ctx, request, r.reconcile)
}

func (r *Reconciler) reconcile(ctx context.Context, app control.Key) error {
	runs, err := runindex.All.Of(ctx, r.Client, app)
	if err != nil {
		return err
	}
	r.accounts.learn(runs)
	m := r.recall(app, runs)
	runs, err = r.recordNew(ctx, app, m, runs)
	errs := []error{err}
	for _, run := range runs {
		if run.Spec.Observed != nil {
			errs = append(errs, r.Absorb(app, r.updateStatus(ctx, m, run)))
		}
	}
	return errors.Join(errs...)
}

// recordNew creates the records that are due, oldest first, since the horizon after a restart rests on that order.
// It returns the runs with those added.
func (r *Reconciler) recordNew(ctx context.Context, app control.Key, m *memory, runs []*v1alpha1.ApplicationSync) ([]*v1alpha1.ApplicationSync, error) {
	for sighting := range r.pending(app) {
		origin := r.accounts.originOf(sighting, runs)
		if origin == observed.Undecided {
			r.WakeIn(app, lookAgainAfter)
			return runs, nil
		}
		if origin == observed.Ours || sighting.State.StartedAt.Before(m.horizon) {
			continue
		}
		name := sighting.Name()
		if !slices.ContainsFunc(runs, func(run *v1alpha1.ApplicationSync) bool { return run.Name == name }) {
			attached, err := r.Records.Attach(ctx, sighting.App)
			if err != nil {
				return runs, err
			}
			run := observed.Record(sighting, attached.Deployed)
			syncrun.AddImages(run, attached, r.Now())
			status := run.Status
			run.Status = v1alpha1.ApplicationSyncStatus{}
			switch err := r.Client.Create(ctx, run); {
			case err == nil:
				runs, m.statuses[name] = append(runs, run), status
			case apierrors.IsInvalid(err), apierrors.HasStatusCause(err, "NamespaceTerminating"):
				log.FromContext(ctx).Error(err, "A sync cannot be recorded", "startedAt", sighting.State.StartedAt)
				continue
			case !apierrors.IsAlreadyExists(err):
				return runs, fmt.Errorf("creating ApplicationSync %s: %w", name, err)
			}
		}
		if sighting.SelfHeal() {
			m.heals[name] = append(m.heals[name], sighting.State.StartedAt)
		}
	}
	return runs, nil
}

// updateStatus finishes a record's status, and counts the self-heals that it stands for.
func (r *Reconciler) updateStatus(ctx context.Context, m *memory, run *v1alpha1.ApplicationSync) error {
	heals := m.heals[run.Name]
	if settled(run) {
		if len(heals) == 0 {
			return nil
		}
		if due := m.countedAt.Add(countEvery); r.Now().Before(due) {
			r.WakeAt(runindex.ApplicationOf(run), due)
			return nil
		}
	}
	next := run.DeepCopy()
	if status, known := m.statuses[run.Name]; known && !run.Status.Phase.Finished() {
		next.Status = *status.DeepCopy()
	}
	observed.Finish(next)
	observed.Repeat(next, heals)
	if _, err := r.store.Save(ctx, run, next); client.IgnoreNotFound(err) != nil {
		return err
	}
	if next.Status.Repeats != run.Status.Repeats {
		m.countedAt = r.Now()
	}
	delete(m.statuses, run.Name)
	delete(m.heals, run.Name)
	return nil
}

func settled(run *v1alpha1.ApplicationSync) bool {
	return run.Status.Phase.Finished() && run.Status.ObservedGeneration == run.Generation
}
