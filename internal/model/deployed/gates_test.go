package deployed

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestWhatContentHasPassed(t *testing.T) {
	approved := v1alpha1.GateVerdict{Gates: v1alpha1.Gates{Approvals: 1}}
	soaked := v1alpha1.GateVerdict{Gates: v1alpha1.Gates{Soak: v1alpha1.NewDuration(time.Minute), Checks: []string{"smoke/1"}}}
	failed := v1alpha1.GateVerdict{Failure: v1alpha1.ReasonDegraded}
	for name, c := range map[string]struct {
		history string
		// verdicts are given on the deployment of b, in order.
		verdicts              []v1alpha1.GateVerdict
		approved, soaked, bad bool
	}{
		"nothing":                        {"b=y", nil, false, false, false},
		"passes add up":                  {"b=y", []v1alpha1.GateVerdict{soaked, approved}, true, true, false},
		"a failure ends them":            {"b=y", []v1alpha1.GateVerdict{soaked, approved, failed}, false, false, true},
		"an approval overrules none":     {"b=y", []v1alpha1.GateVerdict{failed, approved}, false, false, true},
		"a soak does":                    {"b=y", []v1alpha1.GateVerdict{approved, failed, soaked}, false, true, false},
		"under another commit":           {"b=y c=y", []v1alpha1.GateVerdict{soaked}, false, true, false},
		"other content":                  {"b=y c=z", []v1alpha1.GateVerdict{soaked}, false, false, false},
		"what a rollback returns to":     {"b=y c=z:back d=y", []v1alpha1.GateVerdict{soaked}, false, true, false},
		"not what had been rolled back":  {"a=x b=y:back c=x d=y", []v1alpha1.GateVerdict{soaked}, false, false, false},
		"a failure outlasts the version": {"a=x b=y:back c=x d=y", []v1alpha1.GateVerdict{failed}, false, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			g, record := NewWithT(t), withTimeline(Record{}, marked(c.history))
			for _, verdict := range c.verdicts {
				record = Judge(record, []string{"b"}, verdict)
				g.Expect(Judge(record, []string{"b"}, verdict)).To(Equal(record), "to give a verdict again changes nothing")
			}
			version := record.Current.Version
			verdict := Verdict(record, version)
			g.Expect([]bool{Passed(record, version, approved.Gates), Passed(record, version, soaked.Gates), verdict != nil && verdict.Failure != ""}).
				To(Equal([]bool{c.approved, c.soaked, c.bad}))
			g.Expect(Passed(record, version, v1alpha1.Gates{Checks: []string{"smoke/2"}})).To(BeFalse())
		})
	}
}
