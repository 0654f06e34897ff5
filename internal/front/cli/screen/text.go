// Package screen writes lines, tables and a live view. All text is cleaned as it is written, so that nothing which a
// user or Argo CD has put into a run can drive the terminal or forge a line of a log.
package screen

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Style is how a span looks on a terminal, as an ANSI code.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Span is text of one style.
type Span struct {
	Text  string
	Style Style
}

// Of returns the text in this style.
func (s Style) Of(text string) Span { return Span{text, s} }

// Line is a line of output, or a row of a table.
type Line []Span

// Linef returns a plain line.
func Linef(format string, args ...any) Line { return Row(fmt.Sprintf(format, args...)) }

// Row returns a plain span for each cell.
func Row(cells ...string) Line {
	row := make(Line, len(cells))
	for i, cell := range cells {
		row[i].Text = cell
	}
	return row
}

// Clean turns line breaks and tabs into spaces, and drops the other control characters and those that reorder text.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !Unsafe(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return -1
		}
	}, text)
}

// Unsafe reports whether a terminal could take a character for something other than text.
func Unsafe(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Table aligns the spans of the rows as columns. A row's last span may run past its column.
func Table(rows []Line) []Line {
	const gap = 3
	width := func(cell Span) int { return utf8.RuneCountInString(Clean(cell.Text)) }
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:max(len(row)-1, 0)] {
			widths[i] = max(widths[i], width(cell))
		}
	}
	lines := make([]Line, len(rows))
	for n, row := range rows {
		for i, cell := range row {
			if lines[n] = append(lines[n], cell); i < len(row)-1 && widths[i] > 0 {
				lines[n] = append(lines[n], Plain.Of(strings.Repeat(" ", widths[i]-width(cell)+gap)))
			}
		}
	}
	return lines
}

// Indent moves lines to the right.
func Indent(lines []Line) []Line {
	moved := make([]Line, len(lines))
	for i, line := range lines {
		moved[i] = append(Row("  "), line...)
	}
	return moved
}

func (l Line) render(styled bool) string {
	var text strings.Builder
	for _, span := range l {
		if clean := Clean(span.Text); styled && span.Style != Plain && clean != "" {
			text.WriteString("\x1b[" + string(span.Style) + "m" + clean + "\x1b[0m")
		} else {
			text.WriteString(clean)
		}
	}
	return strings.TrimRight(text.String(), " ")
}

// String returns the line without styles.
func (l Line) String() string { return l.render(false) }
