package git

import (
	"context"
	"fmt"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// Push moves a branch forward to a commit, or creates it. It never forces. It returns ErrRaced if
// the branch has moved, and ErrRejected if the remote's rules forbid the push.
func (r *Repo) Push(ctx context.Context, sha, branch string) error {
	if err := r.require(ctx, sha); err != nil {
		return err
	}
	return r.push(ctx, sha, branch)
}

// Replace forces a branch of our own from expected to sha. An empty sha deletes it, and an empty
// expected says that it does not exist. It returns ErrRaced if the branch is at neither commit.
func (r *Repo) Replace(ctx context.Context, sha, branch, expected string) error {
	if expected != "" {
		if err := validSHA(expected); err != nil {
			return err
		}
	}
	if sha != "" {
		if err := r.require(ctx, sha); err != nil {
			return err
		}
	}
	return r.push(ctx, sha, branch, "--force-with-lease="+heads+branch+":"+expected)
}

func (r *Repo) push(ctx context.Context, sha, branch string, options ...string) error {
	if err := vcs.ValidBranch(branch); err != nil {
		return err
	}
	res, err := r.contact(ctx, append([]string{"push", "--porcelain", "--no-verify"}, options...), sha+":"+heads+branch)
	if err == nil || ctx.Err() != nil {
		return err
	}
	for line := range strings.Lines(res.stdout) {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) < 3 || fields[0] != "!" {
			continue
		}
		detail := oneLine(fields[2]+"\n"+res.stderr, r.secrets)
		if cause := refusal(fields[2], res.stderr); cause != nil {
			return fmt.Errorf("%w: %s: %s", cause, vcs.Quote(branch), detail)
		}
		return fmt.Errorf("git push: %s", detail)
	}
	return err
}

// refusal reads git's verdict on a ref. It returns nil if the server merely failed.
func refusal(verdict, stderr string) error {
	switch {
	case strings.HasPrefix(verdict, "[rejected]"):
		return vcs.ErrRaced
	case !strings.HasPrefix(verdict, "[remote rejected]"),
		mentions(verdict, "unpacker error", "unable to migrate objects", "missing necessary objects", "internal server error"):
		return nil
	// A clash of "a" with "a/b" is worded as a lost lock, but trying again does not help.
	case mentions(verdict+stderr, "exists; cannot create", "refname conflict", "directory file conflict"):
		return vcs.ErrRejected
	case mentions(verdict, "failed to update ref", "failed to lock", "cannot lock ref", "incorrect old value",
		"reference already exists", "reference does not exist", "already been updated by another client"),
		mentions(stderr, "cannot lock ref"):
		return vcs.ErrRaced
	default:
		return vcs.ErrRejected
	}
}
