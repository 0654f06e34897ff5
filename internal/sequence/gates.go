package sequence

import (
	"cmp"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/syncrun"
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
	pinned := revisionsOf(s.status, entry)
	if state := app.State; state != nil && !state.Operation.DryRun && state.Rendered() &&
		(state.Operation.LocalManifests || !slices.Equal(state.Content.Revisions, pinned)) {
		return true
	}
	// A partial sync leaves the history as it was.
	last := app.LastDeployment()
	return last != nil && !slices.Equal(last.Revisions, pinned) && (s.SyncOf(s.index).Resources == nil || !slices.Equal(last.Revisions, entry.Previous))
}

func (s stepper) healthOf(app *argocd.Application) argocd.HealthStatus {
	if child := s.child(roleSync, app.Name); child != nil {
		return syncrun.HealthOfApplied(child, app)
	}
	return cmp.Or(app.Health.Status, argocd.Unknown)
}

// soak reports whether the step's Applications have all been Healthy for long enough, without a break.
func (s stepper) soak() bool {
	length := s.spec.Soak.Or(0)
	if length == 0 || s.DryRun() || (s.step.Soak != nil && s.step.Soak.Passed) {
		return true
	}
	apps, ok := s.deployed(v1alpha1.ReasonSoaking)
	if !ok {
		return false
	}
	sick := s.recordSoak(apps)
	soak, settings := s.step.Soak, s.settings(s.index)
	switch {
	case soak.Degraded != "" && s.reached(soak.DegradedSince.Add(settings.DegradedGrace)):
		return s.fail(v1alpha1.ReasonDegraded, "Application %q stayed Degraded beyond the grace of %s during the soak.", soak.Degraded, settings.DegradedGrace)
	case sick != nil && s.reached(soak.Since.Add(settings.Timeout)):
		return s.fail(v1alpha1.ReasonSoakTimeout, "Application %q is %s, and the soak has waited %s (sync.timeout) for health.", sick.Name, s.healthOf(sick), settings.Timeout)
	case sick != nil:
		return s.wait(v1alpha1.ReasonSoaking, "Application %q is %s. The soak of %s starts when all are Healthy.", sick.Name, s.healthOf(sick), length)
	case s.reached(soak.Since.Add(length)):
		if soak.Passed, s.out.Confirm = s.Current, s.out.Confirm || !s.Current; soak.Passed {
			return true
		}
	}
	return s.wait(v1alpha1.ReasonSoaking, "All are Healthy, and must stay so until %s.", soak.Since.Add(length).Format("2006-01-02T15:04:05Z"))
}

// recordSoak updates the soak's clocks, and returns an Application that is not Healthy, if there is one.
func (s stepper) recordSoak(apps []*argocd.Application) (sick *argocd.Application) {
	var transitions []any
	var degraded []string
	for _, app := range apps {
		health := s.healthOf(app)
		transitions = append(transitions, app.UID, app.Health.LastTransitionTime)
		if health != argocd.Healthy {
			sick = cmp.Or(sick, app)
		}
		if health == argocd.Degraded {
			degraded = append(degraded, app.Name)
		}
	}
	now, token := v1alpha1.NewInstant(s.now), hash(transitions...)[:16]
	if s.step.Soak == nil {
		s.step.Soak = &v1alpha1.SoakStatus{Since: *now}
	}
	soak := s.step.Soak
	if healthy := sick == nil; healthy != soak.Healthy || (healthy && token != soak.Transitions) {
		soak.Healthy, soak.Since, soak.Transitions = healthy, *now, token
	}
	if len(degraded) == 0 {
		soak.Degraded, soak.DegradedSince = "", nil
	} else if !slices.Contains(degraded, soak.Degraded) {
		soak.Degraded, soak.DegradedSince = degraded[0], now
	}
	return sick
}
