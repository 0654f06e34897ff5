package git

import (
	"path/filepath"
	"testing"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func TestRefsAndFetch(t *testing.T) {
	o, ctx := newOrigin(t), t.Context()
	r := open(t, newCache(t), o.url(), Credentials{})
	equal(t, must(r.Refs(ctx)), vcs.Refs{Branches: map[string]string{}})
	fails(t, errOf(r.Fetch(ctx, "main")), vcs.ErrNoBranch, "main")

	first, second := o.commit("a", "1"), o.commit("a", "2")
	o.server("branch", "topic", first)
	o.server("tag", "-a", "-m", "Tag", "v1")
	o.server("tag", "refs/heads/v1")
	equal(t, must(r.Refs(ctx)), vcs.Refs{Default: "main", Branches: map[string]string{"main": second, "topic": first}})
	o.server("tag", "light", first)
	for name, want := range map[string]string{"v1": second, "refs/tags/light": first, "v*": "", "main": ""} {
		equal(t, must(r.Tag(ctx, name)), want)
	}
	equal(t, must(r.Fetch(ctx, "main")), second)
	equal(t, read(t, r, first, "a"), "1")
	fails(t, errOf(r.Parent(ctx, o.server("rev-parse", "refs/tags/v1"))), vcs.ErrNoCommit)
	equal(t, must(r.git(ctx, "tag")), "")
	fails(t, errOf(r.Fetch(ctx, "v1")), vcs.ErrNoBranch)

	equal(t, must(r.Fetch(ctx, "topic")), first)
	o.server("branch", "-m", "topic", "topic/a")
	fails(t, errOf(r.Fetch(ctx, "topic")), vcs.ErrNoBranch)
	equal(t, must(r.Fetch(ctx, "topic/a")), first)

	o.server("update-ref", "refs/heads/main", first)
	equal(t, must(r.Fetch(ctx, "main")), first)
	roundTrip(t, o, r)
}

func TestFetchCommit(t *testing.T) {
	for _, protocol := range []string{"0", "2"} {
		o, first := seeded(t)
		r, ctx := o.open(), t.Context()
		r.configure("protocol.version", protocol)
		middle := o.commit("a", "1")
		o.commit("a", "2")
		fails(t, errOf(r.Parent(ctx, middle)), vcs.ErrNoCommit)
		ok(t, r.FetchCommit(ctx, middle))
		equal(t, read(t, r, middle, "a"), "1")
		fails(t, r.FetchCommit(ctx, absent), vcs.ErrNoCommit)
		fails(t, r.FetchCommit(ctx, o.server("rev-parse", "main^{tree}")), vcs.ErrNoCommit)

		discard(o.bare)
		ok(t, r.FetchCommit(ctx, first))
		fails(t, errOf(r.Fetch(ctx, "main")), vcs.ErrAuth)
	}
}

func TestFetchCommitCompletesAKilledFetch(t *testing.T) {
	o, _ := seeded(t)
	r := o.open()
	sha := o.commit("a", "1")
	commit := filepath.Join(t.TempDir(), "commit")
	put(t, commit, o.server("cat-file", "commit", sha)+"\n", 0o600)
	equal(t, o.git("--git-dir", r.store.dir, "hash-object", "-w", "-t", "commit", commit), sha)

	ok(t, r.FetchCommit(t.Context(), sha))
	equal(t, read(t, r, sha, "a"), "1")
}

func TestSHA256IsRefused(t *testing.T) {
	o := newOrigin(t, "--object-format=sha256")
	sha := o.commit("a", "1")
	r, ctx := open(t, newCache(t), o.url(), Credentials{}), t.Context()
	for _, err := range []error{errOf(r.Refs(ctx)), errOf(r.Fetch(ctx, "main")), r.FetchCommit(ctx, sha)} {
		fails(t, err, vcs.ErrInvalid, "only SHA-1")
	}
}
