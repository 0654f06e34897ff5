package git

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"
)

const (
	maxPathBytes   = 4096
	maxBranchBytes = 1024
)

var (
	hexDigits = regexp.MustCompile(`^[0-9a-fA-F]+$`)
	// NTFS ignores trailing dots and spaces, has streams after a colon, and knows .git as git~1 too.
	gitDirectory = regexp.MustCompile(`(?i)^(\.git|git~1)[. ]*(:.*)?$`)
)

// CleanPath joins a directory of a repository and a file's path from there.
// It returns ErrUnsafePath unless the result is inside the repository and outside .git.
func CleanPath(dir, file string) (string, error) {
	for _, part := range []string{dir, file} {
		if problem := pathProblem(part); problem != "" {
			return "", unsafePath(part, problem)
		}
	}
	joined := path.Join(".", dir, file)
	switch {
	case joined == ".":
		return "", unsafePath(file, "names no file")
	case joined == ".." || strings.HasPrefix(joined, "../"):
		return "", unsafePath(joined, "leaves the repository")
	}
	return joined, nil
}

func pathProblem(name string) string {
	switch {
	case len(name) > maxPathBytes:
		return "is too long"
	case path.IsAbs(name):
		return "is absolute"
	case strings.Contains(name, `\`) || hasControl(name):
		return "has a backslash or a control character"
	}
	for component := range strings.SplitSeq(name, "/") {
		if gitDirectory.MatchString(strings.Map(dropInvisible, component)) {
			return "enters .git"
		}
	}
	return ""
}

// dropInvisible drops format characters, some of which HFS+ ignores in names.
func dropInvisible(c rune) rune {
	if unicode.Is(unicode.Cf, c) {
		return -1
	}
	return c
}

func unsafePath(name, problem string) error {
	return fmt.Errorf("%w: %s %s", ErrUnsafePath, quote(name), problem)
}

// ValidBranch returns ErrInvalid unless git accepts the name for a branch.
func ValidBranch(name string) error {
	valid := len(name) <= maxBranchBytes && name != "HEAD" && name != "@" &&
		!strings.HasPrefix(name, "-") && !strings.HasSuffix(name, ".") &&
		!strings.Contains(name, "..") && !strings.Contains(name, "@{") &&
		!strings.ContainsAny(name, ` ~^:?*[\`) && !hasControl(name)
	for component := range strings.SplitSeq(name, "/") {
		if component == "" || component[0] == '.' || strings.HasSuffix(component, ".lock") {
			valid = false
		}
	}
	if !valid {
		return fmt.Errorf("%w: %s is not a branch name", ErrInvalid, quote(name))
	}
	return nil
}

// validSHA is all that stands between a caller's text and git's revision syntax.
func validSHA(sha string) error {
	hex := hexDigits.MatchString(sha)
	switch {
	case hex && len(sha) == 40:
		return nil
	case hex && len(sha) == 64:
		return errNotSHA1
	default:
		return fmt.Errorf("%w: %s is not a full commit ID", ErrInvalid, quote(sha))
	}
}

func hasControl(text string) bool { return strings.ContainsFunc(text, unicode.IsControl) }
