// Package retention is the controller that deletes finished runs, by their time to live and the operator's limits.
package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/adapter/notify"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/retention"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncs;applicationsyncsequences;applicationwritebacks,verbs=list;watch;delete

// Reconciler collects finished runs. A request names an Application, which need not exist, for its syncs and
// write-backs. One that names only a namespace is for the sequences there.
type Reconciler struct {
	control.Loop
	Client client.Client
	Policy retention.Policy
	// Receivers get their notifications before a run is deleted.
	Receivers notify.Receivers

	// since returns the time of the first pass. A standby writes no records before that.
	since func() time.Time
}

func (r *Reconciler) prepare(ctx context.Context, indexer client.FieldIndexer) error {
	r.since = sync.OnceValue(r.Now)
	for _, kind := range []client.Object{&v1alpha1.ApplicationSync{}, &v1alpha1.ApplicationWriteBack{}, &v1alpha1.ApplicationDeployment{}} {
		if err := indexer.IndexField(ctx, kind, byApplication, applicationOf); err != nil {
			return fmt.Errorf("indexing the finished runs (are their CRDs installed?): %w", err)
		}
	}
	return nil
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	return r.Pass(ctx, request, r.collect)
}

func (r *Reconciler) collect(ctx context.Context, key control.Key) (err error) {
	var sequences []*sequence.Sequence
	scope := []client.ListOption{client.InNamespace(key.Namespace)}
	if key.Name != "" {
		scope = append(scope, client.MatchingFields{byApplication: key.Name})
	} else if sequences, err = runindex.Sequences(ctx, r.Client, scope...); len(sequences) == 0 {
		return err
	}
	syncs, syncsErr := runindex.List(ctx, r.Client, scope...)
	writeBacks, writeBacksErr := runindex.WriteBacks(ctx, r.Client, scope...)
	stored, recordsErr := runindex.Deployments(ctx, r.Client, scope...)
	if err := errors.Join(syncsErr, writeBacksErr, recordsErr); err != nil {
		return err
	}
	records := retention.Records{Stored: map[string]deployed.Record{}, Since: r.since()}
	for _, record := range stored {
		records.Stored[record.Name] = record.Status
	}

	if key.Name != "" {
		expired, next := r.Policy.Collect(syncs, writeBacks, records, r.Now())
		r.WakeAt(key, next)
		return r.remove(ctx, key, records, expired, nil)
	}
	expired, next := r.Policy.CollectSequences(sequences, syncs, writeBacks, records, r.Now())
	r.WakeAt(key, next)
	return r.remove(ctx, key, records, expired, slices.Concat(asRuns(syncs), asRuns(writeBacks)))
}

// remove deletes the expired runs, but for those that still owe a notification or a record, or whose children do. A run
// that has changed is spared, since its time to live may have been raised.
func (r *Reconciler) remove(ctx context.Context, key control.Key, records retention.Records, expired, children []retention.Run) (errs error) {
	held := func(run retention.Run) bool {
		until := lifecycle.Earliest(r.Receivers.HeldUntil(run, r.Now()), records.HeldUntil(run, r.Now()))
		r.WakeAt(key, until)
		return !until.IsZero()
	}
	for _, run := range expired {
		if held(run) || slices.ContainsFunc(children, func(child retention.Run) bool { return sequence.Owner(child) == run.GetName() && held(child) }) {
			continue
		}
		err := control.Delete(ctx, r.Client, run)
		if err == nil {
			log.FromContext(ctx).Info("Run collected", "run", run.GetName())
		}
		errs = errors.Join(errs, r.Absorb(key, err))
	}
	return errs
}

func asRuns[T retention.Run](runs []T) []retention.Run {
	all := make([]retention.Run, len(runs))
	for i, run := range runs {
		all[i] = run
	}
	return all
}
