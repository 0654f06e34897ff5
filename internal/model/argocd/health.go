package argocd

import (
	"regexp"
	"slices"
	"strings"
)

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
