package writeback

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

const (
	maxURL = 2048
	// forgeLag is how long a forge gets to call a request merged once the branch shows it.
	forgeLag = 3 * time.Second
)

// propose gets the change onto the branch by pull request.
func (d decision) propose() Step {
	request, stop := d.Request, d.status.Stop
	if request != nil {
		// The number is stored only after the labels, so that an interruption cannot lose them.
		unlabelled := len(d.run.Spec.PullRequest.Labels) > 0 && d.Last != LabelRequest && (d.status.PullRequest == nil || d.status.PullRequest.Number == 0)
		if unlabelled && request.State == vcs.Open && stop == nil {
			return d.start(LabelRequest)
		}
		d.status.PullRequest = &v1alpha1.PullRequestStatus{
			Branch: OwnBranch(d.run), Number: request.Number, URL: lifecycle.Clip(request.URL, maxURL), State: string(request.State),
		}
	}
	switch open := request != nil && request.State == vcs.Open; {
	case open && stop == nil:
		return d.follow()
	case open:
		return d.close()
	case request != nil && request.State == vcs.Merged:
		return d.merged()
	case stop != nil:
		return d.finish(d.stopped())
	case request != nil:
		return d.finish(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonPullRequestClosed, "Somebody closed %s without merging it.", request.URL))
	default:
		return d.open()
	}
}

// open pushes the run's own branch, and opens the request.
func (d decision) open() Step {
	switch {
	case d.Plan == nil:
		return d.start(Plan)
	case len(d.Plan.Files) == 0:
		return d.end(d.unchanged())
	case d.Head != "" && !Sent(d.run, d.Head):
		return d.end(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonPushRejected,
			"Nothing was committed: the branch %s has commits that are not this run's.", OwnBranch(d.run)))
	case d.Last == Push:
		return d.start(OpenRequest)
	case d.Commit != "":
		d.status.PullRequest = &v1alpha1.PullRequestStatus{Branch: OwnBranch(d.run)}
	}
	return d.send()
}

// follow keeps an open request fit to merge, and merges it if that is the run's job.
func (d decision) follow() Step {
	autoMerge, hint := d.run.Spec.PullRequest.AutoMerge, ""
	pause := min(max(d.now.Sub(d.status.StartedAt.Time)/4, time.Second), 30*time.Second)
	switch {
	case d.Plan == nil && (autoMerge || d.CheckedAt != d.Tip): // A merge takes the rights as they are now.
		return d.start(Plan)
	case d.Plan != nil && len(d.Plan.Files) == 0:
		return d.end(d.unchanged())
	case d.outdated():
		return d.send()
	case !Sent(d.run, d.Head) || d.Request.Base != d.status.Branch:
		hint = " Somebody has changed it, so it is left to people."
	case !autoMerge:
	case d.Last != MergeRequest:
		return d.start(MergeRequest)
	case d.NotReady != "":
		hint = " The forge says: " + d.NotReady
	default:
		pause = 100 * time.Millisecond
	}
	d.enter(lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonWaitingForMerge, "Waiting for %s to be merged.%s", d.Request.URL, hint))
	return Step{WakeAt: d.now.Add(pause), CheckedAt: d.Tip}
}

// outdated reports whether the request's commit must be made anew. A push may cost the request its approvals, so that
// is only if its files have changed on the branch.
func (d decision) outdated() bool {
	plan := d.Plan
	return plan != nil && plan.Behind && Sent(d.run, d.Head) &&
		(d.Request.Conflict || slices.ContainsFunc(plan.Moved, func(name string) bool { return slices.Contains(plan.Touched, name) }))
}

func (d decision) close() Step {
	stop := d.status.Stop
	// What the run saw on the branch may be its own merge.
	if at := stop.RequestedAt.Add(forgeLag); d.now.Before(at) && (stop.Reason == v1alpha1.ReasonNoChange || stop.Reason == v1alpha1.ReasonBranchMoved) {
		return Step{WakeAt: at}
	}
	return d.start(CloseRequest)
}

// merged ends the run. Reviewers can change a request, so it is judged by the commit that the branch got.
func (d decision) merged() Step {
	request, status := d.Request, d.status
	status.Revision, status.MovedTo = "", "" // What the run saw on the branch may have been this merge.
	switch {
	case request.Base != status.Branch:
		return d.enter(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonChangeAltered, "%s was merged into %s, and not into %s.", request.URL, request.Base, status.Branch))
	case !d.Verified:
		return d.start(VerifyMerge)
	}
	if d.setCommit(request.MergeCommit); d.Altered != nil {
		if d.Altered.Reason == v1alpha1.ReasonBranchMoved {
			status.MovedTo = status.Commit
		}
		return d.finish(lifecycle.Newf(v1alpha1.PhaseFailed, d.Altered.Reason, "%s was merged as %s, but %s.", request.URL, status.ShortCommit, d.Altered.Message))
	}
	step := d.finish(lifecycle.Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonMerged, "%s was merged as %s%s.", request.URL, status.ShortCommit, d.tooLate()))
	if status.Phase.Finished() {
		status.Revision = status.Commit
	}
	return step
}

// finish ends the run once it has deleted its branch. It leaves a branch that has somebody else's work.
func (d decision) finish(state lifecycle.State) Step {
	if Sent(d.run, d.Head) && d.Last != DeleteBranch {
		return d.start(DeleteBranch)
	}
	return d.enter(state)
}
