package sequence

import (
	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// stillDeployed returns the step's synced Applications, if all were read and still have what the step deployed.
func stillDeployed(p *pass, s activeStep, reason v1alpha1.Reason) ([]*argocd.Application, bool) {
	var apps []*argocd.Application
	for j := range s.Applications {
		entry := &s.Applications[j]
		if entry.Phase != v1alpha1.StepSucceeded {
			continue
		}
		switch app, read := p.Apps[entry.Name]; {
		case !read && p.ReadErr != nil:
			return nil, s.unreachable(reason)
		case !read:
			return nil, s.wait(reason, "Reading its Applications.")
		case app == nil || app.Deleting:
			return nil, s.fail(v1alpha1.ReasonApplicationDeleted, "Application %q was deleted.", entry.Name)
		case movedOn(p.status, entry, app):
			return nil, s.fail(v1alpha1.ReasonOvertaken, "Application %q has been synced to something else, so the gates cannot judge this revision.", entry.Name)
		default:
			apps = append(apps, app)
		}
	}
	return apps, true
}

// movedOn reports whether something other than the pinned revisions has been applied since the step's sync, or is being.
func movedOn(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, app *argocd.Application) bool {
	// The record has only the syncs that have ended. One that is under way already affects the health.
	if sync, dryRun := app.LastProgress(); app.Changing() && sync.InFlight() && !dryRun && sync.Rendered() &&
		((app.Requested != nil && app.Requested.LocalManifests) || !isPinned(status, entry, sync.Content.Revisions)) {
		return true
	}
	latest := deployed.Latest(app.Deployed)
	return latest != nil && !isPinned(status, entry, latest.Revisions)
}
