package vcs

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestCleanPath(t *testing.T) {
	for _, c := range [][3]string{
		{"", "a", "a"}, {".", "./a//b", "a/b"}, {"apps/dev/", "../base/a", "apps/base/a"}, {".github", ".gitignore", ".github/.gitignore"},
	} {
		NewWithT(t).Expect(CleanPath(c[0], c[1])).To(Equal(c[2]))
	}
	for _, c := range [][2]string{
		{"", ""}, {"a", ".."}, {"a", "/b"}, {"/a", "b"}, {"a", "../../b"}, {"..", "a"}, {"", "../a/../.."},
		{".git", "config"}, {"a", ".GiT/x"}, {"", "a/.git"}, {"", "GIT~1/x"}, {"", ".git. /x"}, {"", ".git::$INDEX_ALLOCATION/x"},
		{"", ".g\u200cit/x"}, {"", "\ufeff.git/x"}, {"", `a\b`}, {"", "a\nb"}, {"a\x00", "b"}, {"", strings.Repeat("a", 5000)},
	} {
		NewWithT(t).Expect(CleanPath(c[0], c[1])).Error().To(MatchError(ErrUnsafePath), "%q", c)
	}
}
