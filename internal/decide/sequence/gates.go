package sequence

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// deployed returns the step's synced Applications, if all were read and still have what the step deployed.
func (s stepper) deployed(reason v1alpha1.Reason) ([]*argocd.Application, bool) {
	var apps []*argocd.Application
	for j := range s.step.Applications {
		entry := &s.step.Applications[j]
		if entry.Phase != v1alpha1.StepSucceeded {
			continue
		}
		switch app, read := s.Apps[entry.Name]; {
		case !read && s.ReadErr != nil:
			return nil, s.unreachable(reason)
		case !read:
			return nil, s.wait(reason, "Reading its Applications.")
		case app == nil || app.Deleting:
			return nil, s.fail(v1alpha1.ReasonApplicationDeleted, "Application %q was deleted.", entry.Name)
		case s.movedOn(entry, app):
			return nil, s.fail(v1alpha1.ReasonOvertaken, "Application %q has been synced to something else, so the gates cannot judge this revision.", entry.Name)
		default:
			apps = append(apps, app)
		}
	}
	return apps, true
}

// movedOn reports whether something other than the pinned revisions has been applied since the step's sync.
func (s stepper) movedOn(entry *v1alpha1.ApplicationResult, app *argocd.Application) bool {
	if state := app.State; state != nil && !state.Operation.DryRun && state.Rendered() &&
		(state.Operation.LocalManifests || !isPinned(s.status, entry, state.Content.Revisions)) {
		return true
	}
	// A partial sync leaves the history as it was.
	last := app.LastDeployment()
	return last != nil && !isPinned(s.status, entry, last.Revisions) && (s.SyncOf(s.index).Resources == nil || !slices.Equal(last.Revisions, entry.Previous))
}
