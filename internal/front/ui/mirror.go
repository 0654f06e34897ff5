package ui

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

const (
	// requestTimeout bounds each request to the cluster but a watch.
	requestTimeout = 30 * time.Second
	pageSize       = 500
	// watchLength is how long the server is asked to keep a watch open. A dead connection looks just like a quiet
	// cluster, so the server's hanging up on time is the sign of life. It also has the user's rights checked again.
	watchLength = 10 * time.Second
	// watchGrace is how late it may be in that.
	watchGrace = 5 * time.Second
	// settleTime is how long a watch must stay open to be believed. client-go reports some failures as an empty watch.
	settleTime = 250 * time.Millisecond
	retryPause = 2 * time.Second
)

var (
	errSilent = errors.New("the API server has stopped answering")
	errClosed = errors.New("the API server closed the connection")
)

// source is the client of one kind.
type source[List runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// mirror keeps the store's runs of one kind current, and tells it when they are not. An informer would hide that.
type mirror struct {
	kind  string
	list  func(context.Context, metav1.ListOptions) (runtime.Object, error)
	watch func(context.Context, metav1.ListOptions) (watch.Interface, error)
	runs  *store
	// version is the resourceVersion to watch from. It is empty when the runs must be listed again.
	version string
}

func newMirror[List runtime.Object](kind string, client source[List], runs *store) *mirror {
	return &mirror{
		kind: kind, runs: runs, watch: client.Watch,
		list: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return client.List(ctx, options)
		},
	}
}

// load replaces the store's runs with the cluster's.
func (m *mirror) load(ctx context.Context) error {
	var records []*storedRun
	for options := (metav1.ListOptions{Limit: pageSize}); ; {
		listing, cancel := context.WithTimeout(ctx, requestTimeout)
		page, err := m.list(listing, options)
		cancel()
		if apierrors.IsNotFound(err) {
			return fmt.Errorf("the cluster has no kind %s; is syncjob installed? %w", m.kind, err)
		}
		if err == nil {
			err = meta.EachListItemWithAlloc(page, func(object runtime.Object) error {
				records = append(records, storedRunOf(object))
				return nil
			})
		}
		if err != nil {
			return fmt.Errorf("listing %ss: %w", m.kind, err)
		}
		list := page.(metav1.ListInterface)
		if options.Continue = list.GetContinue(); options.Continue == "" {
			m.runs.replace(m.kind, records)
			m.version = list.GetResourceVersion()
			return nil
		}
	}
}

// follow applies changes until ctx ends.
func (m *mirror) follow(ctx context.Context) {
	for ctx.Err() == nil {
		var err error
		if m.version == "" {
			err = m.load(ctx)
		} else {
			err = m.watchOnce(ctx)
		}
		if err == nil {
			continue
		}
		m.runs.setLink(m.kind, link{State: linkLost, Problem: err.Error()})
		select {
		case <-ctx.Done():
		case <-time.After(retryPause):
		}
	}
}

// watchOnce returns nil if the watch has lasted its time.
func (m *mirror) watchOnce(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, watchLength+watchGrace)
	defer cancel()
	began := time.Now()
	watcher, err := m.watch(ctx, metav1.ListOptions{
		ResourceVersion: m.version, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(watchLength.Seconds())),
	})
	if err == nil {
		defer watcher.Stop()
		err = m.consume(ctx, watcher)
	}
	switch {
	case ctx.Err() != nil:
		err = errSilent
	case err == nil && time.Since(began) < watchLength*9/10:
		err = errClosed
	}
	if err != nil {
		// After a gap only a list shows that nothing is missing: the version may have expired, or etcd been restored.
		m.version = ""
	}
	return err
}

func (m *mirror) consume(ctx context.Context, watcher watch.Interface) error {
	settled := time.After(settleTime)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-settled:
			m.runs.setLink(m.kind, liveFor(watchLength+watchGrace))
		case event, open := <-watcher.ResultChan():
			if !open {
				return nil
			}
			switch event.Type {
			case watch.Error:
				return apierrors.FromObject(event.Object)
			case watch.Added, watch.Modified:
				m.runs.put(storedRunOf(event.Object))
			case watch.Deleted:
				m.runs.remove(event.Object.(metav1.Object).GetUID())
			case watch.Bookmark:
			}
			m.version = event.Object.(metav1.Object).GetResourceVersion()
		}
	}
}
