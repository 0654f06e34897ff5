package forge

import (
	"regexp"
	"strings"
	"unicode"
)

// Limits in bytes. Titles and bodies fit the strictest forge.
const (
	maxTitle   = 255
	maxBody    = 60_000
	maxMessage = 400
	maxError   = 700
)

func clip(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// An indented line is no quick action, unless it is the first, which GitLab may trim.
var quickAction = regexp.MustCompile(`(\A[\s\v\x00]*|[\r\n]\x00*)/`)

// withoutQuickActions keeps GitLab from running a line such as /merge with the token's rights. Markdown hides the
// backslash, except in a code block. Those get one too, since a wrong guess at where a block ends would run a command.
func withoutQuickActions(text string) string { return quickAction.ReplaceAllString(text, `$1\/`) }
