package writeback

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/forge"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

const (
	maxURL = 2048
	// forgeLag is how long a forge gets to call a request merged once the branch shows it.
	forgeLag = 3 * time.Second
)

// proposal is an attempt by pull request.
type proposal struct {
	*attempt
	forge   forge.Client
	options *v1alpha1.PullRequestOptions
	// branch is the run's own, and head its commit, which is empty if it does not exist.
	branch, head string
}

func (a *attempt) propose(ctx context.Context) error {
	p := &proposal{attempt: a, options: a.run.Spec.PullRequest, branch: writeback.OwnBranch(a.run)}
	p.head = a.refs.Branches[p.branch]
	request, err := p.find(ctx)
	if err != nil {
		return err
	}
	a.informed = true
	stop := a.run.Status.Stop
	if stop != nil && request != nil && request.State == vcs.Open {
		if wait := time.Until(stop.RequestedAt.Add(forgeLag)); wait > 0 && (stop.Reason == v1alpha1.ReasonNoChange || stop.Reason == v1alpha1.ReasonBranchMoved) {
			a.wakeIn(wait) // What it saw on the branch may be its own merge.
			return nil
		}
		if request, err = p.close(ctx, request.Number); err != nil {
			return err
		}
	}
	switch {
	case request != nil && request.State == vcs.Merged:
		return p.merged(ctx, request)
	case request != nil && request.State == vcs.Open:
		return p.follow(ctx, request)
	case stop != nil:
		p.deleteBranch(ctx)
		a.stopped()
	case request != nil:
		p.deleteBranch(ctx)
		a.enter(lifecycle.Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonPullRequestClosed, "Somebody closed %s without merging it.", request.URL))
	default:
		return p.begin(ctx)
	}
	return nil
}

// find returns the run's request, or nil. Asking before the first push tries the token.
func (p *proposal) find(ctx context.Context) (request *vcs.PullRequest, err error) {
	status := &p.run.Status
	detected, _ := forge.Detect(status.Repository)
	provider := cmp.Or(forge.Provider(p.options.Provider), detected)
	switch {
	case provider == "":
		return nil, writeback.Failf(v1alpha1.ReasonInvalidSpec, "the host does not tell which forge it is; set pullRequest.provider to GitHub, GitLab or Gitea")
	case p.access.Token == "":
		return nil, writeback.Failf(v1alpha1.ReasonCredentialsRejected, "a pull request needs a token or a password; the run used %s", p.access.Origin)
	}
	if p.forge, err = forge.New(forge.Config{
		Provider: provider, RepoURL: status.Repository, APIURL: p.access.APIURL, Username: p.access.Git.Username, Token: p.access.Token, CA: p.access.Git.CA,
	}); err != nil {
		return nil, err
	}
	if known := status.PullRequest; known != nil && known.Number > 0 {
		request, err = p.forge.Get(ctx, known.Number)
	} else {
		request, err = p.forge.Find(ctx, p.branch, status.Branch)
	}
	if err == nil && request != nil && request.State != vcs.Open {
		p.note(request)
	}
	return request, err
}

func (p *proposal) note(request *vcs.PullRequest) {
	p.run.Status.PullRequest = &v1alpha1.PullRequestStatus{
		Branch: p.branch, Number: request.Number, URL: lifecycle.Clip(request.URL, maxURL), State: string(request.State),
	}
}

// begin pushes the run's own branch, and opens the request.
func (p *proposal) begin(ctx context.Context) error {
	planned, err := p.plan(ctx)
	if err != nil {
		return err
	}
	if len(planned.changes) == 0 {
		p.end(p.unchanged())
		return nil
	}
	if p.head != "" && !p.ours(p.head) {
		return writeback.Failf(v1alpha1.ReasonPushRejected, "the branch %s has commits that are not this run's", p.branch)
	}
	commit, err := p.commit(ctx, planned)
	if err != nil {
		return err
	}
	diff, diffErr := p.repo.Diff(ctx, p.tip, commit)
	title, body, textErr := planned.texts.Proposal(diff)
	if err := cmp.Or(diffErr, textErr); err != nil {
		return err
	}
	p.run.Status.PullRequest = &v1alpha1.PullRequestStatus{Branch: p.branch}
	if err := cmp.Or(p.setHead(commit), ctx.Err()); err != nil {
		return err
	}
	steady, cancel := context.WithTimeout(p.steady, sendTimeout)
	defer cancel()
	request, err := p.forge.Open(steady, forge.Proposal{Head: p.branch, Base: p.run.Status.Branch, Title: title, Body: body})
	if err != nil {
		return err
	}
	p.session.checkedAt = p.tip
	return p.follow(ctx, request)
}

func (p *proposal) setHead(commit string) error {
	err := p.send(commit, func(ctx context.Context) error { return p.repo.Replace(ctx, commit, p.branch, p.head) })
	if err == nil {
		p.head = commit
	}
	return err
}

// follow keeps an open request fit to merge, and merges it if that is the run's job.
func (p *proposal) follow(ctx context.Context, request *vcs.PullRequest) error {
	status := &p.run.Status
	// The number is stored only after the labels, so that an interruption cannot lose them.
	if (status.PullRequest == nil || status.PullRequest.Number == 0) && len(p.options.Labels) > 0 {
		if err := p.forge.Label(ctx, request.Number, p.options.Labels); err != nil {
			return err
		}
	}
	p.note(request)
	if p.session.checkedAt != p.tip || p.options.AutoMerge { // A merge takes the rights as they are now.
		if err := p.catchUp(ctx, request); err != nil || status.Stop != nil {
			return err
		}
		p.session.checkedAt = p.tip
	}
	hint := ""
	switch {
	case !p.ours(p.head) || request.Base != status.Branch:
		hint = " Somebody has changed it, so it is left to people."
	case p.options.AutoMerge:
		if err := p.merge(ctx, request.Number); errors.Is(err, forge.ErrNotReady) {
			hint = " The forge says: " + err.Error()
		} else if err != nil {
			return err
		}
	}
	p.enter(lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonWaitingForMerge, "Waiting for %s to be merged.%s", request.URL, hint))
	p.wakeIn(min(max(time.Since(status.StartedAt.Time)/4, time.Second), 30*time.Second))
	return nil
}

func (p *proposal) merge(ctx context.Context, number int64) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	steady, cancel := context.WithTimeout(p.steady, sendTimeout)
	defer cancel()
	err := p.forge.Merge(steady, number, p.head, forge.Method(p.options.MergeMethod))
	if err == nil {
		p.wakeIn(decideAgainAfter)
	}
	return err
}

// catchUp checks the request against a branch that has moved. It makes the commit anew only if its files have changed
// there, since a push may cost the request its approvals.
func (p *proposal) catchUp(ctx context.Context, request *vcs.PullRequest) error {
	planned, err := p.plan(ctx)
	if err != nil {
		return err
	}
	if len(planned.changes) == 0 {
		p.end(p.unchanged())
		return nil
	}
	if !p.ours(p.head) {
		return nil
	}
	if err := p.repo.FetchCommit(ctx, p.head); err != nil {
		return err
	}
	parent, err := p.repo.Parent(ctx, p.head)
	if err != nil || parent == p.tip {
		return err
	}
	changed, err := p.repo.Changed(ctx, parent, p.tip)
	if err != nil || (!request.Conflict && !slices.ContainsFunc(changed, func(name string) bool { return slices.Contains(planned.touched, name) })) {
		return err
	}
	commit, err := p.commit(ctx, planned)
	if err != nil {
		return err
	}
	return p.setHead(commit)
}

// close returns the request as it is afterwards: a merge may have come first.
func (p *proposal) close(ctx context.Context, number int64) (*vcs.PullRequest, error) {
	if err := p.forge.Close(ctx, number, writeback.Farewell(p.run, p.run.Status.Stop.Message)); err != nil {
		return nil, err
	}
	request, err := p.forge.Get(ctx, number)
	if err != nil {
		return nil, err
	}
	if p.note(request); request.State == vcs.Open {
		return nil, errors.New("the request is still open")
	}
	return request, nil
}

// deleteBranch leaves a branch with somebody else's work.
func (p *proposal) deleteBranch(ctx context.Context) {
	if !p.ours(p.head) {
		return
	}
	if err := p.repo.Replace(ctx, "", p.branch, p.head); err != nil {
		log.FromContext(ctx).Info("Could not delete the run's branch", "branch", p.branch, "cause", err.Error())
	}
}
