package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/rollback"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/diff"
)

const (
	// choicePatience is how long a rollback waits for content that the record lacks. It is needed most when things are slow.
	choicePatience = 20 * time.Second
	// revertPatience is for the renderings that --revert cannot do without.
	revertPatience = 10 * time.Minute
	// tryPatience is for the dry run of its write-back.
	tryPatience = 2 * time.Minute
)

// sideBySide calls do for each of n Applications, a few at a time.
func sideBySide(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(8)
	for i := range n {
		group.Go(func() error {
			do(i)
			return nil
		})
	}
	_ = group.Wait() // None returns an error.
}

// recordedApplications selects by the labels that the records repeat, as status does.
func (p *plugin) recordedApplications(ctx context.Context, selector labels.Selector) (apps []string, _ error) {
	if err := p.client.EachDeployment(ctx, p.namespace, "", func(record *v1alpha1.ApplicationDeployment) {
		if selector.Matches(labels.Set(record.Status.Application.Labels)) {
			apps = append(apps, record.Name)
		}
	}); err != nil {
		return nil, fmt.Errorf("reading what is deployed: %w", err)
	}
	if len(apps) == 0 {
		return nil, fmt.Errorf("no Application on record in namespace %s matches %s", p.namespace, selector)
	}
	return apps, checkApplications(apps)
}

// rollbackFacts returns the facts of each Application, but for their Diff.
func (p *plugin) rollbackFacts(ctx context.Context, apps []string, to string) ([]rollback.Facts, error) {
	all, live := make([]rollback.Facts, len(apps)), map[string]*argocd.Application{}
	sideBySide(len(apps), func(i int) {
		// The Application is only fresher than the record. The caller may not read it, and it may be in another cluster.
		all[i].App = apps[i]
		all[i].Live, _ = p.applications("").Get(ctx, types.NamespacedName{Namespace: p.namespace, Name: apps[i]}, "")
	})
	for _, facts := range all {
		live[facts.App] = facts.Live
	}
	records, err := p.records(ctx, live)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		facts := &all[slices.Index(apps, r.Name)]
		if facts.Record, facts.Recent = r.Status, r.recent; facts.Live != nil && string(facts.Live.UID) != r.Status.ApplicationUID {
			facts.Live = nil
		}
	}
	if _, name, err := parseRun(to); err == nil {
		named, err := p.client.Get(ctx, v1alpha1.SyncKind, p.namespace, name)
		if err != nil && !runclient.Absent(err) {
			return nil, err
		}
		if i := slices.IndexFunc(apps, func(app string) bool { return err == nil && named.Sync.Spec.Application == app }); i >= 0 {
			all[i].Named = named.Sync
		}
	}
	return all, nil
}

// differs returns each Application's way to ask the controller, for a limited time. Once the controller has failed to
// answer at all, it is not asked again.
func (p *plugin) differs(ctx context.Context, patience time.Duration) (func(app string) rollback.Differ, context.CancelFunc) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the controller has not rendered it within %s", patience))
	var silence atomic.Pointer[error]
	return func(app string) rollback.Differ {
		return func(from, to []string) (diff.Application, error) {
			if err := silence.Load(); err != nil {
				return diff.Application{}, *err
			}
			request := runclient.DiffOf(app, v1alpha1.SyncParameters{}, to)
			request.Query.From = from
			diffs, err := p.client.Diffs(ctx, p.namespace, []runclient.DiffRequest{request})
			if err != nil && ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			switch {
			case err != nil:
				silence.CompareAndSwap(nil, &err)
				return diff.Application{}, err
			case len(diffs[0].To.Revisions) == 0:
				return diff.Application{}, errors.New(diffs[0].Why)
			default:
				return diffs[0], nil
			}
		}
	}, cancel
}
