package view

import (
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/changes"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// StepWriteBack is one of a step's write-backs.
type StepWriteBack struct {
	v1alpha1.WriteBackResult
	// Role is v1alpha1.RoleWriteBack or v1alpha1.RoleRevert.
	Role string
}

// WriteBacksOf returns those that a step has begun: its own, and then the revert.
func WriteBacksOf(step v1alpha1.StepStatus) (all []StepWriteBack) {
	if step.WriteBack != nil {
		all = append(all, StepWriteBack{*step.WriteBack, v1alpha1.RoleWriteBack})
	}
	if step.Revert != nil {
		all = append(all, StepWriteBack{*step.Revert, v1alpha1.RoleRevert})
	}
	return all
}

// detail names the commit and the request, as far as they exist.
func (w StepWriteBack) detail() string {
	return join("; ", when(w.Commit != "", "commit "+argocd.Abbreviate(string(w.Commit))), w.PullRequest)
}

// PullRequests returns the URLs of the requests that a run, or one of its steps, is waiting for.
func PullRequests(run runclient.Run) (urls []string) {
	if run.WriteBack != nil {
		urls = append(urls, run.Summary().PullRequest)
	} else if run.Sequence != nil {
		for _, step := range run.Sequence.Status.Steps {
			for _, written := range WriteBacksOf(step) {
				if !written.Phase.Finished() {
					urls = append(urls, written.PullRequest)
				}
			}
		}
	}
	return slices.DeleteFunc(urls, func(url string) bool { return url == "" })
}

// writeBackCells returns a step's write-back and its revert as rows of the tree. template may be nil.
func writeBackCells(step v1alpha1.StepStatus, template *v1alpha1.WriteBackTemplate) (before, after []screen.Line) {
	if template != nil && step.WriteBack == nil && !step.Phase.Finished() {
		before = append(before, screen.Line{plain(v1alpha1.RoleWriteBack), phase(v1alpha1.StepPending), {}, plain(sentence(changes.OfStep(template, &step)))})
	}
	for _, written := range WriteBacksOf(step) {
		row := screen.Line{plain(written.Role), phase(written.Phase), plain(written.Reason), plain(written.detail())}
		if written.Role == v1alpha1.RoleRevert {
			after = append(after, row)
		} else {
			before = append(before, row)
		}
	}
	return before, after
}

// intention says what a step will commit, and how.
func intention(template *v1alpha1.WriteBackTemplate) []screen.Line {
	lines := resolvedIntention(template, &v1alpha1.StepStatus{})
	if template != nil && template.AllowBranchMoved {
		lines = append(lines, screen.Line{screen.Yellow.Of("with allowBranchMoved: whatever others commit in the meantime is synced too")})
	}
	return lines
}

// resolvedIntention has the values that the step has looked up, and leaves the warnings to the step's account.
func resolvedIntention(template *v1alpha1.WriteBackTemplate, step *v1alpha1.StepStatus) []screen.Line {
	if template == nil {
		return nil
	}
	return append(rowEach(changes.OfStep(template, step)), screen.Row("by "+changes.Delivery(template.Delivery)))
}

// landing says where a write-back's change has gone.
func landing(run *v1alpha1.ApplicationWriteBack) []screen.Line {
	s := runclient.Run{WriteBack: run}.Summary()
	return fields("Commit", s.Commit, "Pull request", s.PullRequest, "Repository", s.Repository, "Branch", s.Branch, "Files", when(s.Commit != "", Some(run.Status.Files)))
}

func rowEach(texts []string) (rows []screen.Line) {
	for _, text := range texts {
		rows = append(rows, screen.Row(text))
	}
	return rows
}

func commits(all []v1alpha1.CommitSHA) string {
	texts := make([]string, len(all))
	for i, commit := range all {
		texts[i] = string(commit)
	}
	return strings.Join(texts, ", ")
}
