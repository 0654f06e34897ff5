// Package presence looks for the resources of which an Application does not say whether they exist: in their cluster
// where the executor can read that, and otherwise through Argo CD.
package presence

import (
	"context"
	"errors"
	"slices"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// maxLookups bounds the requests that one Locate makes.
const maxLookups = 100

// Locate returns a copy of the Application in which each resource that may be gone is Found or Missing, as far as the
// executor can reach its cluster.
func Locate(ctx context.Context, catalog argocd.Catalog, app *argocd.Application) *argocd.Application {
	if app == nil || app.HealthOfResources {
		return app
	}
	located, lookups, denied := *app, 0, map[[2]string]bool{}
	located.Resources = slices.Clone(app.Resources)
	for i := range located.Resources {
		resource := &located.Resources[i]
		kind := [2]string{resource.Group, resource.Kind}
		if !resource.OutOfSync || resource.Extraneous || denied[kind] {
			continue
		}
		switch _, err := catalog.Live(ctx, app, *resource); {
		case err == nil:
			resource.Found = true
		case errors.Is(err, argocd.ErrNotFound):
			resource.Health = argocd.Missing
		case errors.Is(err, argocd.ErrDenied):
			denied[kind] = true
		default:
			return &located // An inquiry must tell the rest.
		}
		if lookups++; lookups == maxLookups {
			break
		}
	}
	return &located
}
