package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// Contains reports whether sha is tip or an ancestor of it. It is false if the cache lacks either.
func (r *Repo) Contains(ctx context.Context, tip, sha string) (bool, error) {
	err := cmp.Or(validSHA(sha), r.require(ctx, tip, sha))
	if errors.Is(err, vcs.ErrNoCommit) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	res, err := r.run(ctx, call{args: []string{"merge-base", "--is-ancestor", sha, tip}})
	if res.status == 1 && res.stderr == "" {
		return false, nil
	}
	return err == nil, err
}

// Expand returns the full SHA of a commit. A short one must be of exactly one commit that has been fetched.
func (r *Repo) Expand(ctx context.Context, sha string) (string, error) {
	res, err := r.run(ctx, call{args: []string{"rev-parse", "--verify", "--quiet", "--end-of-options", sha + "^{commit}"}})
	switch {
	case err == nil:
		return strings.TrimSpace(res.stdout), nil
	case res.status != 1:
		return "", err
	case len(sha) >= 40:
		return sha, nil // It can still be fetched.
	default:
		return "", fmt.Errorf("%w: %s", vcs.ErrNoCommit, sha)
	}
}

// Parent returns a commit's first parent, or "" for a root commit.
func (r *Repo) Parent(ctx context.Context, sha string) (string, error) {
	if err := r.require(ctx, sha); err != nil {
		return "", err
	}
	parents, err := r.git(ctx, "rev-parse", sha+"^@")
	first, _, _ := strings.Cut(parents, "\n")
	return first, err
}

// Log returns the first-parent history of to that from does not contain, oldest first.
// An empty from gives all of it.
func (r *Repo) Log(ctx context.Context, from, to string) ([]vcs.LogEntry, error) {
	if err := r.requireRange(ctx, from, to); err != nil {
		return nil, err
	}
	if from != "" {
		to = from + ".." + to
	}
	out, err := r.git(ctx, "log", "--first-parent", "--reverse", "--root", "--raw", "-z", "--no-renames", "--format=%H %P", to, "--")
	if err != nil {
		return nil, err
	}
	// A path cannot pass for a commit, since it follows a record that starts with a colon.
	var log []vcs.LogEntry
	isPath := false
	for _, record := range records(out) {
		switch {
		case isPath:
			last := &log[len(log)-1]
			last.Files, isPath = append(last.Files, record), false
		case strings.HasPrefix(strings.TrimSpace(record), ":"):
			isPath = true
		default:
			sha, parents, _ := strings.Cut(record, " ")
			first, _, _ := strings.Cut(parents, " ")
			log = append(log, vcs.LogEntry{SHA: sha, Parent: first})
		}
	}
	return log, nil
}

// WithTrailer returns the commits after from, up to to, that have a word in a trailer, and the merges of such commits.
func (r *Repo) WithTrailer(ctx context.Context, from, to, key, word string) (map[string]bool, error) {
	if err := r.require(ctx, from, to); err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "rev-list", "--reverse", "--topo-order", "--no-commit-header",
		"--format=%H %P:%(trailers:key="+key+",valueonly,unfold,separator=%x20)", from+".."+to, "--")
	found := map[string]bool{}
	for line := range strings.Lines(out) {
		head, values, _ := strings.Cut(line, ":")
		if commits := strings.Fields(head); slices.Contains(strings.Fields(values), word) || (len(commits) == 3 && found[commits[2]]) {
			found[commits[0]] = true
		}
	}
	return found, err
}

// requireRange lets from be empty, as the parent of a root commit is.
func (r *Repo) requireRange(ctx context.Context, from, to string) error {
	if from == "" {
		return r.require(ctx, to)
	}
	return r.require(ctx, from, to)
}
