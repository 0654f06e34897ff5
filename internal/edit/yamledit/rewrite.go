package yamledit

import (
	"cmp"
	"slices"
	"strings"
)

// editor collects the splices that turn a source into the wanted text. All offsets are the source's.
type editor struct {
	*source
	manner
	splices []splice
	line    int // of the first value that changes
}

// manner holds the liberties that an edit may take when the usual text would not read back right.
type manner struct {
	// quoteLines writes no block scalar, which would swallow a comment or blank lines beneath it.
	quoteLines bool
	// endLine adds the missing last line break, which a block scalar that is left last needs.
	endLine bool
}

type splice struct {
	from, to int
	text     string
}

// rewrite gives the file's content with one document changed to want.
func (s *source) rewrite(index int, want *value) ([]byte, error) {
	line, expected := 0, slices.Clone(s.docs)
	expected[index] = &node{value: want}
	for _, m := range []manner{{}, {quoteLines: true}, {quoteLines: true, endLine: true}} {
		e := &editor{source: s, manner: m}
		root := s.docs[index]
		if err := e.change(nil, entry{node: root, start: root.start, lead: -1}, want); err != nil {
			return nil, err
		}
		content := e.content()
		if len(content) > MaxFileBytes {
			return nil, refuse(s.name, e.line, "the file would grow past the limit of %d bytes", MaxFileBytes)
		}
		if after, err := parse(File{Name: s.name, Content: content}); err == nil && slices.EqualFunc(after.docs, expected, sameValue) {
			return content, nil
		}
		line = e.line
	}
	return nil, refuse(s.name, line, "the edit would not read back as just that change; simplify the text here, or the value")
}

func sameValue(a, b *node) bool { return a.value.equal(b.value) }

func (e *editor) splice(from, to int, text string) {
	e.splices = append(e.splices, splice{from, max(from, to), text})
}

func (e *editor) insertLines(at int, lines []string) {
	if len(lines) > 0 {
		e.splice(at, at, strings.Join(lines, e.eol)+e.eol)
	}
}

func (e *editor) content() []byte {
	e.closeOpenBlock()
	// Insertions at one offset keep their order, which is from the innermost value outwards.
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out strings.Builder
	out.WriteString(e.bom)
	done := 0
	for _, s := range e.splices {
		out.WriteString(e.slice(done, s.from))
		out.WriteString(s.text)
		done = max(done, s.to)
	}
	out.WriteString(e.from(done))
	content := out.String()
	if e.unended && !e.endLine {
		content = strings.TrimSuffix(strings.TrimSuffix(content, "\n"), "\r")
	}
	return []byte(content)
}

// closeOpenBlock marks the file's last block scalar as having no final line break, if lines are added after it.
func (e *editor) closeOpenBlock() {
	n := e.openBlock
	if n == nil || slices.ContainsFunc(e.splices, func(s splice) bool { return s.from <= n.body && n.body < s.to }) {
		return
	}
	if slices.ContainsFunc(e.splices, func(s splice) bool { return s.from == len(e.text) }) {
		end := e.headerEnd(n.body)
		e.splice(n.body, end, strings.NewReplacer("+", "", "-", "").Replace(e.slice(n.body, end))+"-")
	}
}
