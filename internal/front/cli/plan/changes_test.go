package plan

import (
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/internal/model/diff"
)

func TestABranchIsPlannedAsGitHasItNow(t *testing.T) {
	g := NewWithT(t)
	pinned := Source{Name: "release", Revision: "a1", Resolution: Exact}
	stale := Source{Name: "main", Revision: "b1", Resolution: LastRefresh}
	app := Application{Sources: []Source{pinned, stale, {Name: "next", Resolution: Unresolved}}}
	g.Expect(app.wanted()).To(HaveExactElements("a1", "main", "next"))

	app.setChanges(&diff.Application{Outcome: diff.Unknown, To: diff.Version{Revisions: app.wanted()}})
	g.Expect(app.Sources[1]).To(Equal(stale))

	app.setChanges(&diff.Application{Outcome: diff.Same, To: diff.Version{Revisions: []string{"a1", "b2", "c1"}}})
	g.Expect(app.Sources).To(HaveExactElements(pinned,
		Source{Name: "main", Revision: "b2", Resolution: Current}, Source{Name: "next", Revision: "c1", Resolution: Current}))
}
