package policy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/policy"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

const (
	// rightsLast is how long answers about rights are kept. They only spare runs that would be refused: each is
	// authorized again before it syncs.
	rightsLast = 25 * time.Second
	// readAllEvery is for an executor whose watch can drop changes.
	readAllEvery = 30 * time.Second
)

// gather takes the runs before the Applications, so that none of those is older than a run's end.
func (r *Reconciler) gather(ctx context.Context, current *policy.Policy, session *session) (policy.Facts, error) {
	facts := policy.Facts{Refused: session.refused, RefreshedAt: maps.Clone(session.refreshedAt), Runs: map[string][]*v1alpha1.ApplicationSync{}}
	in := client.InNamespace(current.Namespace)
	others, othersErr := runindex.Policies(ctx, r.Client, in)
	sequences, sequencesErr := runindex.Sequences(ctx, r.Client, in)
	writeBacks, writeBacksErr := runindex.WriteBacks(ctx, r.Client, in, client.MatchingLabels{v1alpha1.PolicyLabel: current.Name})
	if err := errors.Join(othersErr, sequencesErr, writeBacksErr); err != nil {
		return facts, err
	}
	facts.Others, facts.Sequences, facts.WriteBacks, facts.WriteBackOn = others, sequences, writeBacks, r.WriteBack

	stale, readErr := r.stale(ctx, current, session)
	for name := range session.apps {
		runs, err := runindex.All.Of(ctx, r.Client, types.NamespacedName{Namespace: current.Namespace, Name: name})
		if err != nil {
			return facts, err
		}
		facts.Runs[name] = runs
	}
	if err := r.findExpected(ctx, current, &facts); err != nil {
		return facts, err
	}
	if readErr == nil && len(session.apps) <= v1alpha1.MaxPolicyApplications {
		readErr = r.read(ctx, current.Namespace, stale, facts.Runs, session)
	}
	if facts.Apps, facts.ReadErr = session.apps, readErr; readErr != nil || len(session.apps) > v1alpha1.MaxPolicyApplications {
		session.readAllAt = time.Time{}
	}
	var err error
	facts.Rights, err = r.rights(ctx, session)
	return facts, err
}

// stale names the Applications to read again, and makes room for new ones in session.apps.
func (r *Reconciler) stale(ctx context.Context, current *policy.Policy, session *session) (map[string]bool, error) {
	stale, all := r.memory.takeChanges(session)
	polled := r.Executor.Traits().Poll > 0
	if all || session.readAllAt.IsZero() || (polled && time.Since(session.readAllAt) >= readAllEvery) {
		names := slices.Clone(session.scope.Names)
		for _, selector := range session.scope.Selectors {
			selected, err := r.Executor.Select(ctx, current.Namespace, selector)
			if err != nil {
				return nil, fmt.Errorf("selecting the Applications: %w", err)
			}
			names = append(names, selected...)
		}
		session.readAllAt, session.apps = time.Now(), map[string]*argocd.Application{}
		for _, name := range names {
			stale[name] = true
		}
	}
	if polled {
		r.wakeAt(client.ObjectKeyFromObject(current), session.readAllAt.Add(readAllEvery))
	}
	for name := range stale {
		session.apps[name] = nil
	}
	return stale, nil
}

// read updates session.apps with the stale Applications, and with those that have had a run end since they were read.
func (r *Reconciler) read(ctx context.Context, namespace string, stale map[string]bool, runs map[string][]*v1alpha1.ApplicationSync, session *session) error {
	for name := range session.apps {
		var versions []string
		for _, run := range runs[name] {
			versions = append(versions, run.ResourceVersion)
		}
		if slices.Sort(versions); !stale[name] && slices.Equal(versions, session.readWith[name]) {
			continue
		}
		app, err := r.Executor.Get(ctx, types.NamespacedName{Namespace: namespace, Name: name}, "")
		if err != nil && !errors.Is(err, argocd.ErrNotFound) {
			return fmt.Errorf("reading Application %s: %w", name, err)
		}
		session.apps[name], session.readWith[name] = app, versions
		if !slices.Contains(session.scope.Names, name) && (app == nil || !session.scope.Has(app)) {
			delete(session.apps, name)
			delete(session.readWith, name)
			delete(session.refreshedAt, name)
		}
	}
	r.memory.follow(session, slices.Collect(maps.Keys(session.apps)))
	return nil
}

// findExpected adds the runs that the cache does not have yet.
func (r *Reconciler) findExpected(ctx context.Context, current *policy.Policy, facts *policy.Facts) (err error) {
	syncs, writeBacks, sequence := policy.Expected(current)
	for app, names := range syncs {
		for _, name := range names {
			if facts.Runs[app], err = withLive(ctx, r.Live, facts.Runs[app], current.Namespace, name); err != nil {
				return err
			}
		}
	}
	for _, name := range writeBacks {
		if facts.WriteBacks, err = withLive(ctx, r.Live, facts.WriteBacks, current.Namespace, name); err != nil {
			return err
		}
	}
	if sequence != "" {
		facts.Sequences, err = withLive(ctx, r.Live, facts.Sequences, current.Namespace, sequence)
	}
	return err
}

func withLive[T any, Object interface {
	*T
	client.Object
}](ctx context.Context, live client.Reader, cached []Object, namespace, name string) ([]Object, error) {
	if slices.ContainsFunc(cached, func(run Object) bool { return run.GetName() == name }) {
		return cached, nil
	}
	run := Object(new(T))
	if err := live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, run); err != nil {
		return cached, client.IgnoreNotFound(err)
	}
	return append(cached, run), nil
}

func (r *Reconciler) rights(ctx context.Context, session *session) (*access.Rights, error) {
	rights, err := r.Authorizer.Rights(ctx)
	if rights == nil {
		return nil, err
	}
	if kept := session.rights; kept == nil || kept.Err != nil || time.Since(session.rightsAt) > rightsLast {
		session.rights, session.rightsAt = rights, time.Now()
	}
	session.rights.Missing, session.rights.Since = rights.Missing, rights.Since
	return session.rights, nil
}
