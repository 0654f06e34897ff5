package yamledit

import "strings"

// reshapeBlock removes and adds entries of a block collection, of which at least one stays.
// An entry takes the comments within and beside it along; those above it stay.
func (e *editor) reshapeBlock(n *node, r reshaping) {
	first := 0
	if !e.startsLine(n.body) && r.dropped[0] {
		// What follows moves up to the dash.
		for r.dropped[first] {
			first++
		}
		e.splice(n.body, e.skipWhite(e.lineEnd(n.entries[first-1].end())), "")
	}
	for i := first; i < len(n.entries); i++ {
		if r.dropped[i] {
			e.splice(e.lineStart(n.entries[i].start), e.nextLine(n.entries[i].end()), "")
		}
	}
	if len(r.added) == 0 {
		return
	}
	column, neighbour := e.column(n.body), n.entries[max(0, r.after)]
	keys, items := plain, quoting(neighbour.node)
	if neighbour.key != nil {
		keys, items = keyQuoting(n), plain
	}
	lines := e.blockMembers(r.added, column, keys, items)
	if r.after < 0 {
		e.splice(n.body, n.body, strings.Join(lines, e.eol)[column:]+e.eol+spaces(column))
		return
	}
	at := e.nextLine(neighbour.end())
	// Comments that are indented further belong to the neighbour.
	for next := e.skipSpaces(at); e.at(next) == '#' && next-at > column; next = e.skipSpaces(at) {
		at = e.nextLine(at)
	}
	e.insertLines(at, lines)
}

func quoting(n *node) style {
	if n.style == single || n.style == double {
		return n.style
	}
	return plain
}

// keyQuoting gives the quotes that all keys of a map have, if they do.
func keyQuoting(n *node) style {
	common := plain
	for i, at := range n.entries {
		if at.key == nil || (i > 0 && quoting(at.key) != common) {
			return plain
		}
		common = quoting(at.key)
	}
	return common
}

// flowLookAt gives the look of text that goes in or next to an entry of a flow collection.
func (e *editor) flowLookAt(parent *node, at entry) flowLook {
	look := flowLook{values: quoting(at.node)}
	if parent != nil && parent.entries[0].key != nil {
		look.keys = quoting(parent.entries[0].key)
	}
	if e.json || look.keys == double {
		// Other tools may read this as JSON, whatever the file is called.
		look.spread, look.indent = e.startsLine(at.start), e.indentation(at.start)
		if at.node.style != plain || at.node.value.kind != stringKind {
			look.values = double
		}
	}
	return look
}

// commented tells whether a flow collection may hold a comment, which rewriting it whole would lose.
func (e *editor) commented(n *node) bool {
	body := e.slice(n.body, n.end)
	return !e.json && n.style == flow && strings.Contains(body, "#") && strings.ContainsAny(body, "\r\n")
}

// commaAfter gives the offset of an entry's comma, or -1.
func (e *editor) commaAfter(at entry) int {
	if i := e.skipBlank(at.end()); e.at(i) == ',' {
		return i
	}
	return -1
}

// ownsLines tells whether an entry, with its comma and comment, has its lines to itself.
func (e *editor) ownsLines(at entry) bool {
	end := e.skipSpaces(at.end())
	if e.at(end) == ',' {
		end++
	}
	return e.startsLine(at.start) && e.endsLine(end)
}

// reshapeFlow removes and adds entries between brackets. A trailing comma stays, and none appears.
func (e *editor) reshapeFlow(n *node, r reshaping) {
	last := r.lastKept()
	for i, at := range n.entries {
		if r.dropped[i] {
			e.dropFlowEntry(at, i > last)
		}
	}
	if last < 0 {
		e.splice(n.body+1, n.body+1, e.flowMembers(r.added, ", ", flowLook{}))
		return
	}
	trailing := e.commaAfter(n.entries[len(n.entries)-1]) >= 0
	if len(r.added) > 0 && e.addFlowEntries(n, r, trailing || r.after < last) {
		return
	}
	if comma := e.commaAfter(n.entries[last]); comma >= 0 && !trailing {
		e.splice(comma, comma+1, "")
	}
}

func (e *editor) dropFlowEntry(at entry, atEnd bool) {
	from, to, comma := at.start, at.end(), e.commaAfter(at)
	switch {
	case e.ownsLines(at):
		from, to = e.lineStart(from), e.nextLine(to)
	case atEnd:
		from = e.backSpaces(from)
	case comma == e.skipSpaces(to):
		to = e.skipSpaces(comma + 1)
	}
	e.splice(from, to, "")
	if comma >= to {
		e.splice(comma, comma+1, "")
	}
}

// addFlowEntries tells whether it wrote whole lines, which need the comma of the entry before them.
func (e *editor) addFlowEntries(n *node, r reshaping, commaLast bool) bool {
	neighbour := n.entries[max(0, r.after)]
	look := e.flowLookAt(n, neighbour)
	separator := "," + e.gap()
	indent := e.indentation(neighbour.start)
	if e.startsLine(neighbour.start) {
		separator = "," + e.eol + indent
	}
	text := e.flowMembers(r.added, separator, look)
	comma := e.commaAfter(neighbour)
	switch {
	case r.after < 0:
		e.splice(neighbour.start, neighbour.start, text+separator)
		return false
	case !e.ownsLines(neighbour) || comma > e.lineEnd(neighbour.end()):
		e.splice(neighbour.end(), neighbour.end(), separator+text)
		return false
	case comma < 0:
		e.splice(neighbour.end(), neighbour.end(), ",")
	}
	if commaLast {
		text += ","
	}
	e.insertLines(e.nextLine(neighbour.end()), []string{indent + text})
	return true
}
