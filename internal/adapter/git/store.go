package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// store is a bare repository that Repos share. Objects can be added at any time, but only a
// fetch writes refs and packs, and fetches take turns.
type store struct {
	location string
	dir      string
	created  time.Time
	turn     *semaphore.Weighted
	damaged  atomic.Bool

	// Guarded by the Cache's mutex.
	users    int
	released time.Time
	expiry   *time.Timer
}

// newStore lays the repository out by hand, so that it gets nothing from a template.
func newStore(root, location string) (*store, error) {
	dir, err := os.MkdirTemp(root, "objects-")
	if err != nil {
		return nil, err
	}
	for _, err := range []error{
		os.Mkdir(filepath.Join(dir, "objects"), 0o700),
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "config"), []byte("[core]\n\trepositoryformatversion = 0\n\tbare = true\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/unborn\n"), 0o600),
	} {
		if err != nil {
			discard(dir)
			return nil, err
		}
	}
	return &store{location: location, dir: dir, created: time.Now(), turn: semaphore.NewWeighted(1)}, nil
}

func (s *store) usable() bool {
	_, err := os.Stat(filepath.Join(s.dir, "HEAD"))
	return err == nil && !s.damaged.Load() && time.Since(s.created) < maxAge
}

// lock waits for the turn to fetch. Any lock file or partial pack is then a killed fetch's.
func (s *store) lock(ctx context.Context) error {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	discard(filepath.Join(s.dir, "packed-refs.lock"))
	for _, dir := range []string{"refs", "objects/pack"} {
		_ = filepath.WalkDir(filepath.Join(s.dir, dir), func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && !entry.IsDir() && (strings.HasSuffix(name, ".lock") || strings.HasPrefix(entry.Name(), "tmp_")) {
				discard(name)
			}
			return nil
		})
	}
	return nil
}

func (s *store) unlock() { s.turn.Release(1) }
