package argocd

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// maxLookups bounds the requests that one Locate makes.
const maxLookups = 100

var moreCauses = regexp.MustCompile(` and \d+ more$`)

// HealthOf returns the health of one of the Application's resources, or nothing if it has none or that is not known.
//
// Without HealthOfResources, Argo CD 3.6 names up to three resources that have the Application's health. It does so when
// that health changes, so one of them may have recovered since.
func (a *Application) HealthOf(resource Resource) HealthStatus {
	causes, named := strings.CutPrefix(a.Health.Message, "Caused by ")
	if a.HealthOfResources || !named {
		return resource.Health
	}
	cause := strings.TrimPrefix(resource.Group+"/"+resource.Kind, "/") + ":" + strings.TrimPrefix(resource.Namespace+"/"+resource.Name, "/")
	if resource.Health == "" && slices.Contains(strings.Split(moreCauses.ReplaceAllString(causes, ""), ", "), cause) {
		return a.Health.Status
	}
	return resource.Health
}

// Locate returns a copy of the Application in which each resource that may be gone is Found or Missing, as far as the
// executor can reach its cluster.
func Locate(ctx context.Context, catalog Catalog, app *Application) *Application {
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
		case errors.Is(err, ErrNotFound):
			resource.Health = Missing
		case errors.Is(err, ErrDenied):
			denied[kind] = true
		default:
			return &located // The status alone must then do.
		}
		if lookups++; lookups == maxLookups {
			break
		}
	}
	return &located
}
