package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	listers "github.com/argoproj/argo-cd/v2/pkg/client/listers/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"github.com/argoproj/argo-cd/v2/util/glob"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/cache"
)

// guard holds a sync to its AppProject.
type guard struct {
	// project includes what it inherits from global projects, and from the repositories and clusters scoped to it.
	project *argov1.AppProject
	// destination has both the server and the name.
	destination  argov1.ApplicationDestination
	appNamespace string
	clustersOf   func(project string) ([]*argov1.Cluster, error)
}

// admit checks the Application against its project as that is now, and against what the engine can honour.
func (e *Executor) admit(ctx context.Context, app *application) (*guard, error) {
	if err := checkSupported(app, e.ArgoCDNamespace); err != nil {
		return nil, err
	}
	lister, unknown, err := e.readProjects(ctx)
	if err != nil {
		return nil, err
	}
	project, err := argo.GetAppProject(&app.Application, lister, e.ArgoCDNamespace, e.repos.Settings, e.repos.DB, ctx)
	if err != nil {
		return nil, refuse("%v", err)
	}
	for _, each := range append(argo.GetGlobalProjects(project, lister, e.repos.Settings), project) {
		if fields := unknown[each.Name]; len(fields) > 0 {
			return nil, refuse("AppProject %q has %s, which the engine does not know", each.Name, strings.Join(fields, ", "))
		}
	}
	if len(project.Spec.SignatureKeys) > 0 {
		return nil, refuse("AppProject %q has spec.signatureKeys, and the engine does not check signatures", project.Name)
	}
	spec := app.Spec.DeepCopy()
	faults, err := argo.ValidatePermissions(ctx, spec, project, e.repos.DB)
	if err != nil {
		return nil, err
	}
	if len(faults) > 0 {
		return nil, refuse("%s", faults[0].Message)
	}
	g := &guard{
		project: project, destination: spec.Destination, appNamespace: app.Namespace,
		clustersOf: func(project string) ([]*argov1.Cluster, error) { return e.repos.DB.GetProjectClusters(ctx, project) },
	}
	if g.denies(spec.Destination.Namespace) {
		return nil, refuse("an entry in the destinations of project %q denies its destination", project.Name)
	}
	return g, nil
}

// denies finds the entries with "!" that the libraries overlook, because the entry's other name for the cluster matches.
// Argo CD has mended that, so it holds here for every release.
func (g *guard) denies(namespace string) bool {
	vetoes := func(pattern, value string) bool {
		denied, negated := strings.CutPrefix(pattern, "!")
		return negated && glob.Match(denied, value)
	}
	allows := func(pattern, value string) bool {
		return glob.Match(pattern, value) || (strings.HasPrefix(pattern, "!") && !vetoes(pattern, value))
	}
	cluster := g.destination
	return slices.ContainsFunc(g.project.Spec.Destinations, func(entry argov1.ApplicationDestination) bool {
		if allows(entry.Namespace, namespace) {
			return vetoes(entry.Name, cluster.Name) || vetoes(entry.Server, cluster.Server)
		}
		return vetoes(entry.Namespace, namespace) && allows(entry.Name, cluster.Name)
	})
}

func checkSupported(app *application, argoCDNamespace string) error {
	switch owner := app.view.ControllerNamespace; {
	case len(app.unknown) > 0:
		return refuse("it has %s, which the engine does not know", strings.Join(app.unknown, ", "))
	case app.Spec.SourceHydrator != nil:
		return refuse("it has spec.sourceHydrator, which the engine does not support")
	case owner != "" && owner != argoCDNamespace:
		return refuse("it belongs to the Argo CD in namespace %q, and --argocd-namespace is %q", owner, argoCDNamespace)
	}
	for i, source := range app.Spec.GetSources() {
		if strings.HasPrefix(source.RepoURL, "oci://") {
			return refuse("source %d has an oci:// URL, which the engine does not support", i+1)
		}
	}
	return nil
}

// readProjects reads all projects live. unknown has, by project, the fields that were dropped.
func (e *Executor) readProjects(ctx context.Context) (_ listers.AppProjectLister, unknown map[string][]string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	list, err := e.Client.Resource(projects).Namespace(e.ArgoCDNamespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, nil, fmt.Errorf("listing AppProjects: %w", err)
	}
	index := cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	unknown = map[string][]string{}
	for i := range list.Items {
		project := &argov1.AppProject{}
		if unknown[list.Items[i].GetName()], err = decode(&list.Items[i], &project.ObjectMeta, &project.Spec); err != nil {
			return nil, nil, err
		}
		if err := index.Add(project); err != nil {
			return nil, nil, err
		}
	}
	return listers.NewAppProjectLister(index), unknown, nil
}

// permit refuses an object whose kind or namespace the project does not allow.
func (g *guard) permit(object *unstructured.Unstructured, namespaced bool) error {
	if !g.project.IsGroupKindPermitted(object.GroupVersionKind().GroupKind(), namespaced) {
		return refuse("the kind of %s is not permitted in project %q", describe(object), g.project.Name)
	}
	if !namespaced {
		return nil
	}
	destination := argov1.ApplicationDestination{Server: g.destination.Server, Name: g.destination.Name, Namespace: object.GetNamespace()}
	permitted, err := g.project.IsDestinationPermitted(destination, g.clustersOf)
	if err == nil && (!permitted || g.denies(object.GetNamespace())) {
		return refuse("the namespace of %s is not permitted in project %q", describe(object), g.project.Name)
	}
	return err
}

// serviceAccount returns the user to impersonate: that of the project's first entry for the destination.
func (g *guard) serviceAccount() (string, error) {
	for _, entry := range g.project.Spec.DestinationServiceAccounts {
		server, serverErr := glob.MatchWithError(entry.Server, g.destination.Server)
		namespace, namespaceErr := glob.MatchWithError(entry.Namespace, g.destination.Namespace)
		if err := cmp.Or(serverErr, namespaceErr); err != nil {
			return "", refuse("project %q has an invalid pattern in destinationServiceAccounts: %v", g.project.Name, err)
		}
		if !server || !namespace {
			continue
		}
		home, name, qualified := strings.Cut(entry.DefaultServiceAccount, ":")
		if !qualified {
			home, name = cmp.Or(g.destination.Namespace, g.appNamespace), home
		}
		if len(validation.IsDNS1123Label(home))+len(validation.IsDNS1123Subdomain(name)) > 0 {
			return "", refuse("project %q has the invalid defaultServiceAccount %q", g.project.Name, entry.DefaultServiceAccount)
		}
		return "system:serviceaccount:" + home + ":" + name, nil
	}
	return "", refuse("impersonation is on, and project %q has no entry in destinationServiceAccounts for its destination", g.project.Name)
}
