package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

var environments = []string{"dev", "staging", "prod"}

// monorepo is real Argo CD with one repository of many services, each with a policy that takes it through the environments.
type monorepo struct {
	*sandbox.Cluster
	options
	repo       *sandbox.Repository
	controller *sandbox.Controller

	mu sync.Mutex
	// compared has the revision that Argo CD has last compared each Application with.
	compared map[string]string
	// operations has the Application of each operation that a run has requested.
	operations map[types.UID]string
	sequences  map[types.UID]*v1alpha1.ApplicationSyncSequence
}

// effect is what one commit has caused.
type effect struct {
	renders, writes, requests float64
	released, settled         time.Duration
}

func serviceName(i int) string { return fmt.Sprintf("service-%03d", i) }

func serviceFiles(service, value string) (path, text string) {
	return service + "/config.yaml", fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: %q}}\n", service, value)
}

// repository makes commits that each change one service. It fails if any other is released or synced.
func (b *bench) repository(ctx context.Context) error {
	cluster, err := sandbox.StartCluster(ctx)
	if err != nil {
		return err
	}
	defer cluster.Stop()
	m := &monorepo{
		Cluster: cluster, options: b.options,
		compared: map[string]string{}, operations: map[types.UID]string{}, sequences: map[types.UID]*v1alpha1.ApplicationSyncSequence{},
	}
	if err := m.install(ctx); err != nil {
		return err
	}
	fmt.Printf("  %d services in %d environments, on Argo CD %s\n", b.services, len(environments), sandbox.ArgoCDVersion())
	var renders, writes, requests []float64
	var released, settled []time.Duration
	for i := range b.commits {
		service := serviceName(i * 37 % b.services) // Spread over the order in which the Applications are refreshed.
		c, err := m.commit(ctx, service, fmt.Sprint(i+1))
		if err != nil {
			return fmt.Errorf("commit %d: %w", i+1, err)
		}
		fmt.Printf("  commit %d: %.0f renders, %.0f writes of syncjob's objects, %.0f of any kind; in prod after %.1f s, all quiet after %.1f s\n",
			i+1, c.renders, c.writes, c.requests, c.released.Seconds(), c.settled.Seconds())
		renders, writes, requests = append(renders, c.renders), append(writes, c.writes), append(requests, c.requests)
		released, settled = append(released, c.released), append(settled, c.settled)
	}
	middle := func(all []float64) string {
		slices.Sort(all)
		return fmt.Sprintf("median %.0f, most %.0f", all[len(all)/2], all[len(all)-1])
	}
	fmt.Printf("  %d commits made %d releases and %d syncs, none of an unchanged Application\n", b.commits, b.commits, b.commits*len(environments))
	fmt.Printf("  renders: %s\n  writes of syncjob's objects: %s\n  writes of any kind: %s\n", middle(renders), middle(writes), middle(requests))
	fmt.Printf("  in prod after: %s\n  all quiet after: %s\n", spread(released), spread(settled))
	peak, err := m.controller.PeakMemory()
	fmt.Printf("  the controller's peak: %d MiB resident\n", peak/mebibyte)
	return err
}

// install returns when the policies have deployed everything once.
func (m *monorepo) install(ctx context.Context) (err error) {
	if m.repo, err = m.NewRepository(ctx, "services"); err != nil {
		return err
	}
	files, manifests := map[string]string{}, []string{
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: deployer, namespace: argocd}}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: deployer, namespace: argocd},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: syncjob-syncer}, subjects: [{kind: ServiceAccount, name: deployer}]}`,
	}
	for _, environment := range environments {
		manifests = append(manifests, fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, environment))
	}
	for i := range m.services {
		service := serviceName(i)
		path, text := serviceFiles(service, "0")
		files[path] = text
		var steps []string
		for _, environment := range environments {
			app := service + "-" + environment
			manifests = append(manifests, strings.Replace(sandbox.Application(sandbox.Namespace, app, m.repo.URL(), environment), "path: .", "path: "+service, 1))
			steps = append(steps, fmt.Sprintf("{name: %s, applications: [%s]}", environment, app))
		}
		manifests = append(manifests, fmt.Sprintf(`{apiVersion: %s, kind: ApplicationSyncPolicy, metadata: {name: %s, namespace: argocd},
  spec: {serviceAccountName: deployer, triggers: {newRevision: true, drift: true}, sequence: {steps: [%s]}}}`, v1alpha1.GroupVersion, service, strings.Join(steps, ", ")))
	}
	first, err := m.repo.Commit(ctx, files)
	if err != nil {
		return err
	}
	argo, err := m.StartArgoCD(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(m.watch(ctx), m.Apply(ctx, strings.Join(manifests, "\n---\n"))); err != nil {
		return err
	}
	kubeconfig, err := m.ServiceAccountKubeconfig(ctx, sandbox.Namespace, "syncjob-controller")
	if err != nil {
		return err
	}
	if m.controller, err = m.StartController(ctx, m.options.controller, kubeconfig, append(argo.RenderFlags(), "--namespaces", sandbox.Namespace, "--record-observed")...); err != nil {
		return err
	}
	if err := m.await(ctx, "the first releases", func() bool { return m.succeeded() >= m.services }); err != nil {
		return err
	}
	_, err = m.settle(ctx, first)
	return err
}

func (m *monorepo) watch(ctx context.Context) error {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(applicationKind.GroupVersion().WithKind("ApplicationList"))
	for _, list := range []client.ObjectList{list, &v1alpha1.ApplicationSyncSequenceList{}} {
		events, err := m.Watch(ctx, list, sandbox.Namespace)
		if err != nil {
			return err
		}
		m.OnStop(events.Stop)
		go func() {
			for event := range events.ResultChan() {
				m.see(event.Object)
			}
		}()
	}
	return nil
}

func (m *monorepo) see(object any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch object := object.(type) {
	case *v1alpha1.ApplicationSyncSequence:
		m.sequences[object.UID] = object
	case *unstructured.Unstructured:
		data, _ := object.MarshalJSON() // It was decoded from JSON.
		if app, err := argocd.ParseApplication(data); err == nil {
			m.compared[app.Name] = strings.Join(app.Compared.Revisions, ",")
			for _, run := range app.Markers() {
				m.operations[run] = app.Name
			}
		}
	}
}

// succeeded must be called with mu held.
func (m *monorepo) succeeded() (count int) {
	for _, sequence := range m.sequences {
		if sequence.Status.Phase == v1alpha1.PhaseSucceeded {
			count++
		}
	}
	return count
}

// await calls the condition with mu held.
func (m *monorepo) await(ctx context.Context, what string, condition func() bool) error {
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, 10*time.Minute, true, func(context.Context) (bool, error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		return condition(), nil
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w\n%s", what, err, m.controller.Tail(5))
	}
	return nil
}

// settle waits until Argo CD has compared everything with a commit, and the controller has then been idle for a while. It
// returns when that began.
func (m *monorepo) settle(ctx context.Context, commit string) (quietSince time.Time, _ error) {
	const quiet = 1500 * time.Millisecond // More than a record takes to be written.
	if err := m.await(ctx, "Argo CD to compare", func() bool {
		for _, revision := range m.compared {
			if revision != commit {
				return false
			}
		}
		return true
	}); err != nil {
		return quietSince, err
	}
	last := -1.0
	err := wait.PollUntilContextCancel(ctx, 250*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		c, err := m.ownCounters(ctx)
		if work := c.renders + c.requests; work != last {
			last, quietSince = work, time.Now()
		}
		return time.Since(quietSince) > quiet, err
	})
	return quietSince, err
}

func (m *monorepo) ownCounters(ctx context.Context) (effect, error) {
	own, err := m.controller.Metrics(ctx)
	return effect{renders: sum(own, `^syncjob_renders_total`), requests: sum(own, `^rest_client_requests_total\{.*method="(POST|PUT|PATCH|DELETE)"`)}, err
}

func (m *monorepo) counters(ctx context.Context) (effect, error) {
	c, ownErr := m.ownCounters(ctx)
	server, err := m.Kubectl(ctx, "get", "--raw", "/metrics")
	c.writes = sum(server, fmt.Sprintf(writing, `group="syncjob\.argoproj\.io"`))
	return c, errors.Join(ownErr, err)
}

// commit changes one service, and has every Application refreshed, as Argo CD's webhook would.
func (m *monorepo) commit(ctx context.Context, service, value string) (c effect, err error) {
	before, err := m.counters(ctx)
	if err != nil {
		return c, err
	}
	m.mu.Lock()
	sequences, succeeded, known := len(m.sequences), m.succeeded(), len(m.operations)
	earlier := m.operationsOn(service)
	m.mu.Unlock()

	start := time.Now()
	path, text := serviceFiles(service, value)
	commit, err := m.repo.Commit(ctx, map[string]string{path: text})
	if err != nil {
		return c, err
	}
	if err := inParallel(m.services*len(environments), func(i int) error {
		app := &unstructured.Unstructured{}
		app.SetGroupVersionKind(applicationKind)
		app.SetNamespace(sandbox.Namespace)
		app.SetName(serviceName(i/len(environments)) + "-" + environments[i%len(environments)])
		return m.Client.Patch(ctx, app, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"normal"}}}`, argocd.RefreshAnnotation)))
	}); err != nil {
		return c, err
	}
	if err := m.await(ctx, "the release", func() bool { return m.succeeded() > succeeded }); err != nil {
		return c, err
	}
	released := time.Since(start)
	quietSince, err := m.settle(ctx, commit)
	if err != nil {
		return c, err
	}
	after, err := m.counters(ctx)
	c = effect{after.renders - before.renders, after.writes - before.writes, after.requests - before.requests, released, quietSince.Sub(start)}

	var config corev1.ConfigMap
	if err := errors.Join(err, m.Client.Get(ctx, client.ObjectKey{Namespace: "prod", Name: service}, &config)); err != nil {
		return c, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if releases, own, all := len(m.sequences)-sequences, m.operationsOn(service)-earlier, len(m.operations)-known; releases != 1 || own != len(environments) || all != own || config.Data["value"] != value {
		return c, fmt.Errorf("it made %d releases, %d syncs of %s and %d of others, and prod has the value %s", releases, own, service, all-own, config.Data["value"])
	}
	return c, nil
}

// operationsOn must be called with mu held.
func (m *monorepo) operationsOn(service string) (count int) {
	for _, app := range m.operations {
		if strings.HasPrefix(app, service+"-") {
			count++
		}
	}
	return count
}
