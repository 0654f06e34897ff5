// Package retryafter reads how long an HTTP server asks to be left alone.
package retryafter

import (
	"net/http"
	"strconv"
	"time"
)

// longest keeps a wrong header from silencing a client for good.
const longest = time.Hour

// Pause reads the header Retry-After. It returns between a second and an hour, or zero if the header is absent or malformed.
func Pause(header http.Header, now time.Time) time.Duration { return In(header, "Retry-After", now) }

// In is Pause for any header that holds a number of seconds, a Unix time or an HTTP date.
func In(header http.Header, name string, now time.Time) time.Duration {
	const earliestUnixTime = 1_000_000_000
	// The server's times are by its own clock.
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	seconds, err := strconv.ParseInt(header.Get(name), 10, 64)
	if date, dateErr := http.ParseTime(header.Get(name)); dateErr == nil {
		seconds = date.Unix() - now.Unix()
	} else if err != nil {
		return 0
	} else if seconds >= earliestUnixTime {
		seconds -= now.Unix()
	}
	return time.Duration(min(max(seconds, 1), int64(longest/time.Second))) * time.Second
}
