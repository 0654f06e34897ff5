package git

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestNewCacheNeedsARecentGit(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if _, err := NewCache(t.TempDir()); err == nil || !mentions(err.Error(), "git program is needed") {
		t.Errorf("got %v", err)
	}
	put(t, filepath.Join(bin, "git"), "#!/bin/sh\necho git version 2.30.1\n", 0o700)
	if _, err := NewCache(t.TempDir()); err == nil || !mentions(err.Error(), "2.39 or later") {
		t.Errorf("got %v", err)
	}
}

func TestCacheRemovesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	put(t, filepath.Join(dir, "other"), "", 0o600)
	killed := open(t, must(NewCache(dir)), "file:///app", Credentials{})
	c := must(NewCache(dir))
	equal(t, exists(killed.dir) || exists(killed.store.dir), false)

	r := open(t, c, "file:///app", Credentials{})
	c.Close()
	equal(t, len(must(os.ReadDir(dir))), 1)
	fails(t, errOf(c.Open(r.remote, Credentials{})), errClosed)
	r.Close()
	fails(t, errOf(r.Refs(t.Context())), errClosed)
}

func TestOnlyOneURLSharesObjects(t *testing.T) {
	c := newCache(t)
	first := open(t, c, "file:///app", Credentials{})
	equal(t, open(t, c, "file:///app", Credentials{}).store == first.store, true)
	equal(t, open(t, c, "file:///App", Credentials{}).store == first.store, false)
}

func TestIdleRepositoriesAreDropped(t *testing.T) {
	c := newCache(t)
	c.maxIdle = time.Millisecond
	busy, idle := open(t, c, "file:///busy", Credentials{}), open(t, c, "file:///idle", Credentials{})
	idle.Close()
	eventually(t, "the idle repository is gone", func() bool { return !exists(idle.store.dir) })
	equal(t, exists(busy.store.dir), true)
}

func TestOldRepositoriesGoWithTheirLastUser(t *testing.T) {
	c := newCache(t)
	old := open(t, c, "file:///app", Credentials{})
	old.store.created = time.Now().Add(-maxAge)
	fresh := open(t, c, "file:///app", Credentials{})
	equal(t, exists(old.store.dir), true)
	old.Close()
	equal(t, []bool{exists(old.store.dir), exists(fresh.store.dir)}, []bool{false, true})
}

func TestAnUnusedOldRepositoryGoesBeforeItsSuccessorIsFilled(t *testing.T) {
	c := newCache(t)
	old := open(t, c, "file:///app", Credentials{})
	old.Close()
	equal(t, exists(old.store.dir), true)
	old.store.created = time.Now().Add(-maxAge)
	fresh := open(t, c, "file:///app", Credentials{})
	equal(t, []bool{exists(old.store.dir), exists(fresh.store.dir)}, []bool{false, true})
}

func TestStaleLocksAreRemoved(t *testing.T) {
	o, _ := seeded(t)
	r := o.open()
	put(t, filepath.Join(r.store.dir, "refs", "commits", o.commit("a", "1")+".lock"), "", 0o600)
	put(t, filepath.Join(r.store.dir, "refs", "mirror", "main.lock"), "", 0o600)
	put(t, r.file("index.lock"), "", 0o600)
	roundTrip(t, o, r)
}

func TestADamagedRepositoryCostsOneError(t *testing.T) {
	o, tip := seeded(t)
	for name, damage := range map[string]func(dir string){
		"gone":           discard,
		"missing object": func(dir string) { discard(filepath.Join(dir, "objects", tip[:2])) },
		"empty object": func(dir string) {
			object := filepath.Join(dir, "objects", tip[:2], tip[2:])
			discard(object)
			put(t, object, "", 0o600)
		},
	} {
		t.Log(name)
		r := o.open()
		damage(r.store.dir)
		_, _ = r.Fetch(t.Context(), "main") // Git mends some damage without failing.
		r = open(t, r.cache, o.url(), Credentials{})
		equal(t, read(t, r, must(r.Fetch(t.Context(), "main")), "values.yaml"), "tag: 1\n")
	}
}
