package yamledit

import (
	"cmp"
	"strconv"
	"strings"
)

// piece is new text in block context. Its head goes where the value was, so that a comment there stays
// on its line; the rest are whole lines that follow.
type piece struct {
	head string
	rest []string
}

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// scalar writes a scalar or an empty collection on one line, in the preferred style if that can hold it.
func (e *editor) scalar(v *value, prefer style, inFlow bool) string {
	switch {
	case v.kind >= listKind:
		return v.brackets()
	case v.kind != stringKind:
		return v.text
	case e.json || prefer == double:
		return doubleQuoted(v.text)
	case prefer != single && canBePlain(v.text, inFlow):
		return v.text
	case (prefer == single || e.quote == single) && printable(v.text):
		return "'" + strings.ReplaceAll(v.text, "'", "''") + "'"
	default:
		return doubleQuoted(v.text)
	}
}

func (e *editor) key(name string, prefer style, inFlow bool) string {
	return e.scalar(&value{kind: stringKind, text: name}, prefer, inFlow)
}

// flowLook is how to write inside brackets.
type flowLook struct {
	keys, values style
	// spread puts each member on a line of its own, one step in from indent.
	spread bool
	indent string
}

func (e *editor) flowValue(v *value, look flowLook) string {
	if v.size() == 0 {
		return e.scalar(v, look.values, true)
	}
	opener, separator, closer := v.brackets()[:1], ","+e.gap(), v.brackets()[1:]
	if look.spread {
		closer = e.eol + look.indent + closer
		look.indent += e.indentStep()
		opener, separator = opener+e.eol+look.indent, ","+e.eol+look.indent
	}
	return opener + e.flowMembers(v.members, separator, look) + closer
}

func (e *editor) flowMembers(members []member, separator string, look flowLook) string {
	parts := make([]string, len(members))
	for i, m := range members {
		parts[i] = e.flowValue(m.value, look)
		if !m.keyed {
			continue
		}
		key, gap := e.key(m.key, look.keys, true), " "
		if strings.HasPrefix(key, `"`) {
			gap = e.gap()
		}
		parts[i] = key + ":" + gap + parts[i]
	}
	return strings.Join(parts, separator)
}

// indentStep is one level of indentation in a file that is laid out like JSON.
func (e *editor) indentStep() string {
	if root := e.docs[0]; root.style == flow && len(root.entries) > 0 && e.startsLine(root.entries[0].start) {
		return strings.TrimPrefix(e.indentation(root.entries[0].start), e.indentation(root.start))
	}
	return "  "
}

// blockLook is how to write a value under a key or a dash.
type blockLook struct {
	column int  // of the key or the dash
	dash   bool // a collection may start on the dash's line
	indent int  // the column of what goes on the lines beneath; 0 for the file's habit
	prefer style
}

func (e *editor) blockValue(v *value, look blockLook) piece {
	if v.size() == 0 {
		if p, ok := e.blockString(v, look); ok {
			return p
		}
		return piece{head: e.scalar(v, look.prefer, false)}
	}
	if look.dash {
		return compact(e.blockMembers(v.members, look.indent, plain, plain))
	}
	return piece{rest: e.blockMembers(v.members, cmp.Or(look.indent, look.column+e.indentFor(v.kind)), plain, plain)}
}

func compact(lines []string) piece {
	return piece{head: strings.TrimLeft(lines[0], " "), rest: lines[1:]}
}

func (e *editor) blockMembers(members []member, column int, keys, items style) []string {
	var lines []string
	for _, m := range members {
		lead, gap, look := "-", max(2, e.dashWidth)-1, blockLook{column: column, prefer: items}
		if m.keyed {
			lead, gap = e.key(m.key, keys, false)+":", 1
		} else if m.value.size() > 0 {
			look.dash, look.indent = true, column+1+gap
		}
		p := e.blockValue(m.value, look)
		if p.head != "" {
			lead += spaces(gap) + p.head
		}
		lines = append(append(lines, spaces(column)+lead), p.rest...)
	}
	return lines
}

// blockString writes a string as a block scalar, if it replaces one or has several lines, and can be one.
func (e *editor) blockString(v *value, look blockLook) (piece, bool) {
	wanted := look.prefer == literal || look.prefer == folded || (look.prefer == plain && strings.Contains(v.text, "\n"))
	if e.quoteLines || !wanted || v.kind != stringKind || strings.TrimSpace(v.text) == "" ||
		!printable(strings.NewReplacer("\n", "", "\t", "").Replace(v.text)) {
		return piece{}, false
	}
	indent := look.indent
	if indent <= look.column {
		indent = look.column + e.indentFor(mapKind)
	}
	head, content := blockHeader(v.text, look.prefer, indent-look.column)
	lines := strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = spaces(indent) + line
		}
	}
	return piece{head: head, rest: lines}, true
}

// blockHeader gives a block scalar's indicators and the content to write beneath them.
func blockHeader(s string, prefer style, indent int) (head, content string) {
	words := strings.TrimRight(s, "\n")
	breaks := s[len(words):]
	head = "|"
	if prefer == folded && !strings.Contains("\n"+s, "\n ") && !strings.Contains("\n"+s, "\n\t") {
		// Folding swallows one line break between two lines of text.
		lines := strings.Split(words, "\n")
		for i, line := range lines[:len(lines)-1] {
			if line != "" {
				lines[i] += "\n"
			}
		}
		head, words = ">", strings.Join(lines, "\n")
	}
	if first := strings.TrimLeft(words, "\n")[0]; first == ' ' || first == '\t' {
		head += strconv.Itoa(indent)
	}
	return head + [...]string{"-", "", "+"}[min(len(breaks), 2)], words + breaks
}
