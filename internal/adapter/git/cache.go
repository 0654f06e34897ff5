package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	maxIdle = time.Hour
	// Git collects no garbage here, so even a repository that is never idle is started afresh at times.
	maxAge = 24 * time.Hour

	minMajor, minMinor = 2, 39
)

// Cache keeps one bare repository for each remote URL. It is safe for concurrent use.
type Cache struct {
	program string
	root    string
	maxIdle time.Duration

	mu     sync.Mutex
	stores []*store
	closed bool
}

// NewCache checks that git is installed, and discards what an earlier Cache left in dir.
// No two Caches may use one directory at a time.
func NewCache(dir string) (*Cache, error) {
	program, err := findGit()
	if err != nil {
		return nil, err
	}
	root, err := filepath.Abs(filepath.Join(dir, "git-cache"))
	if err == nil {
		err = os.RemoveAll(root)
	}
	if err == nil {
		err = os.MkdirAll(root, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the Git cache: %w", err)
	}
	return &Cache{program: program, root: root, maxIdle: maxIdle}, nil
}

func findGit() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", "version")
	cmd.Env = baseEnvironment()
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("the git program is needed: %w", err)
	}
	var major, minor int
	if _, err := fmt.Sscanf(string(out), "git version %d.%d", &major, &minor); err != nil || major < minMajor || major == minMajor && minor < minMinor {
		return "", fmt.Errorf("git %d.%d or later is needed, not %s", minMajor, minMinor, oneLine(string(out), nil))
	}
	return cmd.Path, nil
}

// Close removes every repository and key file.
func (c *Cache) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stores, c.closed = nil, true
	discard(c.root)
}

// acquire goes by the URL and not by its Key, which two repositories can share if they differ in port or case.
func (c *Cache) acquire(location string) (*store, error) {
	c.sweep()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errClosed
	}
	for _, s := range c.stores {
		if s.location == location && s.usable() {
			s.users++
			return s, nil
		}
	}
	s, err := newStore(c.root, location)
	if err != nil {
		return nil, fmt.Errorf("preparing the Git cache: %w", err)
	}
	s.users, s.expiry = 1, time.AfterFunc(c.maxIdle, c.sweep)
	c.stores = append(c.stores, s)
	return s, nil
}

func (c *Cache) release(s *store) {
	c.mu.Lock()
	s.users--
	s.released = time.Now()
	s.expiry.Reset(c.maxIdle)
	c.mu.Unlock()
	c.sweep()
}

// sweep removes the stores without a user that have been idle for too long, or can take no new one.
func (c *Cache) sweep() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stores = slices.DeleteFunc(c.stores, func(s *store) bool {
		done := s.users == 0 && (time.Since(s.released) >= c.maxIdle || !s.usable())
		if done {
			discard(s.dir)
		}
		return done
	})
}

// discard ignores failure: nothing uses the files again, and the next NewCache removes them.
func discard(name string) { _ = os.RemoveAll(name) }
