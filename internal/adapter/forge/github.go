package forge

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// GitHub answers 405 to every merge that it refuses, so only its words tell what will never pass.
var (
	gitHubWrongMethod = regexp.MustCompile(`(?i)(are|is) not allowed|must not contain merge commits|can't be rebased`)
	gitHubMergeQueue  = regexp.MustCompile(`(?i)merge queue`)
	gitHubNoRight     = regexp.MustCompile(`(?i)not authorized`)
)

// gitHubAPI relies on the library's default API version, 2022-11-28. Version 2026-03-10 has no merge_commit_sha.
type gitHubAPI struct {
	location
	sdk *github.Client
}

func newGitHub(at location, client *http.Client) (api, error) {
	root := at.api.String() + "/"
	sdk, err := github.NewClient(github.WithHTTPClient(client), github.WithURLs(&root, &root), github.WithDisableRateLimitCheck())
	return &gitHubAPI{location: at, sdk: sdk}, err
}

func fromGitHub(pull *github.PullRequest) *vcs.PullRequest {
	request := &vcs.PullRequest{
		Number: int64(pull.GetNumber()), URL: pull.GetHTMLURL(), State: vcs.Open,
		Head: pull.GetHead().GetSHA(), Base: pull.GetBase().GetRef(),
	}
	switch {
	case pull.GetMerged():
		// Until now, this was a trial merge on no branch.
		request.State, request.MergeCommit = vcs.Merged, pull.GetMergeCommitSHA()
	case pull.GetState() == "closed":
		request.State = vcs.Closed
	default:
		request.Conflict = pull.GetMergeableState() == "dirty"
	}
	return request
}

func (g *gitHubAPI) find(ctx context.Context, head, base string) (*vcs.PullRequest, error) {
	pull, err := search(func(page int) ([]*github.PullRequest, bool, error) {
		pulls, response, err := g.sdk.PullRequests.List(ctx, g.owner, g.name, &github.PullRequestListOptions{
			State: "all", Head: g.owner + ":" + head, Base: base, Sort: "created", Direction: "desc",
			ListOptions: github.ListOptions{Page: page, PerPage: pageSize},
		})
		return pulls, err == nil && response.NextPage != 0, err
	}, func(pull *github.PullRequest) bool {
		// An organization can own a fork of its own repository.
		return pull.GetHead().GetRef() == head && pull.GetHead().GetRepo().GetID() == pull.GetBase().GetRepo().GetID()
	})
	if pull == nil {
		return nil, err
	}
	// A list leaves out whether it is merged or conflicts.
	return g.get(ctx, int64(pull.GetNumber()))
}

func (g *gitHubAPI) create(ctx context.Context, p Proposal) (*vcs.PullRequest, error) {
	pull, _, err := g.sdk.PullRequests.Create(ctx, g.owner, g.name, github.CreatePullRequest{Head: p.Head, Base: p.Base, Title: &p.Title, Body: &p.Body})
	if err != nil {
		return nil, err
	}
	return fromGitHub(pull), nil
}

func (g *gitHubAPI) get(ctx context.Context, number int64) (*vcs.PullRequest, error) {
	pull, _, err := g.sdk.PullRequests.Get(ctx, g.owner, g.name, int(number))
	if err != nil {
		return nil, err
	}
	return fromGitHub(pull), nil
}

func (g *gitHubAPI) label(ctx context.Context, number int64, labels []string) error {
	_, _, err := g.sdk.Issues.AddLabelsToIssue(ctx, g.owner, g.name, int(number), labels)
	return err
}

func (g *gitHubAPI) merge(ctx context.Context, number int64, head string, method Method) error {
	pull, _, err := g.sdk.PullRequests.Get(ctx, g.owner, g.name, int(number))
	if err != nil {
		return err
	}
	if ok, err := mergeable(fromGitHub(pull), head); !ok {
		return err
	}
	// GitHub would merge a blocked request for an administrator, unasked. Unstable is about checks that are not required.
	if state := pull.GetMergeableState(); !slices.Contains([]string{"clean", "has_hooks", "unstable"}, state) {
		return failure(ErrNotReady, "its mergeable state is %s", cmp.Or(state, "unknown"))
	}
	// A repository has no default method, and its settings show neither to every token nor what a branch's rules allow.
	methods := []Method{method}
	if method == "" {
		methods = []Method{Merge, Squash, Rebase}
	}
	for _, method := range methods {
		if err = g.mergeBy(ctx, number, head, method); !errors.Is(err, ErrRejected) {
			break
		}
	}
	return err
}

func (g *gitHubAPI) mergeBy(ctx context.Context, number int64, head string, method Method) error {
	options := &github.PullRequestOptions{SHA: head, MergeMethod: strings.ToLower(string(method))}
	result, _, err := g.sdk.PullRequests.Merge(ctx, g.owner, g.name, int(number), "", options)
	message, refused := answered(err, http.StatusMethodNotAllowed, http.StatusConflict)
	switch {
	case err == nil && !result.GetMerged():
		return failure(ErrNotReady, "%s", result.GetMessage())
	case !refused:
		return err
	case gitHubNoRight.MatchString(message):
		return failure(ErrDenied, "%s", message)
	case gitHubWrongMethod.MatchString(message), gitHubMergeQueue.MatchString(message):
		return failure(ErrRejected, "%s", message)
	}
	return failure(ErrNotReady, "%s", message)
}

func (g *gitHubAPI) hasComment(ctx context.Context, number int64, containing string) (bool, error) {
	found, err := search(func(page int) ([]*github.IssueComment, bool, error) {
		options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{Page: page, PerPage: pageSize}}
		comments, response, err := g.sdk.Issues.ListComments(ctx, g.owner, g.name, int(number), options)
		return comments, err == nil && response.NextPage != 0, err
	}, func(comment *github.IssueComment) bool { return strings.Contains(comment.GetBody(), containing) })
	return found != nil, err
}

func (g *gitHubAPI) comment(ctx context.Context, number int64, text string) error {
	_, _, err := g.sdk.Issues.CreateComment(ctx, g.owner, g.name, int(number), github.IssueCommentRequest{Body: text})
	return err
}

func (g *gitHubAPI) close(ctx context.Context, number int64) error {
	_, _, err := g.sdk.PullRequests.Edit(ctx, g.owner, g.name, int(number), &github.PullRequest{State: new("closed")})
	return err
}
