package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// closingMark is invisible on the page. It finds the closing comment again, even if the caller's words have changed.
const closingMark = "<!-- syncjob: closed -->"

// api is what differs between forges.
type api interface {
	find(ctx context.Context, head, base string) (*vcs.PullRequest, error)
	create(ctx context.Context, proposal Proposal) (*vcs.PullRequest, error)
	get(ctx context.Context, number int64) (*vcs.PullRequest, error)
	label(ctx context.Context, number int64, labels []string) error
	// merge calls mergeable on what it reads, and goes on only if that returns true.
	merge(ctx context.Context, number int64, head string, method Method) error
	hasComment(ctx context.Context, number int64, containing string) (bool, error)
	comment(ctx context.Context, number int64, text string) error
	close(ctx context.Context, number int64) error
}

// client makes an api's calls repeatable, and its errors safe to show.
type client struct {
	api    api
	name   string
	redact func(string) string
}

func (c *client) Find(ctx context.Context, head, base string) (*vcs.PullRequest, error) {
	if head == "" || base == "" {
		// A forge would take an empty filter for none.
		return nil, failure(ErrRejected, "a request needs a head and a base branch")
	}
	request, err := c.api.find(ctx, head, base)
	return request, c.explain(err, "finding the request from %s", head)
}

func (c *client) Open(ctx context.Context, proposal Proposal) (*vcs.PullRequest, error) {
	proposal.Title, proposal.Body = clip(oneLine(proposal.Title), maxTitle), clip(proposal.Body, maxBody)
	if proposal.Head == "" || proposal.Base == "" || proposal.Title == "" {
		return nil, failure(ErrRejected, "a request needs a head branch, a base branch and a title")
	}
	request, err := c.api.create(ctx, proposal)
	if message, ok := answered(err, http.StatusConflict, http.StatusUnprocessableEntity); ok && strings.Contains(message, "already exists") {
		request, err = c.api.find(ctx, proposal.Head, proposal.Base)
		if err == nil && (request == nil || request.State != vcs.Open) {
			request, err = nil, fmt.Errorf("the forge does not list the open request that it reports: %s", message)
		}
	}
	return request, c.explain(err, "opening a request from %s", proposal.Head)
}

func (c *client) Get(ctx context.Context, number int64) (*vcs.PullRequest, error) {
	request, err := c.api.get(ctx, number)
	return request, c.explain(err, "reading request %d", number)
}

func (c *client) Label(ctx context.Context, number int64, labels []string) error {
	var names []string
	for _, label := range labels {
		if name := oneLine(label); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return c.explain(c.api.label(ctx, number, names), "labelling request %d", number)
}

func (c *client) Merge(ctx context.Context, number int64, head string, method Method) error {
	if head == "" {
		return failure(ErrRejected, "a merge needs the commit to merge")
	}
	if !slices.Contains([]Method{"", Merge, Squash, Rebase}, method) {
		return failure(ErrRejected, "the merge method %q is not Merge, Squash or Rebase", method)
	}
	return c.explain(c.api.merge(ctx, number, head, method), "merging request %d", number)
}

// mergeable reports whether a merge of head is left to do. If not, the error is the merge's result.
func mergeable(request *vcs.PullRequest, head string) (bool, error) {
	switch {
	case request.State == vcs.Merged && request.Head == head:
		return false, nil
	case request.State == vcs.Merged:
		return false, failure(ErrRejected, "it was merged at %s, not %s", request.Head, head)
	case request.State == vcs.Closed:
		return false, failure(ErrRejected, "it is closed")
	case request.Head != head:
		return false, failure(ErrNotReady, "its head is %q, not %s", request.Head, head)
	case request.Conflict:
		return false, failure(ErrNotReady, "it conflicts with %s", request.Base)
	}
	return true, nil
}

func (c *client) Close(ctx context.Context, number int64, comment string) error {
	return c.explain(c.close(ctx, number, comment), "closing request %d", number)
}

func (c *client) close(ctx context.Context, number int64, comment string) error {
	request, err := c.api.get(ctx, number)
	if err != nil || request.State != vcs.Open {
		return err
	}
	// The comment comes first, so that a closed request needs nothing more. One that can never be made, as in a locked
	// conversation, must not keep the request open.
	if err := c.commentOnce(ctx, number, comment); err != nil && !errors.Is(err, ErrDenied) && !errors.Is(err, ErrRejected) {
		return err
	}
	err = c.api.close(ctx, number)
	if err != nil {
		// Somebody may have merged it meanwhile.
		if request, _ := c.api.get(ctx, number); request != nil && request.State != vcs.Open {
			err = nil
		}
	}
	return err
}

func (c *client) commentOnce(ctx context.Context, number int64, comment string) error {
	if strings.TrimSpace(comment) == "" {
		return nil
	}
	if found, err := c.api.hasComment(ctx, number, closingMark); err != nil || found {
		return err
	}
	return c.api.comment(ctx, number, clip(comment, maxBody)+"\n\n"+closingMark)
}

func (c *client) explain(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	// After a redirect, the URL is the server's text.
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	text := fmt.Sprintf("%s: %s: %v", c.name, fmt.Sprintf(doing, args...), err)
	return &shownError{text: clip(oneLine(c.redact(text)), maxError), cause: err}
}
