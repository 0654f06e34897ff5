package notify

import (
	"fmt"

	"syncjob.argoproj.io/syncjob/internal/decide/account"
)

// A chat cuts a long message off, and the commands at its end with it.
const slackAccountBytes = 2500

// accountLines says what a step will change, as far as there is room.
func accountLines(told account.Account) []string {
	lines, room := []string{literal(told.Summary)}, slackAccountBytes
	for _, warning := range told.Warnings {
		lines = append(lines, ":warning: "+literal(warning))
	}
	add := func(more ...string) bool {
		if room <= 0 {
			return false
		}
		for _, line := range more {
			room -= len(line)
		}
		lines = append(lines, more...)
		return true
	}
	for i, write := range told.Writes {
		if !add("Commits: " + literal(write)) {
			lines = append(lines, fmt.Sprintf("Commits: %d more changes", len(told.Writes)-i))
			break
		}
	}
	omitted := told.Omitted
	for _, group := range told.Groups {
		more := []string{"• " + literal(group.Names(5))}
		for _, line := range group.Lines {
			more = append(more, "    "+line.Label+": "+literal(line.Text))
		}
		if !add(more...) {
			omitted += group.Size()
		}
	}
	if omitted > 0 {
		lines = append(lines, fmt.Sprintf("• and %d more", omitted))
	}
	return append(lines, literal(told.Diff))
}
