package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// record is an ApplicationDeployment that has been brought up to date. The stored one lags a little behind the runs.
type record struct {
	*v1alpha1.ApplicationDeployment
	// recent are the Application's runs since its latest stored deployment.
	recent []*v1alpha1.ApplicationSync
	// judges are the sequences that have given a verdict on the Application.
	judges []*sequence.Sequence
}

// records returns the records of these Applications, or of all if there are none, in the order of their names.
// An Application is nil if it has not been read. One that has neither been read nor has a record is left out.
func (p *plugin) records(ctx context.Context, apps map[string]*argocd.Application) ([]*record, error) {
	byKey, only := map[types.NamespacedName]*record{}, ""
	for name, app := range apps {
		if len(apps) == 1 {
			only = name
		}
		if app != nil {
			byKey[app.NamespacedName] = &record{ApplicationDeployment: &v1alpha1.ApplicationDeployment{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: name}}}
		}
	}
	if err := p.client.EachDeployment(ctx, p.namespace, only, func(stored *v1alpha1.ApplicationDeployment) {
		if _, wanted := apps[stored.Name]; wanted || len(apps) == 0 {
			byKey[types.NamespacedName{Namespace: stored.Namespace, Name: stored.Name}] = &record{ApplicationDeployment: stored}
		}
	}); err != nil {
		return nil, fmt.Errorf("reading what is deployed: %w", err)
	}
	if err := p.eachRun(ctx, runFilter{app: only, noWriteBacks: true}, func(run runclient.Run) { noteRun(byKey, run) }); err != nil {
		return nil, err
	}
	for _, r := range byKey {
		r.update(apps[r.Name])
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b *record) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}), nil
}

// noteRun gives a run to the records that it may have news for.
func noteRun(records map[types.NamespacedName]*record, run runclient.Run) {
	of := func(app string) *record {
		return records[types.NamespacedName{Namespace: run.Object().GetNamespace(), Name: app}]
	}
	if run.Sync != nil {
		if r := of(run.Sync.Spec.Application); r != nil && deployed.MayLack(r.Status, run.Sync) {
			r.recent = append(r.recent, run.Sync)
		}
		return
	}
	for _, app := range sequence.Judged(run.Sequence) {
		if r := of(app); r != nil {
			r.judges = append(r.judges, run.Sequence)
		}
	}
}

func (r *record) update(app *argocd.Application) {
	// With the api executor, an Application of the same name in this cluster may be another one.
	if uid := r.Status.ApplicationUID; app != nil && (uid == "" || uid == string(app.UID)) {
		r.Status = deployed.Update(r.Status, app, r.recent)
	} else {
		r.Status = deployed.CatchUp(r.Status, r.recent)
	}
	for _, judge := range r.judges {
		r.Status = sequence.WithVerdict(r.Status, judge, r.Name)
	}
}

// readableRecords is records for a command that can do without them. It returns none to a caller who may not read them.
func (p *plugin) readableRecords(ctx context.Context, apps map[string]*argocd.Application) (map[string]deployed.Record, error) {
	if len(apps) == 0 {
		return nil, nil
	}
	records, err := p.records(ctx, apps)
	if apierrors.IsForbidden(err) {
		p.err.Printf("Warning: rollbacks and newer deployments may go unmentioned: %v", err)
		return nil, nil
	}
	byName := map[string]deployed.Record{}
	for _, r := range records {
		byName[r.Name] = r.Status
	}
	return byName, err
}

// attachRecords sets Deployed on the Applications that are not nil. Without a record, Argo CD's history has to do.
func (p *plugin) attachRecords(ctx context.Context, apps map[string]*argocd.Application) error {
	records, err := p.readableRecords(ctx, apps)
	for name, app := range apps {
		if record, found := records[name]; found && app != nil {
			app.Deployed = record
		} else if app != nil {
			app.Deployed = deployed.Update(record, app, nil)
		}
	}
	return err
}
