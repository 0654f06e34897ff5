package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

	mu sync.Mutex
	// stores is by URL and not by Key, which two repositories can share if they differ in port or case.
	// It is nil once the Cache is closed.
	stores map[string]*store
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
	return &Cache{program: program, root: root, maxIdle: maxIdle, stores: map[string]*store{}}, nil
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
	for _, s := range c.stores {
		s.expiry.Stop()
	}
	c.stores = nil
	discard(c.root)
}

func (c *Cache) acquire(location string) (*store, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stores == nil {
		return nil, errClosed
	}
	s := c.stores[location]
	if s != nil && !s.usable() {
		c.retire(s)
		s = nil
	}
	if s == nil {
		var err error
		if s, err = newStore(c.root, location); err != nil {
			return nil, fmt.Errorf("preparing the Git cache: %w", err)
		}
		s.expiry = time.AfterFunc(c.maxIdle, func() { c.expire(s) })
		c.stores[location] = s
	}
	s.users++
	return s, nil
}

func (c *Cache) release(s *store) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s.users--
	if c.stores[s.location] != s {
		c.retire(s)
		return
	}
	s.expiry.Reset(c.maxIdle)
}

func (c *Cache) expire(s *store) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.users == 0 {
		c.retire(s)
	}
}

// retire keeps new users from a store. Its files go with its last user. The caller holds mu.
func (c *Cache) retire(s *store) {
	s.expiry.Stop()
	if c.stores[s.location] == s {
		delete(c.stores, s.location)
	}
	if s.users == 0 {
		discard(s.dir)
	}
}

// discard ignores failure: nothing uses the files again, and the next NewCache removes them.
func discard(name string) { _ = os.RemoveAll(name) }
