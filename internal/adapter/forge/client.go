package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// closingMark is invisible on the page. It finds the closing comment again, even if the caller's words have changed.
const closingMark = "<!-- syncjob: closed -->"

// Limits in characters. Titles and bodies fit the strictest forge.
const (
	maxTitle   = 255
	maxBody    = 60_000
	maxMessage = 400
	maxError   = 700
)

// api is what differs between forges. Only get reads a request, since a list leaves out whether it can be merged.
type api interface {
	// find returns 0 if there is no such request.
	find(ctx context.Context, head, base string) (number int64, _ error)
	create(ctx context.Context, proposal Proposal) (number int64, _ error)
	// get also returns why the request must not be merged now, if the forge has said so.
	get(ctx context.Context, number int64) (_ *vcs.PullRequest, obstacle string, _ error)
	label(ctx context.Context, number int64, labels []string) error
	merge(ctx context.Context, request *vcs.PullRequest, method Method) error
	hasClosingComment(ctx context.Context, number int64) (bool, error)
	comment(ctx context.Context, number int64, text string) error
	close(ctx context.Context, number int64) error
}

// Client works on the requests of one repository. It is safe for concurrent use, and its errors are safe to show.
type Client struct {
	api       api
	name      string
	transport *transport
}

// Find returns the newest request from a branch of this repository into base, in any state and even if the branch
// is gone, or nil if there is none. Gitea cannot filter by branch: if a branch has had several requests, and all
// ended some hundreds of requests ago, it may be an earlier one.
func (c *Client) Find(ctx context.Context, head, base string) (*vcs.PullRequest, error) {
	if head == "" || base == "" {
		// A forge would take an empty filter for none.
		return nil, failure(ErrRejected, "a request needs a head and a base branch")
	}
	number, err := c.api.find(ctx, head, base)
	if err != nil || number == 0 {
		return nil, c.explain(err, "finding the request from %s", head)
	}
	return c.Get(ctx, number)
}

// Open opens a request, or returns the one that is open between these branches, unchanged.
func (c *Client) Open(ctx context.Context, proposal Proposal) (*vcs.PullRequest, error) {
	proposal.Title, proposal.Body = lifecycle.Clip(vcs.OneLine(proposal.Title), maxTitle), lifecycle.Clip(proposal.Body, maxBody)
	if proposal.Head == "" || proposal.Base == "" || proposal.Title == "" {
		return nil, failure(ErrRejected, "a request needs a head branch, a base branch and a title")
	}
	number, err := c.api.create(ctx, proposal)
	if message, ok := answered(err, http.StatusConflict, http.StatusUnprocessableEntity); ok && strings.Contains(message, "already exists") {
		if request, err := c.Find(ctx, proposal.Head, proposal.Base); err != nil || (request != nil && request.State == vcs.Open) {
			return request, err
		}
		err = fmt.Errorf("the forge does not list the open request that it reports: %s", message)
	}
	if err != nil || number == 0 {
		return nil, c.explain(cmp.Or(err, errNoRequest), "opening a request from %s", proposal.Head)
	}
	request, err := c.Get(ctx, number)
	if errors.Is(err, ErrNotFound) { // A replica may lag, and the request is there all the same.
		return nil, errors.New(err.Error())
	}
	return request, err
}

// Get returns a request.
func (c *Client) Get(ctx context.Context, number int64) (*vcs.PullRequest, error) {
	request, _, err := c.api.get(ctx, number)
	return request, c.explain(err, "reading request %d", number)
}

// Label adds labels, and creates those that do not exist.
func (c *Client) Label(ctx context.Context, number int64, labels []string) error {
	var names []string
	for _, label := range labels {
		if name := vcs.OneLine(label); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return c.explain(c.api.label(ctx, number, names), "labelling request %d", number)
}

// Merge merges now if the request's head is that commit, and returns nil if it has been merged at that commit. It
// never bypasses branch protection. It returns ErrNotReady for all that may pass: required checks and reviews, a
// conflict, or another head.
func (c *Client) Merge(ctx context.Context, number int64, head string, method Method) error {
	if head == "" {
		return failure(ErrRejected, "a merge needs the commit to merge")
	}
	if !slices.Contains([]Method{"", Merge, Squash, Rebase}, method) {
		return failure(ErrRejected, "the merge method %q is not Merge, Squash or Rebase", method)
	}
	request, obstacle, err := c.api.get(ctx, number)
	switch {
	case err != nil, request.State == vcs.Merged && request.Head == head:
	case request.State == vcs.Merged:
		err = failure(ErrRejected, "it was merged at %s, not %s", request.Head, head)
	case request.State == vcs.Closed:
		err = failure(ErrRejected, "it is closed")
	case request.Head != head:
		err = failure(ErrNotReady, "its head is %q, not %s", request.Head, head)
	case request.Conflict:
		err = failure(ErrNotReady, "it conflicts with %s", request.Base)
	case obstacle != "":
		err = failure(ErrNotReady, "%s", obstacle)
	default:
		err = c.api.merge(ctx, request, method)
	}
	return c.explain(err, "merging request %d", number)
}

// Close closes an open request, with one comment however often it is called. It leaves any other alone, so only
// Get tells whether a merge came first.
func (c *Client) Close(ctx context.Context, number int64, comment string) error {
	request, err := c.Get(ctx, number)
	if err != nil || request.State != vcs.Open {
		return err
	}
	// The comment comes first, so that a closed request needs nothing more. One that can never be made, as in a locked
	// conversation, must not keep the request open.
	if err := c.commentOnce(ctx, number, comment); err != nil && !errors.Is(err, ErrDenied) && !errors.Is(err, ErrRejected) {
		return c.explain(err, "closing request %d", number)
	}
	if err = c.api.close(ctx, number); err != nil {
		// Somebody may have merged it meanwhile.
		if request, _ := c.Get(ctx, number); request != nil && request.State != vcs.Open {
			return nil
		}
	}
	return c.explain(err, "closing request %d", number)
}

func (c *Client) commentOnce(ctx context.Context, number int64, comment string) error {
	if strings.TrimSpace(comment) == "" {
		return nil
	}
	if found, err := c.api.hasClosingComment(ctx, number); err != nil || found {
		return err
	}
	return c.api.comment(ctx, number, lifecycle.Clip(comment, maxBody)+"\n\n"+closingMark)
}

func (c *Client) explain(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	// After a redirect, the URL is the server's text.
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	text := fmt.Sprintf("%s: %s: %v", c.name, fmt.Sprintf(doing, args...), err)
	return &shownError{text: c.transport.show(text, maxError), cause: err}
}
