package policy

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// askAgainAfter is how soon an account that lacks a right is asked about again. Nothing announces a new right.
const askAgainAfter = 30 * time.Second

type rival struct {
	*Policy
	scope Scope
}

// claims reports whether another policy has the Application. One that has no right to it does not count, or any team
// could switch another's policy off.
func (r rival) claims(app *argocd.Application) bool {
	if !r.scope.Has(app) {
		return false
	}
	if r.Status.ObservedGeneration != r.Generation {
		return true
	}
	i := slices.IndexFunc(r.Status.Applications, func(entry v1alpha1.PolicyApplication) bool { return entry.Name == app.Name })
	if i < 0 {
		return r.Status.Progress != "" // It is at work, and is about to see the Application.
	}
	return !slices.Contains([]v1alpha1.Reason{
		v1alpha1.ReasonPermissionDenied, v1alpha1.ReasonNotAdmitted, v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonPlanTooLarge,
	}, r.Status.Applications[i].Reason)
}

func (m *member) maySync() bool { return m.Rights.MaySync(m.requester, m.entry.Name, false) }

// comparedThere reports whether Argo CD's comparison is with the present destination. It may add a cluster's other name.
func comparedThere(app *argocd.Application) bool {
	want, got := app.Destination, app.Compared.Destination
	return want.Namespace == got.Namespace && (want.Server == "" || want.Server == got.Server) && (want.Name == "" || want.Name == got.Name)
}

func (m *member) findObstacle() *verdict {
	app := m.app
	if !m.maySync() && (m.spec.Sequence == nil || !m.Rights.May(m.requester, v1alpha1.VerbPromote, access.Applications, m.entry.Name)) {
		m.reached(m.now.Add(askAgainAfter))
		return failed(v1alpha1.ReasonPermissionDenied, "ServiceAccount %q lacks the verb sync on it.", m.spec.ServiceAccountName)
	}
	if app == nil || app.Deleting {
		return failed(v1alpha1.ReasonApplicationNotFound, "It does not exist, or is being deleted.")
	}
	targets := slices.EqualFunc(app.Sources, app.Compared.Targets, func(source argocd.Source, target string) bool { return source.Target == target })
	switch other := slices.IndexFunc(m.rivals, func(r rival) bool { return r.claims(app) }); {
	case other >= 0:
		return failed(v1alpha1.ReasonPolicyConflict, "Policy %q has it too, so neither syncs it. Take it out of one.", m.rivals[other].Name)
	case app.AutoSync:
		return failed(v1alpha1.ReasonAutoSyncEnabled, "Argo CD's auto-sync is on, so the policy leaves it alone. Turn that off.")
	case app.Compared.Failed:
		return failed(v1alpha1.ReasonComparisonFailed, "Argo CD cannot compare it with its target. %s", app.Compared.Error)
	case !targets || !comparedThere(app) || len(app.Compared.Revisions) != len(app.Sources) || len(app.Sources) == 0:
		return progressing(v1alpha1.ReasonNotCompared, "Waiting for Argo CD to compare it with its target.")
	case app.Compared.Repeated != "":
		return failed(v1alpha1.ReasonDuplicateResource, "It is not synced while a resource is defined twice. Argo CD says: %s", app.Compared.Repeated)
	default:
		return nil
	}
}
