package yamledit

import (
	"strings"
	"unicode/utf8"
)

// text is a file's content, with moves from one byte offset to another. No move leaves it.
type text string

func isBreak(b byte) bool { return b == '\n' || b == '\r' }

// isNewline includes the three line breaks that the YAML parser keeps from YAML 1.1.
func isNewline(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || isNewline(r) }

func (t text) at(i int) byte {
	if i < 0 || i >= len(t) {
		return 0
	}
	return t[i]
}

func (t text) from(i int) string { return string(t[min(i, len(t)):]) }

func (t text) slice(from, to int) string { return string(t[min(from, to, len(t)):min(to, len(t))]) }

// until gives the offset of the first rune from i on for which stop holds.
func (t text) until(i int, stop func(rune) bool) int {
	if n := strings.IndexFunc(t.from(i), stop); n >= 0 {
		return i + n
	}
	return len(t)
}

func (t text) lineStart(i int) int { return strings.LastIndexAny(t.slice(0, i), "\r\n") + 1 }

func (t text) lineEnd(i int) int {
	return t.until(i, func(r rune) bool { return r == '\n' || r == '\r' })
}

func (t text) nextLine(i int) int {
	i = t.lineEnd(i)
	if strings.HasPrefix(t.from(i), "\r\n") {
		return i + 2
	}
	return min(i+1, len(t))
}

func (t text) lineOf(i int) int {
	before := t.slice(0, i)
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

func (t text) column(i int) int { return i - t.lineStart(i) }

func (t text) skipSpaces(i int) int {
	return t.until(i, func(r rune) bool { return r != ' ' && r != '\t' })
}

func (t text) backSpaces(i int) int { return len(strings.TrimRight(t.slice(0, i), " \t")) }

func (t text) skipWhite(i int) int { return t.until(i, func(r rune) bool { return !isSpace(r) }) }

// skipBlank passes white space and comments.
func (t text) skipBlank(i int) int {
	for i = t.skipWhite(i); t.at(i) == '#'; {
		i = t.skipWhite(t.until(i, isNewline))
	}
	return i
}

func (t text) startsLine(i int) bool {
	i = t.backSpaces(i)
	return i == 0 || isBreak(t.at(i-1))
}

// endsLine tells whether at most a comment follows i on its line.
func (t text) endsLine(i int) bool {
	next := t.at(t.skipSpaces(i))
	return next == '#' || isBreak(next)
}

// indentation is the white space before i, which starts its line.
func (t text) indentation(i int) string { return t.slice(t.backSpaces(i), i) }

// quotedEnd gives the end of the quoted scalar that starts at i.
func (t text) quotedEnd(i int) int {
	quote := t.at(i)
	for i++; i < len(t); i++ {
		switch {
		case quote == '"' && t[i] == '\\', quote == '\'' && t[i] == '\'' && t.at(i+1) == '\'':
			i++
		case t[i] == quote:
			return i + 1
		}
	}
	return len(t)
}

// unquotedEnd gives the end of a plain or block scalar. Folding changes only white space,
// so the scalar ends where the other characters of its content run out.
func (t text) unquotedEnd(i int, content string) int {
	for _, r := range content {
		if !isSpace(r) {
			i = t.skipWhite(i) + utf8.RuneLen(r)
		}
	}
	return min(i, len(t))
}

// headerEnd gives the end of a block scalar's indicators, such as |2-.
func (t text) headerEnd(i int) int {
	return t.until(i+1, func(r rune) bool { return !strings.ContainsRune("+-123456789", r) })
}

// blockEnd gives the end of the last line of a block scalar, which is blank if the content ends in blank lines.
func (t text) blockEnd(header int, content string) int {
	words := strings.TrimRightFunc(content, isSpace)
	end := t.lineEnd(t.unquotedEnd(t.lineEnd(header), words))
	blank := strings.Count(strings.TrimSuffix(content[len(words):], "\n"), "\n")
	if words == "" && content != "" {
		blank++
	}
	for range blank {
		end = t.lineEnd(t.nextLine(end))
	}
	return end
}

// cursor turns the parser's lines and columns, which count runes, into offsets.
// Nodes come in the order of the text, so it only moves forward, and one long line costs no more than many.
type cursor struct{ offset, line, column int }

func (c *cursor) seek(t text, line, column int) int {
	for c.offset < len(t) && (c.line < line || (c.line == line && c.column < column)) {
		r, size := utf8.DecodeRuneInString(t.from(c.offset))
		c.offset += size
		c.column++
		if isNewline(r) && (r != '\r' || t.at(c.offset) != '\n') {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.offset
}
