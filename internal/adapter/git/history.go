package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// Contains reports whether sha is tip or an ancestor of it. It is false if the cache lacks either.
func (r *Repo) Contains(ctx context.Context, tip, sha string) (bool, error) {
	if err := validSHA(sha); err != nil {
		return false, err
	}
	err := r.require(ctx, tip, sha)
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
	out, err := r.git(ctx, "rev-list", "--parents", "--max-count=1", sha, "--")
	return parseParents(out).Parent, err
}

func parseParents(line string) vcs.LogEntry {
	sha, parents, _ := strings.Cut(strings.TrimSpace(line), " ")
	first, _, _ := strings.Cut(parents, " ")
	return vcs.LogEntry{SHA: sha, Parent: first}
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
	out, err := r.git(ctx, "rev-list", "--first-parent", "--parents", "--reverse", to, "--")
	if err != nil || out == "" {
		return nil, err
	}
	var log []vcs.LogEntry
	var pairs []byte
	for line := range strings.Lines(out) {
		entry := parseParents(line)
		log = append(log, entry)
		pairs = fmt.Appendln(pairs, strings.TrimSpace(entry.SHA+" "+entry.Parent))
	}
	res, err := r.run(ctx, call{args: []string{"diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-renames"}, stdin: pairs})
	if err != nil {
		return nil, err
	}
	files := filesByCommit(res.stdout)
	for i := range log {
		log[i].Files = files[log[i].SHA]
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

// filesByCommit reads raw output, in which a path cannot pass for a commit: it follows a record with a colon.
func filesByCommit(output string) map[string][]string {
	files := map[string][]string{}
	commit, isPath := "", false
	for _, record := range records(output) {
		switch {
		case isPath:
			files[commit], isPath = append(files[commit], record), false
		case record[0] == ':':
			isPath = true
		default:
			commit = record
		}
	}
	return files
}

// requireRange lets from be empty, as the parent of a root commit is.
func (r *Repo) requireRange(ctx context.Context, from, to string) error {
	if from == "" {
		return r.require(ctx, to)
	}
	return r.require(ctx, from, to)
}
