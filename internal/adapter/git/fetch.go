package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

const heads = "refs/heads/"

// Refs asks the remote for its branches.
func (r *Repo) Refs(ctx context.Context) (vcs.Refs, error) {
	res, err := r.contact(ctx, []string{"ls-remote", "--symref"}, "HEAD", heads+"*")
	if err != nil {
		return vcs.Refs{}, err
	}
	refs := vcs.Refs{Branches: map[string]string{}}
	for line := range strings.SplitSeq(res.stdout, "\n") {
		value, name, _ := strings.Cut(line, "\t")
		if target, symbolic := strings.CutPrefix(value, "ref: "); symbolic {
			if name == "HEAD" {
				refs.Default = strings.TrimPrefix(target, heads)
			}
		} else if branch, ok := strings.CutPrefix(name, heads); ok {
			if validSHA(value) != nil {
				return vcs.Refs{}, errNotSHA1
			}
			refs.Branches[branch] = value
		}
	}
	if refs.Branches[refs.Default] == "" {
		refs.Default = ""
	}
	return refs, nil
}

// Tag asks the remote for the commit of a tag. That is empty if there is no such tag.
func (r *Repo) Tag(ctx context.Context, name string) (commit string, _ error) {
	ref := "refs/tags/" + strings.TrimPrefix(name, "refs/tags/")
	res, err := r.contact(ctx, []string{"ls-remote"}, ref, ref+"^{}")
	if err != nil {
		return "", err
	}
	for line := range strings.SplitSeq(res.stdout, "\n") {
		if value, listed, _ := strings.Cut(line, "\t"); listed == ref+"^{}" || (listed == ref && commit == "") {
			commit = value
		}
	}
	return commit, nil
}

// Fetch gets a branch's whole history from the remote and returns its tip, or ErrNoBranch.
func (r *Repo) Fetch(ctx context.Context, branch string) (tip string, err error) {
	if err := vcs.ValidBranch(branch); err != nil {
		return "", err
	}
	refs, err := r.Refs(ctx)
	if tip = refs.Branches[branch]; tip == "" {
		return "", cmp.Or(err, fmt.Errorf("%w: %s", vcs.ErrNoBranch, vcs.Quote(branch)))
	}
	return tip, r.FetchCommit(ctx, tip)
}

// FetchCommit gets a commit and its history, or returns ErrNoCommit.
// It does not ask the remote if the cache has them.
func (r *Repo) FetchCommit(ctx context.Context, sha string) error {
	if err := validSHA(sha); err != nil {
		return err
	}
	if r.complete(ctx, sha) {
		return nil
	}
	if err := r.store.lock(ctx); err != nil {
		return err
	}
	defer r.store.unlock()

	err := r.fetch(ctx, "+"+sha+":refs/commits/"+sha)
	if err != nil && ctx.Err() == nil && !errors.Is(err, vcs.ErrAuth) && !errors.Is(err, vcs.ErrUntrusted) {
		// Some servers give out only what they advertise, and each words that in its own way.
		if err = r.fetch(ctx, "+"+heads+"*:refs/mirror/*"); err == nil && !r.complete(ctx, sha) {
			return cmp.Or(ctx.Err(), fmt.Errorf("%w: %s", vcs.ErrNoCommit, sha))
		}
	}
	if err != nil {
		return err
	}
	return r.require(ctx, sha)
}

// complete looks past the commit itself, because a killed fetch can leave one without its files.
func (r *Repo) complete(ctx context.Context, sha string) bool {
	if r.require(ctx, sha) != nil {
		return false
	}
	_, err := r.git(ctx, "rev-list", "--quiet", "--objects", sha, "--not", "--all", "--")
	return err == nil
}

// fetch needs the store's lock.
func (r *Repo) fetch(ctx context.Context, refspec string) error {
	_, err := r.contact(ctx, []string{"fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance"}, refspec)
	return err
}
