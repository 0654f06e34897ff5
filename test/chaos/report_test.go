package chaos

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/chaos/checker"
)

// judge has the checker look at all that has happened.
func (t *trial) judge() checker.Report {
	history, err := t.recorder.History(t.Context())
	t.must(err)
	if *histories != "" {
		var lines bytes.Buffer
		for _, event := range history {
			t.must(json.NewEncoder(&lines).Encode(event))
		}
		t.must(os.WriteFile(filepath.Join(*histories, t.namespace+".jsonl"), lines.Bytes(), 0o600))
	}
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	return checker.Check(history, checker.Truth{Images: t.images, Stranger: t.stranger.Name, Unfenced: t.tally.unfenced})
}

func (t *trial) describe(report checker.Report) string {
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	unknown, unconfirmed := count(report.Runs, endedAs(api.ReasonOutcomeUnknown)), count(report.Runs, endedAs(api.ReasonTerminationUnconfirmed))
	return fmt.Sprintf(`%s, seed %d:
broken promises:    %d
unknown outcomes:   %d, and %d unconfirmed stops
syncs:              %d by runs, %d foreign
runs:               %s
sequences:          %s
edits:              %s
dropped replies:    %s
takeover:           %v after a stop, %v after a kill, %v after a freeze
by a frozen leader: %s; %d unfenced, which broke %d promises %v`,
		t.executor, *seed, len(report.Findings), unknown, unconfirmed, report.Syncs, report.Foreign,
		counts(report.Runs), counts(report.Sequences), counts(t.tally.edits), counts(t.tally.dropped),
		t.tally.takeovers[stopLeader], t.tally.takeovers[killLeader], slices.Concat(t.tally.takeovers[freezeLeader], t.tally.takeovers[freezeMidCall]),
		counts(t.tally.late), len(t.tally.unfenced), len(report.OfFrozenLeader), report.OfFrozenLeader)
}

func count(outcomes map[checker.Outcome]int, matches func(checker.Outcome) bool) (total int) {
	for outcome, n := range outcomes {
		if matches(outcome) {
			total += n
		}
	}
	return total
}

func endedAs(reason api.Reason) func(checker.Outcome) bool {
	return func(outcome checker.Outcome) bool { return outcome.Reason == reason }
}

// counts gives the total, and then its parts from the largest.
func counts[K comparable](parts map[K]int) string {
	keys := slices.SortedFunc(maps.Keys(parts), func(a, b K) int {
		return cmp.Or(cmp.Compare(parts[b], parts[a]), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	total, words := 0, make([]string, len(keys))
	for i, key := range keys {
		total, words[i] = total+parts[key], fmt.Sprint(key, ": ", parts[key])
	}
	return fmt.Sprintf("%d (%s)", total, strings.Join(words, ", "))
}
