package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// fleet is a set of Applications with one ConfigMap each, from the folders of one repository.
type fleet struct {
	// name is also the namespace of the ConfigMaps, which are named after their Applications.
	name       string
	apps       []string
	repository *sandbox.Repository
	// version is the value in each ConfigMap at commit.
	version int
	commit  string
}

// fleet returns the fleet of that name. A new one has its first version deployed, and Argo CD has seen that.
func (s *site) fleet(ctx context.Context, name string, size int, generated bool) (_ *fleet, err error) {
	if generated {
		name = "set-" + name
	}
	if f := s.fleets[name]; f != nil {
		return f, nil
	}
	f := &fleet{name: name}
	if f.repository, err = s.NewRepository(ctx, name); err != nil {
		return nil, err
	}
	for i := range size {
		f.apps = append(f.apps, fmt.Sprintf("%s-%03d", name, i+1))
	}
	if err := f.change(ctx); err != nil {
		return nil, err
	}
	live, applications := []string{"apiVersion: v1\nkind: Namespace\nmetadata: {name: " + name + "}"}, []string{}
	for _, app := range f.apps {
		mark := fmt.Sprintf(`namespace: %[1]s, annotations: {argocd.argoproj.io/tracking-id: "%[2]s:/ConfigMap:%[1]s/%[2]s"}, name:`, name, app)
		live = append(live, strings.Replace(f.manifest(app), "name:", mark, 1))
		applications = append(applications, strings.Replace(sandbox.Application(sandbox.Namespace, app, f.repository.URL(), name), "path: .", "path: "+app, 1))
	}
	if generated {
		applications = []string{applicationSet(f)}
	}
	apply := s.KubectlCommand(ctx, "apply", "--validate=false", "--filename=-")
	apply.Stdin = strings.NewReader(strings.Join(live, "\n---\n"))
	if out, err := apply.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("deploying the first version: %w\n%s", err, out)
	}
	if err := s.Apply(ctx, strings.Join(applications, "\n---\n")); err != nil {
		return nil, err
	}
	s.fleets[name] = f
	return f, s.apps.await(ctx, f.apps, "compared", func(app *observation) bool { return app.comparedAt(f.commit) && app.Health.Status == argocd.Healthy })
}

func (f *fleet) manifest(app string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {version: \"%d\"}\n", app, f.version)
}

// change commits the next version of every ConfigMap.
func (f *fleet) change(ctx context.Context) (err error) {
	f.version++
	files := map[string]string{}
	for _, app := range f.apps {
		files[app+"/config.yaml"] = f.manifest(app)
	}
	f.commit, err = f.repository.Commit(ctx, files)
	return err
}

// verify takes no tool's word: every ConfigMap must have the new value, every Application must have become Synced and
// Healthy at the commit, and in a chain that must have been stored before the next ConfigMap was.
func (s *site) verify(ctx context.Context, f *fleet) error {
	var list corev1.ConfigMapList
	if err := s.Client.List(ctx, &list, client.InNamespace(f.name)); err != nil {
		return err
	}
	// The watch may be a little behind. One etcd numbers all writes, so versions of different kinds can be compared.
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if err := s.awaitDeployed(ctx, f, f.apps); err != nil {
		return err
	}
	live := map[string]corev1.ConfigMap{}
	for _, item := range list.Items {
		live[item.Name] = item
	}
	for i, app := range f.apps {
		switch got := live[app].Data["version"]; {
		case got != strconv.Itoa(f.version):
			return fmt.Errorf("ConfigMap %s has version %q, not %d", app, got, f.version)
		case queue.CompareVersions(s.apps.get(app).deployedSince, list.ResourceVersion) > 0:
			return fmt.Errorf("%s became Synced and Healthy only after the clock was stopped", app)
		case s.chained && i > 0 && queue.CompareVersions(s.apps.get(f.apps[i-1]).deployedSince, live[app].ResourceVersion) > 0:
			return fmt.Errorf("%s was deployed before %s was Synced and Healthy", app, f.apps[i-1])
		}
	}
	return nil
}

func (s *site) awaitDeployed(ctx context.Context, f *fleet, apps []string) error {
	return s.apps.await(ctx, apps, "Synced and Healthy", func(app *observation) bool { return app.deployed == f.commit })
}
