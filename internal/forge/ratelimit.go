package forge

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// GitHub asks for a minute when it names no time.
	defaultPause = time.Minute
	// No forge has a longer window, and a wrong header must not block a token for good.
	maxPause = time.Hour
)

// RateLimitError means that the forge wants no call with this token before RetryAt.
type RateLimitError struct{ RetryAt time.Time }

func (e *RateLimitError) Error() string {
	return "rate limited until " + e.RetryAt.UTC().Format(time.RFC3339)
}

// account is a digest of an API and credentials.
type account [sha256.Size]byte

// limits is shared by all Clients, since a forge counts by token and may ban one that keeps calling.
var limits = limitTable{until: map[account]time.Time{}}

type limitTable struct {
	mu    sync.Mutex
	until map[account]time.Time
}

func (l *limitTable) check(who account, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until := l.until[who]; until.After(now) {
		return &RateLimitError{RetryAt: until}
	}
	return nil
}

func (l *limitTable) record(who account, now time.Time, pause time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.until, func(_ account, until time.Time) bool { return !until.After(now) })
	if until := now.Add(pause); until.After(l.until[who]) {
		l.until[who] = until
	}
}

// pauseAfter returns how long an answer asks to be left alone, or zero. A success asks too, if it used the last call.
func pauseAfter(status int, header http.Header, message string, now time.Time) time.Duration {
	// The forge's times are by its own clock.
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	limited := status == http.StatusTooManyRequests
	if limited || status == http.StatusForbidden || status == http.StatusServiceUnavailable {
		if pause, ok := parsePause(header.Get("Retry-After"), now); ok {
			return pause
		}
	}
	if cmp.Or(header.Get("X-RateLimit-Remaining"), header.Get("RateLimit-Remaining")) == "0" {
		if pause, ok := parsePause(cmp.Or(header.Get("X-RateLimit-Reset"), header.Get("RateLimit-Reset")), now); ok {
			return pause
		}
	}
	if limited || status == http.StatusForbidden && strings.Contains(strings.ToLower(message), "rate limit") {
		return defaultPause
	}
	return 0
}

// parsePause reads a number of seconds, a Unix time or an HTTP date.
func parsePause(text string, now time.Time) (time.Duration, bool) {
	const earliestUnixTime = 1_000_000_000
	seconds, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		date, err := http.ParseTime(text)
		if err != nil {
			return 0, false
		}
		seconds = date.Unix()
	}
	if seconds >= earliestUnixTime {
		seconds -= now.Unix()
	}
	return time.Duration(min(max(seconds, 1), int64(maxPause/time.Second))) * time.Second, true
}
