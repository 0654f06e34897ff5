package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const (
	// Argo CD is at rest when no Application has changed for this long.
	restAfter = 300 * time.Millisecond
	// restLimit ends the wait for that, since the periodic refreshes of many Applications may leave no such pause.
	restLimit = 5 * time.Second
)

var applicationKind = schema.GroupVersionKind{Group: "argoproj.io", Version: "v1alpha1", Kind: "Application"}

// observation is an Application as last seen.
type observation struct {
	*argocd.Application
	// deployed is the last commit at which it was Synced and Healthy, and deployedSince the first resourceVersion of that.
	deployed, deployedSince string
}

func (o *observation) comparedAt(commit string) bool {
	return slices.Equal(o.Compared.Revisions, []string{commit})
}

// watcher follows all Applications. It runs for every peer, so its cost is the same for all.
type watcher struct {
	mu   sync.Mutex
	apps map[string]*observation
	err  error
	// changed is closed and replaced at each event.
	changed chan struct{}
}

func watchApplications(ctx context.Context, cluster *sandbox.Cluster) (*watcher, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(applicationKind.GroupVersion().WithKind("ApplicationList"))
	events, err := cluster.Watch(ctx, list, sandbox.Namespace)
	if err != nil {
		return nil, err
	}
	cluster.OnStop(events.Stop)
	w := &watcher{apps: map[string]*observation{}, changed: make(chan struct{})}
	go func() {
		for event := range events.ResultChan() {
			if object, ok := event.Object.(*unstructured.Unstructured); ok {
				w.note(parse(object))
			}
		}
		w.note(nil, errors.New("the watch of Applications has ended"))
	}()
	return w, nil
}

func parse(object *unstructured.Unstructured) (*argocd.Application, error) {
	data, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return argocd.ParseApplication(data)
}

func (w *watcher) note(app *argocd.Application, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	close(w.changed)
	w.changed = make(chan struct{})
	if err != nil {
		w.err = err
		return
	}
	next := &observation{Application: app}
	if last := w.apps[app.Name]; last != nil {
		next.deployed, next.deployedSince = last.deployed, last.deployedSince
	}
	if app.Compared.Synced && app.Health.Status == argocd.Healthy && len(app.Compared.Revisions) == 1 && !next.comparedAt(next.deployed) {
		next.deployed, next.deployedSince = app.Compared.Revisions[0], app.ResourceVersion
	}
	w.apps[app.Name] = next
}

// get returns nil for an Application that has not been seen.
func (w *watcher) get(name string) *observation {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.apps[name]
}

func (w *watcher) next() (<-chan struct{}, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.changed, w.err
}

// await returns once each of the Applications has met a condition.
func (w *watcher) await(ctx context.Context, names []string, what string, met func(*observation) bool) error {
	for len(names) > 0 {
		changed, err := w.next()
		if err != nil {
			return err
		}
		if app := w.get(names[0]); app != nil && met(app) {
			names = names[1:]
			continue
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s to be %s: %w", names[0], what, ctx.Err())
		}
	}
	return nil
}

// awaitRest keeps what the last peer has left Argo CD to do out of the next one's time.
func (w *watcher) awaitRest(ctx context.Context) error {
	for limit := time.Now().Add(restLimit); time.Now().Before(limit); {
		changed, err := w.next()
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-time.After(restAfter):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// awaitRecords lets a controller that has just started record the syncs of the other peers, which is none of its work.
func (s *site) awaitRecords(ctx context.Context) error {
	changes, err := s.Watch(ctx, &v1alpha1.ApplicationSyncList{}, sandbox.Namespace)
	if err != nil {
		return err
	}
	defer changes.Stop()
	for {
		select {
		case <-changes.ResultChan():
		case <-time.After(time.Second):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
