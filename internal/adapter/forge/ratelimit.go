package forge

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"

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

// limits has the RetryAt of each account. All Clients share it, since a forge counts by token and may ban one that keeps calling.
var limits = cache.NewExpiring()

// retryAt is zero for an account without a limit.
func (a account) retryAt() time.Time {
	stored, _ := limits.Get(a)
	until, _ := stored.(time.Time)
	return until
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
