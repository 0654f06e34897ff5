package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"code.gitea.io/sdk/gitea"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// giteaRecentPages bounds the search through all requests, which Gitea cannot filter by branch.
const giteaRecentPages = 10

// Gitea answers 405 or 409 to every merge that it refuses, so only its words tell what will never pass.
var (
	giteaNever   = regexp.MustCompile(`(?i)merge style|wont sign|PushRejected`)
	giteaNoRight = regexp.MustCompile(`(?i)not allowed to merge PR`)
)

// giteaSubresource matches the branches whose look-up, pulls/BASE/HEAD, Gitea would read as pulls/NUMBER/PART.
var giteaSubresource = regexp.MustCompile(`^(commits|files|merge|update|requested_reviewers|reviews(/.*)?)$`)

type giteaAPI struct {
	location
	http *http.Client
}

// sdk makes a client for one call, because the library keeps the context in the client.
func (g *giteaAPI) sdk(ctx context.Context) *gitea.Client {
	// Without a version to ask for, nothing here can fail.
	sdk, _ := gitea.NewClient(strings.TrimSuffix(g.api.String(), apiPaths[Gitea]),
		gitea.SetGiteaVersion(""), gitea.SetHTTPClient(g.http), gitea.SetContext(ctx))
	return sdk
}

func (g *giteaAPI) read(ctx context.Context, pull *gitea.PullRequest) (*vcs.PullRequest, error) {
	if pull.Head == nil || pull.Base == nil {
		return nil, errors.New("the answer is not a pull request")
	}
	request := &vcs.PullRequest{Number: pull.Index, URL: pull.HTMLURL, State: vcs.Open, Head: pull.Head.Sha, Base: pull.Base.Name}
	if pull.State != gitea.StateClosed {
		return request, nil
	}
	request.State = vcs.Closed
	if pull.HasMerged && pull.MergedCommitID != nil {
		request.State, request.MergeCommit = vcs.Merged, *pull.MergedCommitID
	}
	// Gitea reports the branch's present tip, even if it was pushed after the request had ended.
	ref := fmt.Sprintf("refs/pull/%d/head", pull.Index)
	refs, _, err := g.sdk(ctx).GetRepoRefs(g.owner, g.name, ref)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	for _, found := range refs {
		if found != nil && found.Ref == ref && found.Object != nil {
			request.Head = found.Object.SHA
		}
	}
	return request, nil
}

func (g *giteaAPI) find(ctx context.Context, head, base string) (*vcs.PullRequest, error) {
	sdk := g.sdk(ctx)
	if giteaSubresource.MatchString(head) {
		pull, err := g.newest(sdk, &gitea.PullRequest{}, head, base)
		if err != nil || pull.Index == 0 {
			return nil, err
		}
		return g.read(ctx, pull)
	}
	pull, _, err := sdk.GetPullRequestByBaseHead(g.owner, g.name, base, head)
	if errors.Is(err, ErrNotFound) {
		// A missing repository gets the same answer.
		_, _, err = sdk.GetRepo(g.owner, g.name)
		return nil, err
	}
	if err == nil && pull.State != gitea.StateOpen {
		pull, err = g.newest(sdk, pull, head, base)
	}
	if err != nil {
		return nil, err
	}
	return g.read(ctx, pull)
}

// newest looks for a later request between the same branches, since Gitea's look-up names any one, usually the first.
// Beyond the recent requests, it looks only at open ones.
func (g *giteaAPI) newest(sdk *gitea.Client, known *gitea.PullRequest, head, base string) (*gitea.PullRequest, error) {
	ends := func(pull *gitea.PullRequest) bool {
		// Name, unlike Ref, outlives the branch.
		return pull.Index <= known.Index ||
			pull.Head != nil && pull.Base != nil && pull.Head.Name == head && pull.Base.Name == base && pull.Head.RepoID == pull.Base.RepoID
	}
	for _, state := range []gitea.StateType{gitea.StateAll, gitea.StateOpen} {
		pull, err := search(func(page int) ([]*gitea.PullRequest, bool, error) {
			options := gitea.ListPullRequestsOptions{State: state, ListOptions: gitea.ListOptions{Page: page, PageSize: pageSize}}
			pulls, response, err := sdk.ListRepoPullRequests(g.owner, g.name, options)
			return pulls, err == nil && response.NextPage != 0 && (state == gitea.StateOpen || page < giteaRecentPages), err
		}, ends)
		switch {
		case err != nil:
			return nil, err
		case pull != nil && pull.Index > known.Index:
			return pull, nil
		case pull != nil:
			return known, nil
		}
	}
	return known, nil
}

func (g *giteaAPI) create(ctx context.Context, p Proposal) (*vcs.PullRequest, error) {
	pull, _, err := g.sdk(ctx).CreatePullRequest(g.owner, g.name, gitea.CreatePullRequestOption{Head: p.Head, Base: p.Base, Title: p.Title, Body: p.Body})
	if err != nil {
		return nil, err
	}
	return g.read(ctx, pull)
}

func (g *giteaAPI) get(ctx context.Context, number int64) (*vcs.PullRequest, error) {
	pull, _, err := g.sdk(ctx).GetPullRequest(g.owner, g.name, number)
	if err != nil {
		return nil, err
	}
	return g.read(ctx, pull)
}

func (g *giteaAPI) merge(ctx context.Context, number int64, head string, method Method) error {
	request, err := g.get(ctx, number)
	if err != nil {
		return err
	}
	if ok, err := mergeable(request, head); !ok {
		return err
	}
	sdk := g.sdk(ctx)
	repo, _, err := sdk.GetRepo(g.owner, g.name)
	if err != nil {
		return err
	}
	style, err := giteaStyle(repo, method)
	if err != nil {
		return err
	}
	// Without ForceMerge, branch protection holds for an administrator too.
	merged, _, err := sdk.MergePullRequest(g.owner, g.name, number, gitea.MergePullRequestOption{Style: style, HeadCommitId: head})
	message, refused := answered(err, http.StatusMethodNotAllowed, http.StatusConflict)
	switch {
	case err == nil && !merged:
		return failure(ErrNotReady, "Gitea did not confirm the merge")
	case !refused:
		return err
	case giteaNoRight.MatchString(message):
		return failure(ErrDenied, "%s", message)
	case giteaNever.MatchString(message):
		return failure(ErrRejected, "%s", message)
	case strings.Contains(message, "try again later"):
		return failure(ErrNotReady, "it conflicts with %s, or Gitea is still checking (%s)", request.Base, message)
	}
	return failure(ErrNotReady, "%s", message)
}

func giteaStyle(repo *gitea.Repository, method Method) (gitea.MergeStyle, error) {
	allowed := map[gitea.MergeStyle]bool{
		gitea.MergeStyleMerge: repo.AllowMerge, gitea.MergeStyleSquash: repo.AllowSquash, gitea.MergeStyleRebase: repo.AllowRebase,
		gitea.MergeStyleRebaseMerge: repo.AllowRebaseMerge, gitea.MergeStyleFastForwardOnly: repo.AllowFastForwardOnlyMerge,
	}
	rebases := []gitea.MergeStyle{gitea.MergeStyleRebase, gitea.MergeStyleRebaseMerge, gitea.MergeStyleFastForwardOnly}
	styles := map[Method][]gitea.MergeStyle{
		"":     slices.Concat([]gitea.MergeStyle{repo.DefaultMergeStyle, gitea.MergeStyleMerge, gitea.MergeStyleSquash}, rebases),
		Merge:  {gitea.MergeStyleMerge},
		Squash: {gitea.MergeStyleSquash},
		Rebase: rebases,
	}
	for _, style := range styles[method] {
		if allowed[style] {
			return style, nil
		}
	}
	return "", failure(ErrRejected, "the repository does not allow the merge method %q", method)
}

func (g *giteaAPI) hasComment(ctx context.Context, number int64, containing string) (bool, error) {
	found, err := search(func(page int) ([]*gitea.Comment, bool, error) {
		options := gitea.ListIssueCommentOptions{ListOptions: gitea.ListOptions{Page: page, PageSize: pageSize}}
		comments, response, err := g.sdk(ctx).ListIssueComments(g.owner, g.name, number, options)
		return comments, err == nil && response.NextPage != 0, err
	}, func(comment *gitea.Comment) bool { return strings.Contains(comment.Body, containing) })
	return found != nil, err
}

func (g *giteaAPI) comment(ctx context.Context, number int64, text string) error {
	_, _, err := g.sdk(ctx).CreateIssueComment(g.owner, g.name, number, gitea.CreateIssueCommentOption{Body: text})
	return err
}

func (g *giteaAPI) close(ctx context.Context, number int64) error {
	_, _, err := g.sdk(ctx).EditPullRequest(g.owner, g.name, number, gitea.EditPullRequestOption{State: new(gitea.StateClosed)})
	return err
}
