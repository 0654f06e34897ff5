package diff

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"
	"go.yaml.in/yaml/v3"
)

// contextLines is how many unchanged lines are shown around a change.
const contextLines = 3

// Text returns the hunks of a unified diff between two forms of a resource. It hides the values of Secrets, and what
// the mask adds.
func Text(before, after []map[string]any, mask Mask) string {
	was, is := hide(before, after, mask.annotations)
	return hunks(edits(linesOf(was, mask), linesOf(is, mask)))
}

func linesOf(objects []any, mask Mask) (lines []string) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	for _, object := range objects {
		_ = encoder.Encode(object) // Decoded JSON always encodes.
	}
	_ = encoder.Close() // It fails only without any object.
	for line := range strings.Lines(visible(mask.replace(text.String()))) {
		lines = append(lines, line)
	}
	return lines
}

// visible spells out the characters that YAML lets pass, but that would steer a terminal, reorder text or not show.
func visible(text string) string {
	var spelled strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&spelled, `\u%04X`, r)
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

var signs = map[diffmatchpatch.Operation]string{diffmatchpatch.DiffEqual: " ", diffmatchpatch.DiffDelete: "-", diffmatchpatch.DiffInsert: "+"}

// edits returns the lines of both sides, each behind its sign.
func edits(before, after []string) (signed []string) {
	// The library compares characters, so each distinct line becomes one. They begin above the surrogates, which are none.
	const first = 0xE000
	codes := map[string]rune{}
	next := rune(first)
	encode := func(lines []string) (encoded []rune) {
		for _, line := range lines {
			if codes[line] == 0 {
				codes[line], next = next, next+1
			}
			encoded = append(encoded, codes[line])
		}
		return encoded
	}
	was, is := encode(before), encode(after)
	// After a second the library settles for a diff that is right but not the shortest.
	parts := diffmatchpatch.New().DiffMainRunes(was, is, false)
	if next > unicode.MaxRune {
		parts = []diffmatchpatch.Diff{{Type: diffmatchpatch.DiffDelete, Text: string(was)}, {Type: diffmatchpatch.DiffInsert, Text: string(is)}}
	}
	for _, part := range parts {
		for range part.Text {
			var line string
			if part.Type != diffmatchpatch.DiffInsert {
				line, before = before[0], before[1:]
			}
			if part.Type != diffmatchpatch.DiffDelete {
				line, after = after[0], after[1:]
			}
			signed = append(signed, signs[part.Type]+line)
		}
	}
	return signed
}

// hunks keeps the lines that are near a change, and gives each stretch its header.
func hunks(signed []string) string {
	shown := make([]bool, len(signed)+1)
	for i, line := range signed {
		for near := max(i-contextLines, 0); line[0] != ' ' && near < min(i+contextLines+1, len(signed)); near++ {
			shown[near] = true
		}
	}
	var text strings.Builder
	var start, was, is, wasAtStart, isAtStart int
	for i, line := range signed {
		if i == 0 || !shown[i-1] {
			start, wasAtStart, isAtStart = i, was, is
		}
		if line[0] != '+' {
			was++
		}
		if line[0] != '-' {
			is++
		}
		if shown[i] && !shown[i+1] {
			fmt.Fprintf(&text, "@@ -%s +%s @@\n%s", span(wasAtStart, was), span(isAtStart, is), strings.Join(signed[start:i+1], ""))
		}
	}
	return text.String()
}

// span names the lines after the first count, up to the second. An empty span is named by the line before it.
func span(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }
