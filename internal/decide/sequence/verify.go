package sequence

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/check"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	// cleanUpLimit is how long a check's object gets to be deleted before the step goes on without that.
	cleanUpLimit   = time.Minute
	firstLookLimit = 10 * time.Second
)

func (a *advance) job(step v1alpha1.Name, spec v1alpha1.Check, app, destination string, revisions []string) check.Job {
	return check.Job{
		ID:             lifecycle.UniqueName("check-"+string(spec.Name)+"-"+app, hash(a.sequence.UID, step, spec.Name, app)),
		Owner:          types.NamespacedName{Namespace: a.sequence.Namespace, Name: a.sequence.Name},
		ServiceAccount: a.ServiceAccountName,
		Check:          spec,
		Variables:      check.Variables{Sequence: a.sequence.Name, Step: string(step), App: app, DestinationNamespace: destination, Revisions: revisions},
	}
}

// verify reports whether every synced Application has passed every check.
func (s stepper) verify() bool {
	if len(s.spec.Verify) == 0 || s.DryRun() {
		return true
	}
	note := s.runChecks()
	if s.step.Phase != v1alpha1.StepRunning {
		return false
	}
	apps, ok := s.deployed(v1alpha1.ReasonVerifying)
	if !ok {
		return false
	}

	left, room := 0, min(s.maxParallel(s.index, len(s.step.Applications)), v1alpha1.MaxRunningChecks)
	for j := range s.step.Applications {
		entry := &s.step.Applications[j]
		if entry.Phase != v1alpha1.StepSucceeded || int(entry.Verified) >= len(s.spec.Verify) {
			continue
		}
		left++
		busy := slices.ContainsFunc(s.step.Checks, func(c v1alpha1.CheckStatus) bool { return c.Application == entry.Name })
		if !busy && len(s.step.Checks) < room && !s.sequence.Spec.Suspend {
			next := s.spec.Verify[entry.Verified]
			if denial := s.checkDenial(next); denial != "" {
				return s.fail(v1alpha1.ReasonPermissionDenied, "Check %q cannot be run: %s", next.Name, denial)
			}
			// It runs from the next pass on, once it is stored that it may have an object.
			s.step.Checks = append(s.step.Checks, v1alpha1.CheckStatus{
				Name: next.Name, Application: entry.Name,
				DestinationNamespace: destinationNamespace(s.Apps[entry.Name]), Since: *v1alpha1.NewInstant(s.now),
			})
		}
	}
	if left == 0 && len(s.step.Checks) == 0 {
		if s.Current {
			return true
		}
		s.out.Confirm = true
	}
	return s.wait(v1alpha1.ReasonVerifying, "%d of %d Applications have passed their checks. %s", len(apps)-left, len(apps), note)
}

// runChecks takes in the results of the step's checks, and asks for those that go on. It describes the first of them.
func (s stepper) runChecks() (note string) {
	var kept []v1alpha1.CheckStatus
	for _, running := range s.step.Checks {
		_, entry := s.find(running.Application)
		spec := s.spec.Verify[slices.IndexFunc(s.spec.Verify, func(c v1alpha1.Check) bool { return c.Name == running.Name })]
		job := s.job(s.step.Name, spec, entry.Name, running.DestinationNamespace, revisionsOf(s.status, entry))

		if running.Result == "" {
			result := s.Checks[check.Key{ID: job.ID}]
			s.judge(&running, spec, entry, result)
			if running.Result == "" && result.Message != "" {
				note = cmp.Or(note, "Check \""+string(spec.Name)+"\" of "+entry.Name+": "+result.Message)
			}
		}
		job.Created, job.CleanUp = running.Created, running.Result != ""
		if job.CleanUp && s.cleanedUp(running, job) {
			continue
		}
		kept = append(kept, running)
		s.out.Jobs = append(slices.DeleteFunc(s.out.Jobs, func(other check.Job) bool { return other.ID == job.ID }), job)
	}
	s.step.Checks = kept
	return note
}

func (s stepper) judge(running *v1alpha1.CheckStatus, spec v1alpha1.Check, entry *v1alpha1.ApplicationResult, result check.Result) {
	running.Created = running.Created || result.Created
	switch {
	case s.step.Phase != v1alpha1.StepRunning:
		running.Result = v1alpha1.PhaseCancelled
	case result.Verdict == v1alpha1.PhaseSucceeded:
		running.Result = result.Verdict
		entry.Verified++
	case result.Broken:
		running.Result = result.Verdict
		s.fail(v1alpha1.ReasonCheckError, "Check %q could not be carried out for Application %q: %s", spec.Name, entry.Name, result.Message)
	case result.Verdict == v1alpha1.PhaseFailed:
		running.Result = result.Verdict
		s.fail(v1alpha1.ReasonCheckFailed, "Check %q failed for Application %q: %s", spec.Name, entry.Name, result.Message)
	// A check that a new controller has only just taken up gets a first look before its time is held against it.
	case s.reached(running.Since.Add(check.Timeout(spec))) && (result.Message != "" || s.reached(s.FollowedSince.Add(firstLookLimit))):
		running.Result = v1alpha1.PhaseFailed
		s.fail(v1alpha1.ReasonCheckTimeout, "Check %q did not pass for Application %q within %s. Last state: %s",
			spec.Name, entry.Name, check.Timeout(spec), cmp.Or(result.Message, "no answer"))
	default:
		return
	}
	running.Since = *v1alpha1.NewInstant(s.now)
}

// cleanedUp reports whether nothing more is to be done about a check that has ended.
func (s stepper) cleanedUp(running v1alpha1.CheckStatus, job check.Job) bool {
	resource := job.Check.Resource
	if resource == nil || resource.Template == nil || (resource.KeepOnFailure && running.Result == v1alpha1.PhaseFailed) {
		return true
	}
	result := s.Checks[check.Key{ID: job.ID, CleanUp: true}]
	if result.Verdict == v1alpha1.PhaseFailed || (result.Verdict == "" && s.reached(running.Since.Add(cleanUpLimit)) && result.Message != "") {
		s.out.Warnings = append(s.out.Warnings, lifecycle.Newf("", "", "%s could not be deleted after check %q: %s", job.ID, running.Name, result.Message).Message)
		return true
	}
	return result.Verdict != ""
}
