package git

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// Repo is one user's access to a remote, for one goroutine.
//
// Repos of one URL share their objects whatever their credentials. Only Refs, Fetch, Push and
// Replace always ask the remote, so call one of them before showing a user what the others return.
type Repo struct {
	cache  *Cache
	store  *store
	remote vcs.Remote
	// location is the URL that git is given.
	location string
	// dir holds keys and scratch files. It is git's home and working directory.
	dir        string
	env        []string
	settings   int
	secrets    []string
	signingKey []byte
	closed     bool

	objects *objectReader
	trees   map[string]tree
}

// Open does not contact the remote. It returns ErrBadKey for an unusable SSH or TLS key, and
// ErrUntrusted for an unusable CA. The caller must close the Repo.
func (c *Cache) Open(remote vcs.Remote, creds Credentials) (*Repo, error) {
	if remote.Scheme() == "" {
		return nil, fmt.Errorf("%w: the repository URL is empty", vcs.ErrInvalid)
	}
	s, err := c.acquire(remote.Location())
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(c.root, "private-")
	if err != nil {
		c.release(s)
		return nil, fmt.Errorf("preparing the Git cache: %w", err)
	}
	r := &Repo{
		cache: c, store: s, remote: remote, location: s.location, dir: dir,
		signingKey: bytes.Clone(creds.SigningKey), trees: map[string]tree{},
	}
	r.isolate()
	if err := r.authenticate(creds); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close removes the key files. It may be called more than once.
func (r *Repo) Close() {
	if r.closed {
		return
	}
	r.closed = true
	r.stopReader()
	discard(r.dir)
	r.cache.release(r.store)
}

func (r *Repo) file(name string) string { return filepath.Join(r.dir, name) }

func (r *Repo) write(name string, content []byte) error {
	return os.WriteFile(r.file(name), content, 0o600)
}
