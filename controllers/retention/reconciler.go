// Package retention is the controller that deletes finished runs, by their time to live and the operator's limits.
package retention

import (
	"context"
	"errors"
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
	return errors.Join(finishedRuns.Register(ctx, indexer), indexer.IndexField(ctx, &v1alpha1.ApplicationWriteBack{}, finishedWriteBacks, applicationIfFinished))
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if request.Name == "" {
		return r.Pass(ctx, request, r.collectSequences)
	}
	return r.Pass(ctx, request, r.collectRuns)
}

func (r *Reconciler) collectRuns(ctx context.Context, app control.Key) error {
	syncs, syncsErr := finishedRuns.Of(ctx, r.Client, app)
	writeBacks, writeBacksErr := runindex.WriteBacks(ctx, r.Client, client.InNamespace(app.Namespace), client.MatchingFields{finishedWriteBacks: app.Name})
	record, records := &v1alpha1.ApplicationDeployment{}, r.recordsOf()
	err := r.Client.Get(ctx, app, record)
	if err == nil {
		records = r.recordsOf(record)
	}
	if err := errors.Join(syncsErr, writeBacksErr, client.IgnoreNotFound(err)); err != nil {
		return err
	}
	syncs, nextSync := r.Policy.Collect(syncs, records, r.Now())
	writeBacks, nextWriteBack := r.Policy.CollectWriteBacks(writeBacks, r.Now())
	r.WakeAt(app, lifecycle.Earliest(nextSync, nextWriteBack))
	return r.remove(ctx, app, records, slices.Concat(objects(syncs), objects(writeBacks)), nil)
}

func (r *Reconciler) collectSequences(ctx context.Context, key control.Key) error {
	in := client.InNamespace(key.Namespace)
	sequences, err := runindex.Sequences(ctx, r.Client, in)
	if len(sequences) == 0 {
		return err
	}
	syncs, syncsErr := runindex.List(ctx, r.Client, in)
	writeBacks, writeBacksErr := runindex.WriteBacks(ctx, r.Client, in)
	stored, recordsErr := runindex.Deployments(ctx, r.Client, in)
	if err := errors.Join(syncsErr, writeBacksErr, recordsErr); err != nil {
		return err
	}
	records := r.recordsOf(stored...)
	expired, next := r.Policy.CollectSequences(sequences, syncs, writeBacks, records, r.Now())
	r.WakeAt(key, next)
	return r.remove(ctx, key, records, objects(expired), slices.Concat(objects(syncs), objects(writeBacks)))
}

func (r *Reconciler) recordsOf(stored ...*v1alpha1.ApplicationDeployment) retention.Records {
	records := retention.Records{Stored: make(map[string]deployed.Record, len(stored)), Since: r.since()}
	for _, record := range stored {
		records.Stored[record.Name] = record.Status
	}
	return records
}

// remove deletes the expired runs, but for those that still owe a notification or a record, or whose children do. A run
// that has changed is spared, since its time to live may have been raised.
func (r *Reconciler) remove(ctx context.Context, key control.Key, records retention.Records, expired, children []client.Object) (errs error) {
	held := func(run client.Object) bool {
		until := lifecycle.Earliest(r.Receivers.HeldUntil(run, r.Now()), records.HeldUntil(run, r.Now()))
		r.WakeAt(key, until)
		return !until.IsZero()
	}
	for _, run := range expired {
		if held(run) || slices.ContainsFunc(children, func(child client.Object) bool { return sequence.Owner(child) == run.GetName() && held(child) }) {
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

func objects[T client.Object](runs []T) []client.Object {
	all := make([]client.Object, len(runs))
	for i, run := range runs {
		all[i] = run
	}
	return all
}
