package view

import (
	"strconv"
	"strings"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
)

// Layout chooses a list's columns.
type Layout struct {
	Wide, Namespaces bool
	Now              time.Time
}

type column[T any] struct {
	title string
	shown bool
	cell  func(T) screen.Span
}

func table[T any](items []T, columns []column[T]) []screen.Line {
	rows := make([]screen.Line, len(items)+1)
	for _, column := range columns {
		if column.shown {
			rows[0] = append(rows[0], plain(column.title))
			for i, item := range items {
				rows[i+1] = append(rows[i+1], column.cell(item))
			}
		}
	}
	return screen.Table(rows)
}

// Runs lists runs by name, as kubectl does.
func Runs(runs []summary.Run, layout Layout) []screen.Line {
	return table(runs, layout.pick("NAME", "TYPE", "APPLICATIONS", "PHASE", "REASON", "REVISION", "DURATION", "AGE", "+USER", "+REQUEST", "+MESSAGE"))
}

// History lists who put what where, and when.
func History(runs []summary.Run, layout Layout) []screen.Line {
	return table(runs, layout.pick("TIME", "APPLICATIONS", "TYPE", "PHASE", "REASON", "REVISION", "USER", "NAME",
		"+DURATION", "+PREVIOUS", "+APPROVED-BY", "+REQUEST", "+NOTE", "+MESSAGE"))
}

// Unfinished lists the queues, the sequences and the write-backs with what they wait for, each as a table if it has any.
func Unfinished(queues []summary.Queue, sequences, writeBacks []summary.Run, layout Layout) (lines []screen.Line) {
	titled := func(title string, runs []summary.Run, more ...string) []screen.Line {
		columns := layout.pick(append([]string{"NAME", "APPLICATIONS", "PHASE", "REASON", "AGE", "+USER"}, more...)...)
		columns[1].title = title
		return table(runs, columns)
	}
	for _, rows := range [][]screen.Line{
		queueTable(queues, layout), titled("SEQUENCE", sequences, "MESSAGE"), titled("WRITE-BACK", writeBacks, "REQUEST", "MESSAGE"),
	} {
		if len(rows) > 1 {
			lines = append(append(lines, nil), rows...)
		}
	}
	return lines[min(len(lines), 1):]
}

// pick returns the namespace and the columns with these titles. A plus marks those that only a wide list has.
func (l Layout) pick(titles ...string) []column[summary.Run] {
	revisions := shortRevisions
	applications := Some
	if l.Wide {
		revisions = func(all []string) string { return strings.Join(all, ",") }
		applications = revisions
	}
	cells := map[string]func(summary.Run) screen.Span{
		"NAME":         func(r summary.Run) screen.Span { return plain(r.Name) },
		"TIME":         func(r summary.Run) screen.Span { return plain(timestamp(r.Time())) },
		"TYPE":         func(r summary.Run) screen.Span { return plain(what(r)) },
		"APPLICATIONS": func(r summary.Run) screen.Span { return orNone(applications(r.Applications)) },
		"PHASE":        func(r summary.Run) screen.Span { return phase(r.Phase) },
		"REASON":       func(r summary.Run) screen.Span { return orNone(string(r.Reason)) },
		"REVISION":     func(r summary.Run) screen.Span { return orNone(revisions(r.Revisions)) },
		"PREVIOUS":     func(r summary.Run) screen.Span { return orNone(shortRevisions(r.PreviousRevisions)) },
		"DURATION":     func(r summary.Run) screen.Span { return orNone(elapsed(r, l.Now)) },
		"AGE":          func(r summary.Run) screen.Span { return plain(age(r.Time(), l.Now)) },
		"USER":         func(r summary.Run) screen.Span { return plain(r.Who()) },
		"APPROVED-BY":  func(r summary.Run) screen.Span { return orNone(strings.Join(r.ApprovedBy, ",")) },
		"REQUEST":      func(r summary.Run) screen.Span { return orNone(r.PullRequest) },
		"NOTE":         func(r summary.Run) screen.Span { return orNone(r.Note) },
		"MESSAGE":      func(r summary.Run) screen.Span { return plain(r.Message) },
	}
	columns := []column[summary.Run]{{"NAMESPACE", l.Namespaces, func(r summary.Run) screen.Span { return plain(r.Namespace) }}}
	for _, title := range titles {
		title, wide := strings.CutPrefix(title, "+")
		columns = append(columns, column[summary.Run]{title, l.Wide || !wide, cells[title]})
	}
	return columns
}

// queueTable lists the runs of each Application in the order of their turns, with what each waits for.
func queueTable(queues []summary.Queue, layout Layout) []screen.Line {
	var places []summary.Place
	for _, queue := range queues {
		places = append(places, queue.Runs...)
	}
	var columns []column[summary.Place]
	for _, shared := range layout.pick("APPLICATIONS", "NAME", "PHASE", "REASON", "AGE", "+USER", "MESSAGE") {
		if shared.title == "NAME" {
			columns = append(columns, column[summary.Place]{"POSITION", true, position})
		}
		columns = append(columns, column[summary.Place]{shared.title, shared.shown, func(p summary.Place) screen.Span { return shared.cell(p.Run) }})
	}
	columns[1].title = "APPLICATION"
	return table(places, columns)
}

func position(place summary.Place) screen.Span {
	switch {
	case place.Position > 0:
		return plain(strconv.Itoa(place.Position))
	case place.Phase == v1alpha1.PhasePending:
		return plain(none)
	default:
		return plain("active")
	}
}
