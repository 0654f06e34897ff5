package sequence

import (
	"cmp"
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/health"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// catchUp is how long Argo CD gets to see a sync that did not wait for health.
const catchUp = 10 * time.Second

// patient is an Application in a soak.
type patient struct {
	*argocd.Application
	verdict health.Verdict
}

// judgeHealth goes on from the notes of the last pass, or else from those with which the Application's run ended.
func (s stepper) judgeHealth(app *argocd.Application) health.Verdict {
	_, entry := s.find(app.Name)
	sync := health.Sync{Content: argocd.Content{Revisions: revisionsOf(s.status, entry), SourceDigest: app.SourceDigest()}}
	sight := health.Settled
	if child := s.syncOf(entry); child != nil {
		sync = syncrun.SyncOf(child)
		if end := child.Status.FinishedAt; child.Status.Health == nil && end != nil && s.now.Before(end.Add(catchUp)) {
			sight = health.Fresh
		}
	}
	if notes, kept := s.ResourceNotes[app.Name]; kept {
		sync.Notes = notes
	} else if s.step.Soak != nil && !sync.Watched(app) {
		sync.Distrust() // The controller was restarted during the soak.
	}
	verdict := sync.Judge(app, sight)
	if s.out.ResourceNotes == nil {
		s.out.ResourceNotes = map[string]v1alpha1.ResourceNotes{}
	}
	s.out.ResourceNotes[app.Name] = sync.Notes
	return verdict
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
	sick, failing := s.recordSoak(apps)
	soak, settings := s.step.Soak, s.settings(s.index)
	switch {
	case failing != nil && s.reached(soak.DegradedSince.Add(settings.DegradedGrace)):
		s.recordUnhealthy(failing.Name, failing.verdict.Unhealthy)
		return s.fail(failing.verdict.Fault(), "Application %q stayed %s beyond the grace of %s during the soak.%s",
			failing.Name, failing.verdict.Status, settings.DegradedGrace, failing.verdict.Cause())
	case sick != nil && s.reached(soak.Since.Add(settings.Timeout)):
		reason := v1alpha1.ReasonSoakTimeout
		if sick.verdict.AlreadyUnhealthy {
			reason = v1alpha1.ReasonAlreadyUnhealthy
		}
		s.recordUnhealthy(sick.Name, sick.verdict.Unhealthy)
		return s.fail(reason, "Application %q is %s, and the soak has waited %s (sync.timeout) for health.%s",
			sick.Name, sick.verdict.Status, settings.Timeout, sick.verdict.Cause())
	case sick != nil:
		return s.wait(v1alpha1.ReasonSoaking, "Application %q is %s.%s The soak of %s starts when all are Healthy.",
			sick.Name, sick.verdict.Status, sick.verdict.Cause(), length)
	case s.reached(soak.Since.Add(length)):
		if soak.Passed, s.out.Confirm = s.Current, s.out.Confirm || !s.Current; soak.Passed {
			return true
		}
	}
	return s.wait(v1alpha1.ReasonSoaking, "All are Healthy, and must stay so until %s.", soak.Since.Add(length).Format("2006-01-02T15:04:05Z"))
}

// recordSoak updates the soak's clocks. It returns an Application that is not Healthy, and the one whose grace is running.
func (s stepper) recordSoak(apps []*argocd.Application) (sick, failing *patient) {
	var transitions []any
	var faulty []*patient
	for _, app := range apps {
		p := &patient{app, s.judgeHealth(app)}
		transitions = append(transitions, app.UID, app.Health.LastTransitionTime)
		// What may be the release's fault comes before what is not.
		if p.verdict.Status != argocd.Healthy && (sick == nil || (sick.verdict.AlreadyUnhealthy && !p.verdict.AlreadyUnhealthy)) {
			sick = p
		}
		if p.verdict.Fault() != "" {
			faulty = append(faulty, p)
		}
	}
	if against := slices.DeleteFunc(slices.Clone(faulty), func(p *patient) bool { return p.verdict.Fault() != v1alpha1.ReasonDegraded }); len(against) > 0 {
		faulty = against
	}
	now, token := v1alpha1.NewInstant(s.now), hash(transitions...)[:16]
	s.step.Soak = cmp.Or(s.step.Soak, &v1alpha1.SoakStatus{Since: *now})
	soak := s.step.Soak
	if healthy := sick == nil; healthy != soak.Healthy || (healthy && token != soak.Transitions) {
		soak.Healthy, soak.Since, soak.Transitions = healthy, *now, token
	}
	if len(faulty) == 0 {
		soak.Degraded, soak.DegradedSince = "", nil
		return sick, nil
	}
	if i := slices.IndexFunc(faulty, func(p *patient) bool { return p.Name == soak.Degraded }); i >= 0 {
		return sick, faulty[i]
	}
	soak.Degraded, soak.DegradedSince = faulty[0].Name, now
	return sick, faulty[0]
}

// recordUnhealthy keeps the resources on which an Application has failed, as far as the status has room.
func (a *advance) recordUnhealthy(app string, unhealthy []v1alpha1.UnhealthyResource) {
	if len(unhealthy) == 0 {
		return
	}
	room := v1alpha1.MaxSequenceUnhealthyResources
	for _, entry := range entries(a.status) {
		room -= len(entry.UnhealthyResources)
	}
	// Half of it is left for the Applications that fail next.
	_, entry := a.find(app)
	entry.UnhealthyResources = syncrun.ClipUnhealthy(unhealthy, (room+1)/2)
}

// unhealthyBytes is the most that recordUnhealthy adds to a status: for each resource four names, its health and a message.
const unhealthyBytes = v1alpha1.MaxSequenceUnhealthyResources * (4*253 + 200 + v1alpha1.MaxResourceMessageLength)
