package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func TestPushNeverForces(t *testing.T) {
	o, tip := seeded(t)
	r, ctx := o.open(), t.Context()
	ours, theirs := must(r.Commit(ctx, edit(tip, "a", "ours"))), o.commit("a", "theirs")
	fails(t, r.Push(ctx, ours, "main"), vcs.ErrRaced, "fetch first")
	must(r.Fetch(ctx, "main"))
	fails(t, r.Push(ctx, ours, "main"), vcs.ErrRaced, "non-fast-forward")
	fails(t, r.Push(ctx, absent, "main"), vcs.ErrNoCommit)
	ok(t, r.Push(ctx, ours, "new"))
	ok(t, r.Push(ctx, ours, "new"))
	equal(t, must(r.Refs(ctx)).Branches, map[string]string{"main": theirs, "new": ours})
}

func TestPushTellsARaceFromARefusal(t *testing.T) {
	o, first := seeded(t)
	tip := o.commit("a", "1")
	r, ctx := o.open(), t.Context()
	sha := must(r.Commit(ctx, edit(tip, "a", "2")))
	fails(t, r.Push(ctx, sha, "main/below"), vcs.ErrRejected)

	hook := filepath.Join(o.bare, "hooks", "pre-receive")
	put(t, hook, "#!/bin/sh\nprintf 'main is \\033[1mprotected\\n'; seq 50000; exit 1\n", 0o700)
	fails(t, r.Push(ctx, sha, "main"), vcs.ErrRejected, "protected", "hook declined")

	// The branch moves after the server has advertised it.
	put(t, hook, "#!/bin/sh\necho "+first+" > refs/heads/main\n", 0o700)
	fails(t, r.Push(ctx, sha, "main"), vcs.ErrRaced, "remote rejected")

	equal(t, refusal("[remote rejected] (unpacker error)", ""), nil)
	equal(t, refusal("[remote failure] (remote failed to report status)", ""), nil)
}

func TestReplace(t *testing.T) {
	o, tip := seeded(t)
	r, ctx := o.open(), t.Context()
	a, b := must(r.Commit(ctx, edit(tip, "a", "a"))), must(r.Commit(ctx, edit(tip, "a", "b")))
	ok(t, r.Replace(ctx, a, "ours", ""))
	for _, expected := range []string{"", tip, absent} {
		fails(t, r.Replace(ctx, b, "ours", expected), vcs.ErrRaced)
		fails(t, r.Replace(ctx, "", "ours", expected), vcs.ErrRaced)
	}
	ok(t, r.Replace(ctx, b, "ours", a))
	ok(t, r.Replace(ctx, b, "ours", a))
	equal(t, o.server("rev-parse", "ours"), b)
	ok(t, r.Replace(ctx, "", "ours", b))
	fails(t, r.Replace(ctx, "", "ours", b), vcs.ErrRaced)
	equal(t, must(r.Refs(ctx)).Branches, map[string]string{"main": tip})
}

func TestTwentyWritersAllLand(t *testing.T) {
	const writers = 20
	o, _ := seeded(t)
	c, remote := newCache(t), must(vcs.ParseRemote(o.url()))
	var wg sync.WaitGroup
	for i := range writers {
		wg.Go(func() {
			err := vcs.ErrRaced
			for errors.Is(err, vcs.ErrRaced) {
				err = land(t.Context(), c, remote, fmt.Sprint("file", i))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	equal(t, o.server("rev-list", "--count", "main"), fmt.Sprint(writers+1))
	equal(t, len(records(o.server("ls-tree", "-z", "main"))), writers+1)
}

func land(ctx context.Context, c *Cache, remote vcs.Remote, name string) error {
	r, err := c.Open(remote, Credentials{})
	if err != nil {
		return err
	}
	defer r.Close()
	tip, err := r.Fetch(ctx, "main")
	if err != nil {
		return err
	}
	sha, err := r.Commit(ctx, edit(tip, name, name))
	if err != nil {
		return err
	}
	return r.Push(ctx, sha, "main")
}
