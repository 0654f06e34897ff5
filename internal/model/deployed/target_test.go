package deployed

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestWhetherAnApplicationWasTakenOffItsTarget(t *testing.T) {
	// ">b" makes b the target, and "rebuild" loses the record. A sync with p is a policy's, and one with A is auto-sync's.
	for story, want := range map[string]bool{
		">a":                           false,
		">a ar >b":                     false,
		">a ar >b br!":                 false,
		">a ar >b br ar":               true,
		">a a >b b a":                  true,
		">a ar >b br! ae":              true,
		">a ar >b br ar-":              true,
		">a ar >b br ar br!":           true,
		">a ar >b br ar br":            false,
		">a ar >b br ar arp":           true,
		">a ar >b br ar >c":            false,
		">a a >b b a >c":               false,
		">a ar >b br >c ar":            true,
		">a a >b b >c a":               true,
		">a ar >b br >c ar >d":         false,
		">a ar >b br ar >c cr >b":      true,
		">a ar >b zr":                  true,
		">a ar >b zo!":                 true,
		">a ar >b ar":                  true,
		">a ar >b zr >c":               false,
		">a ar >b br aol":              true,
		">a ar >b br >a":               false,
		">a ar >c brp":                 false,
		">a ar >c bA":                  false,
		">a a >b b a rebuild":          true,
		">a a >b b z rebuild":          true,
		">a a >b b a >c rebuild":       false,
		">a a >b b >c rebuild":         false,
		">a ar >b br >c ar rebuild":    true,
		">a ar >b br ar >c rebuild":    false,
		">a ar >b br ar rebuild >c cr": false,
	} {
		g, w := NewWithT(t), newWorld()
		var record Record
		for _, word := range strings.Fields(story) {
			switch known := len(w.runs); {
			case word == "rebuild":
				record = Record{}
			case word[0] == '>':
				w.app.Compared.Revisions, w.app.Compared.SourceDigest = []string{word[1:]}, w.app.SourceDigest()
			default:
				if w.sync(word); strings.Contains(word, "A") {
					w.app.State.Operation.Automated, w.app.History[len(w.app.History)-1].Automated = true, true
				}
				if len(w.runs) > known && w.runs[known].Status.Operation != nil {
					w.runs[known].Status.Operation.Before.Target = w.app.TargetDigest()
				}
				if strings.Contains(word, "p") {
					w.runs[known].Spec.Origin = &v1alpha1.Origin{Policy: "p"}
				}
			}
			record = stored(g, Update(record, w.app, w.runs))
		}
		g.Expect(TakenOffTarget(record, w.app)).To(Equal(map[bool]Undoing{true: Undoes, false: UndoesNothing}[want]), story)
	}
}
