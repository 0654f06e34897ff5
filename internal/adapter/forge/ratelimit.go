package forge

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"syncjob.argoproj.io/syncjob/internal/adapter/retryafter"
)

// GitHub asks for a minute when it names no time.
const defaultPause = time.Minute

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
	limited := status == http.StatusTooManyRequests
	if limited || status == http.StatusForbidden || status == http.StatusServiceUnavailable {
		if pause := retryafter.Pause(header, now); pause > 0 {
			return pause
		}
	}
	if cmp.Or(header.Get("X-RateLimit-Remaining"), header.Get("RateLimit-Remaining")) == "0" {
		if pause := cmp.Or(retryafter.In(header, "X-RateLimit-Reset", now), retryafter.In(header, "RateLimit-Reset", now)); pause > 0 {
			return pause
		}
	}
	if limited || status == http.StatusForbidden && strings.Contains(strings.ToLower(message), "rate limit") {
		return defaultPause
	}
	return 0
}
