package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// site is a namespace with a controller under the shipped roles, the stand-in, and what has been seen there.
type site struct {
	*bench
	namespace, kubeconfig string
	// perApp is the number of each Application's resources.
	perApp       int
	process      *sandbox.Controller
	repoServer   string
	pprofAddress string
	stopWatching func()
	// ownWrites counts those of the benchmark and the stand-in, which the API server's counters include.
	ownWrites atomic.Int64
	// syncing counts the stand-in's work in progress.
	syncing atomic.Int64

	mu       sync.Mutex
	apps     map[string]*argocd.Application
	runs     map[types.UID]*sighting
	requests map[string][]types.UID
	fault    error
}

// sighting is what the watches have shown of a run, and when.
type sighting struct {
	run                 *v1alpha1.ApplicationSync
	requested, finished time.Time
	// applied is the revision that the stand-in has synced for it.
	applied string
}

// open creates the namespace with its Applications, and then starts the controller.
func (b *bench) open(ctx context.Context, namespace string, apps, resources int) (*site, error) {
	s := &site{
		bench: b, namespace: namespace, perApp: resources,
		apps: map[string]*argocd.Application{}, runs: map[types.UID]*sighting{}, requests: map[string][]types.UID{},
	}
	var err error
	var stop func()
	if s.repoServer, stop, err = serveManifests(ctx, resources); err != nil {
		return nil, err
	}
	b.cluster.OnStop(stop)
	if s.kubeconfig, err = b.cluster.ServeNamespace(ctx, namespace, true); err != nil {
		return nil, err
	}
	if _, err := b.cluster.Kubectl(ctx, "create", "rolebinding", "bench", "--namespace", namespace, "--clusterrole=syncjob-syncer", "--user", b.user.Name); err != nil {
		return nil, err
	}
	if err := inParallel(apps, func(i int) error { return b.cluster.Client.Create(ctx, s.application(appName(i))) }); err != nil {
		return nil, err
	}
	if err := s.watch(ctx); err != nil {
		return nil, err
	}
	return s, s.startController(ctx)
}

func appName(i int) string { return fmt.Sprintf("app-%05d", i) }

func inParallel(count int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

// startController uses the flags of the shipped Deployment, but for the lease.
func (s *site) startController(ctx context.Context) (err error) {
	flags := []string{
		"--namespaces", s.namespace, "--record-observed", "--repo-server", s.repoServer, "--repo-server-plaintext", "--render-service-account=syncjob-renderer",
	}
	if s.profiles != "" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		s.pprofAddress = listener.Addr().String()
		flags = append(flags, "--pprof-bind-address", s.pprofAddress)
		if err := listener.Close(); err != nil {
			return err
		}
	}
	s.process, err = s.cluster.StartController(ctx, s.controller, s.kubeconfig, flags...)
	return err
}

func (s *site) close() {
	s.process.Stop()
	s.stopWatching()
}

// watch follows the runs, and has the stand-in follow the Applications.
func (s *site) watch(ctx context.Context) error {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(applicationKind.GroupVersion().WithKind("ApplicationList"))
	apps, appsErr := s.cluster.Watch(ctx, list, s.namespace)
	runs, runsErr := s.cluster.Watch(ctx, &v1alpha1.ApplicationSyncList{}, s.namespace)
	if err := errors.Join(appsErr, runsErr); err != nil {
		return err
	}
	s.stopWatching = func() {
		apps.Stop()
		runs.Stop()
	}
	go func() {
		for event := range apps.ResultChan() {
			if object, ok := event.Object.(*unstructured.Unstructured); ok {
				s.fail(s.seeApplication(ctx, object))
			}
		}
	}()
	go func() {
		for event := range runs.ResultChan() {
			if run, ok := event.Object.(*v1alpha1.ApplicationSync); ok {
				s.seeRun(run)
			}
		}
	}()
	return nil
}

func (s *site) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault == nil {
		s.fault = err
	}
}

// of must be called with mu held.
func (s *site) of(run types.UID) *sighting {
	if s.runs[run] == nil {
		s.runs[run] = &sighting{run: &v1alpha1.ApplicationSync{}}
	}
	return s.runs[run]
}

func (s *site) seen(run types.UID) sighting {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.of(run)
}

func (s *site) seeRun(run *v1alpha1.ApplicationSync) {
	now := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.of(run.UID)
	if seen.run = run; run.Status.Phase.Finished() && seen.finished.IsZero() {
		seen.finished = now
	}
}

func (s *site) requester() v1alpha1.RunSpec {
	return v1alpha1.RunSpec{RequestedBy: &v1alpha1.UserInfo{Username: s.user.Name}}
}

func (s *site) create(ctx context.Context, object client.Object) error {
	s.ownWrites.Add(1)
	return s.user.Client.Create(ctx, object)
}

// sync creates a run. Without a revision, the stand-in finds a new commit on the branch.
func (s *site) sync(ctx context.Context, app string, revision *string) (types.UID, error) {
	run := &v1alpha1.ApplicationSync{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, GenerateName: app + "-"},
		Spec:       v1alpha1.ApplicationSyncSpec{Application: app, RunSpec: s.requester(), SyncParameters: v1alpha1.SyncParameters{Revision: revision}},
	}
	err := s.create(ctx, run)
	return run.UID, err
}

// until waits for a condition, which is called with mu held.
func (s *site) until(ctx context.Context, what string, condition func() bool) error {
	err := wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		if !s.process.Running() {
			return false, errors.New("the controller has ended")
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		return condition(), s.fault
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w\n%s", what, err, s.process.Tail(5))
	}
	return nil
}

// succeed waits until the runs have ended and are released, and checks that each has succeeded at what was applied for it.
func (s *site) succeed(ctx context.Context, runs ...types.UID) error {
	for _, uid := range runs {
		if err := s.until(ctx, "a run to end", func() bool { return !s.of(uid).finished.IsZero() && len(s.of(uid).run.Finalizers) == 0 }); err != nil {
			return err
		}
		seen := s.seen(uid)
		if status := seen.run.Status; status.Reason != v1alpha1.ReasonHealthy || seen.applied == "" || status.Revision != seen.applied {
			return fmt.Errorf("%s was synced to %q, and ended %s at %q: %s", seen.run.Name, seen.applied, status.Phase, status.Revision, status.Message)
		}
	}
	return nil
}

// checkOrder fails unless exactly these runs have been requested on the Application, in this order.
func (s *site) checkOrder(app string, runs []types.UID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.requests[app], runs) {
		return fmt.Errorf("the %d runs of %s were not synced once each and in order", len(runs), app)
	}
	return nil
}
