// Package journal shows the engine's syncs on an Application as if they were Argo CD's. Argo CD records none of them,
// so they are rebuilt from the statuses of the runs.
package journal

import (
	"context"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

var engineRuns = runindex.Index{Name: "engine", Includes: func(run *v1alpha1.ApplicationSync) bool {
	return run.Status.Engine != nil && run.Status.Operation != nil
}}

// Journal reads the runs from the cache, with this process's newer writes in their place.
type Journal struct {
	cache client.Reader

	mu      sync.Mutex
	written map[types.UID]*v1alpha1.ApplicationSync
}

// New must be called before the cache is started.
func New(ctx context.Context, runs cache.Cache) (*Journal, error) {
	return &Journal{cache: runs, written: map[types.UID]*v1alpha1.ApplicationSync{}}, engineRuns.Register(ctx, runs)
}

// Stored notes a run that has just been written. It must not be changed afterwards.
func (j *Journal) Stored(run *v1alpha1.ApplicationSync) {
	if engineRuns.Includes(run) {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.written[run.UID] = run
	}
}

// Gone reports whether a run that the cache has had is deleted.
func (j *Journal) Gone(ctx context.Context, run *v1alpha1.ApplicationSync) bool {
	_, gone := j.cachedVersion(ctx, run)
	return gone
}

func (j *Journal) cachedVersion(ctx context.Context, run *v1alpha1.ApplicationSync) (version string, gone bool) {
	var cached v1alpha1.ApplicationSync
	err := j.cache.Get(ctx, client.ObjectKeyFromObject(run), &cached)
	return cached.ResourceVersion, apierrors.IsNotFound(err) || (err == nil && cached.UID != run.UID)
}

// Overlay returns a copy of the Application with the engine's syncs.
func (j *Journal) Overlay(ctx context.Context, app *argocd.Application) (*argocd.Application, error) {
	runs, err := j.runsOf(ctx, app)
	if err != nil {
		return nil, err
	}
	return overlay(app, runs), nil
}

// Beside returns a copy of the Application with the engine's deployments in Unrecorded.
func (j *Journal) Beside(ctx context.Context, app *argocd.Application) (*argocd.Application, error) {
	runs, err := j.runsOf(ctx, app)
	if err != nil {
		return nil, err
	}
	beside := *app
	beside.Unrecorded = history(nil, runs)
	return &beside, nil
}

// runsOf leaves out the runs of an earlier Application of the same name.
func (j *Journal) runsOf(ctx context.Context, app *argocd.Application) ([]*v1alpha1.ApplicationSync, error) {
	// The writes are taken first: one that is dropped here is then sure to be in the list.
	runs := j.ahead(ctx)
	maps.DeleteFunc(runs, func(_ types.UID, run *v1alpha1.ApplicationSync) bool {
		return runindex.ApplicationOf(run) != app.NamespacedName
	})
	cached, err := engineRuns.Of(ctx, j.cache, app.NamespacedName)
	if err != nil {
		return nil, err
	}
	for _, run := range cached {
		if known := runs[run.UID]; known == nil || queue.CompareVersions(known.ResourceVersion, run.ResourceVersion) < 0 {
			runs[run.UID] = run
		}
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(runs)), func(run *v1alpha1.ApplicationSync) bool {
		return run.Status.Operation.Before.UID != string(app.UID)
	}), nil
}

// ahead forgets the writes that the cache has caught up with, and returns the others.
func (j *Journal) ahead(ctx context.Context) map[types.UID]*v1alpha1.ApplicationSync {
	j.mu.Lock()
	defer j.mu.Unlock()
	maps.DeleteFunc(j.written, func(_ types.UID, run *v1alpha1.ApplicationSync) bool {
		version, gone := j.cachedVersion(ctx, run)
		return gone || (version != "" && queue.CompareVersions(version, run.ResourceVersion) >= 0)
	})
	return maps.Clone(j.written)
}
