package writeback

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// merged ends the run. Reviewers can change a request, so it is judged by the commit that the branch got.
func (p *proposal) merged(ctx context.Context, request *vcs.PullRequest) error {
	status := &p.run.Status
	status.Revision = ""
	if request.Base != status.Branch {
		p.enter(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonChangeAltered, "%s was merged into %s, and not into %s.", request.URL, request.Base, status.Branch))
		return nil
	}
	tip, err := p.repo.Fetch(ctx, status.Branch)
	if err != nil {
		return p.unsettled(err)
	}
	if held, err := p.repo.Contains(ctx, tip, request.MergeCommit); !held {
		return p.unsettled(cmp.Or(err, fmt.Errorf("the branch does not show the merge %s yet", request.MergeCommit)))
	}
	p.landed(request.MergeCommit)
	err = p.verify(ctx, request.MergeCommit)
	switch failure := p.diagnose(err); {
	case failure != nil:
		p.enter(lifecycle.Newf(v1alpha1.PhaseFailed, failure.Reason, "%s was merged as %s, but %s.", request.URL, status.ShortCommit, failure.Message))
	case err != nil:
		return err
	default:
		status.Revision = status.Commit
		p.enter(lifecycle.Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonMerged, "%s was merged as %s%s.", request.URL, status.ShortCommit, p.tooLate()))
	}
	p.deleteBranch(ctx)
	return nil
}

// unsettled keeps an error after the merge from counting as a failure that has committed nothing.
func (p *proposal) unsettled(err error) error {
	p.informed = false
	return err
}

func (p *proposal) verify(ctx context.Context, merge string) error {
	if p.adrift != nil {
		return p.adrift
	}
	left, err := p.draft(ctx, merge)
	if failure := p.diagnose(err); failure != nil {
		return writeback.Failf(v1alpha1.ReasonChangeAltered, "the change is not there as it was proposed: %s", failure.Message)
	}
	if err == nil && len(left.changes) > 0 {
		return writeback.Failf(v1alpha1.ReasonChangeAltered, "%s does not have the proposed values", left.changes[0].Path)
	}
	if err != nil || p.run.Spec.Promotion == nil {
		return err
	}

	parent, err := p.repo.Parent(ctx, merge)
	if err != nil {
		return err
	}
	if p.promotion().Pin != "" { // Only that check needs the list of all Applications.
		survey, err := p.survey(ctx, merge)
		if err != nil {
			return err
		}
		if err := p.checkPin(ctx, survey, parent); err != nil {
			return err
		}
	}
	// Later steps take this commit for the sequence's own, so it must hold nothing else, for whichever Application.
	extra, err := p.beyondPlan(ctx, parent, merge)
	if err != nil || len(extra) == 0 {
		return err
	}
	return writeback.Failf(v1alpha1.ReasonChangeAltered, "it has changes to %s that were not proposed", extra[0])
}

// beyondPlan returns the files that a merge has changed otherwise than the run would have.
func (p *proposal) beyondPlan(ctx context.Context, parent, merge string) ([]string, error) {
	planned, planErr := p.draft(ctx, parent)
	changed, diffErr := p.repo.Changed(ctx, parent, merge)
	if err := cmp.Or(planErr, diffErr); err != nil {
		return nil, err
	}
	for _, change := range planned.changes {
		content, found, err := p.repo.Read(ctx, merge, change.Path)
		if err != nil {
			return nil, err
		}
		if found != change.Delete && bytes.Equal(content, change.Content) {
			changed = slices.DeleteFunc(changed, func(name string) bool { return name == change.Path })
		}
	}
	return changed, nil
}
