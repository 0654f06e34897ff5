package retryafter

import (
	"net/http"
	"testing"
	"time"
)

func TestPause(t *testing.T) {
	now := time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		value, date string
		want        time.Duration
	}{
		"seconds":                   {"120", "", 2 * time.Minute},
		"a date":                    {"Sun, 01 Mar 2026 12:00:30 GMT", "", 30 * time.Second},
		"an obsolete form of date":  {"Sunday, 01-Mar-26 12:00:30 GMT", "", 30 * time.Second},
		"a date by a clock far off": {"Sun, 09 Sep 2001 01:49:40 GMT", "Sun, 09 Sep 2001 01:46:40 GMT", 3 * time.Minute},
		"a date in the past":        {"Thu, 01 Jan 1970 00:10:00 GMT", "", time.Second},
		"a Unix time":               {"1772366445", "", 45 * time.Second},
		"an absurd time":            {"9223372036854775807", "", time.Hour},
		"nonsense":                  {"soon", "", 0},
		"nothing":                   {"", "", 0},
	} {
		if got := Pause(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
