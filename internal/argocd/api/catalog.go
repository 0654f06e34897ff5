package api

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"connectrpc.com/connect"
	"github.com/argoproj/argo-cd/v2/pkg/apiclient/application"
	"github.com/argoproj/argo-cd/v2/pkg/apiclient/project"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"

	"syncjob.argoproj.io/syncjob/internal/argocd"
)

// List implements argocd.Catalog, for the Applications that the token may get.
func (e *Executor) List(ctx context.Context) ([]*argocd.Application, error) {
	list, err := call[argov1.ApplicationList](ctx, e.client, "List", &application.ApplicationQuery{})
	if err != nil {
		return nil, classify(err)
	}
	apps := make([]*argocd.Application, len(list.Items))
	for i := range list.Items {
		if apps[i], err = convert(&list.Items[i]); err != nil {
			return nil, err
		}
	}
	return apps, nil
}

// SourceRepos implements argocd.Catalog.
func (e *Executor) SourceRepos(ctx context.Context, app *argocd.Application) ([]string, error) {
	found, err := call[project.DetailedProjectsResponse](ctx, e.client, "project.ProjectService/GetDetailedProject", &project.ProjectQuery{Name: app.Project})
	switch {
	case connect.IsWireError(err) && connect.CodeOf(err) == connect.CodeNotFound:
		return nil, nil
	case connect.IsWireError(err) && connect.CodeOf(err) == connect.CodePermissionDenied:
		return nil, fmt.Errorf("%w: the controller's Argo CD token may not get project %q", argocd.ErrDenied, app.Project)
	case err != nil:
		return nil, classify(err)
	}
	var repos []string
	for _, each := range append(found.GlobalProjects, found.Project) {
		if each != nil {
			repos = append(repos, each.Spec.SourceRepos...)
		}
	}
	return repos, nil
}

// Live implements argocd.Catalog.
func (e *Executor) Live(ctx context.Context, app *argocd.Application, resource argocd.Resource) (json.RawMessage, error) {
	found, err := call[application.ApplicationResourceResponse](ctx, e.client, "GetResource", &application.ApplicationResourceRequest{
		Name: &app.Name, AppNamespace: &app.Namespace, Project: &app.Project,
		Group: &resource.Group, Version: &resource.Version, Kind: &resource.Kind, Namespace: &resource.Namespace, ResourceName: &resource.Name,
	})
	if err != nil && strings.Contains(err.Error(), "not found as part of application") {
		return nil, argocd.ErrNotFound
	}
	if err != nil {
		return nil, classify(err)
	}
	return json.RawMessage(found.GetManifest()), nil
}
