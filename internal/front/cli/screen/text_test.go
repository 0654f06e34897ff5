package screen

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTextCannotDriveATerminal(t *testing.T) {
	var out strings.Builder
	New(&out).Print(Line{Red.Of("a\x1b[2Jb\u009bc\r\nd\u202ee\u2028f\x9bg 日本")})
	NewWithT(t).Expect(out.String()).To(Equal("a[2Jbc  de f\ufffdg 日本\n"))
}

func TestTable(t *testing.T) {
	var out strings.Builder
	New(&out).Print(Table([]Line{Row("é\x00", "", "b", ""), Row("long", "", "c", "d"), Row("a line of its own")})...)
	NewWithT(t).Expect(out.String()).To(Equal("é      b\nlong   c   d\na line of its own\n"))
}
