package chaos

import (
	"math/rand/v2"
	"sync"
	"time"

	"syncjob.argoproj.io/syncjob/test/chaos/checker"
)

// tally decides which replies are dropped, and counts what the API does not show.
type tally struct {
	mu     sync.Mutex
	random *rand.Rand
	// dropPercent is by kind of write.
	dropPercent map[requestKind]int

	dropped   map[requestKind]int
	edits     map[editKind]int
	takeovers map[faultKind][]time.Duration
	// late counts the accepted writes of a leader that was frozen past its lease. Those without a fence are in unfenced.
	late     map[requestKind]int
	unfenced []checker.Act
}

func newTally(dropPercent map[requestKind]int) *tally {
	return &tally{
		random: rand.New(rand.NewPCG(*seed, 1)), dropPercent: dropPercent,
		dropped: map[requestKind]int{}, edits: map[editKind]int{}, takeovers: map[faultKind][]time.Duration{}, late: map[requestKind]int{},
	}
}

// wrote notes a write that has taken effect, and reports whether its reply is to be delivered.
func (t *tally) wrote(seen request, late bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if late {
		t.late[seen.kind]++
	}
	if late && !seen.fenced {
		t.unfenced = append(t.unfenced, checker.Act{Application: seen.app, Time: seen.sent})
	}
	if t.random.IntN(100) >= t.dropPercent[seen.kind] {
		return true
	}
	t.dropped[seen.kind]++
	return false
}

func (t *tally) edited(kind editKind) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.edits[kind]++
}

func (t *tally) tookOver(after faultKind, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.takeovers[after] = append(t.takeovers[after], took.Round(10*time.Millisecond))
}
