package lifecycle

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestWhichRunsAreRestored(t *testing.T) {
	for name, c := range map[string]struct {
		mark, restore string
		evidence      string
		unmarked      bool
	}{
		"a new run":                             {unmarked: true},
		"one with its own mark":                 {mark: "own"},
		"one with another's mark":               {mark: "other", evidence: api.UIDAnnotation},
		"one that Velero has from before marks": {restore: "nightly", evidence: veleroLabel},
		"one that Velero has only labelled":     {mark: "own", restore: "nightly"},
	} {
		t.Run(name, func(t *testing.T) {
			g, run := NewWithT(t), &metav1.ObjectMeta{UID: "own"}
			if c.mark != "" {
				run.Annotations = map[string]string{api.UIDAnnotation: c.mark}
			}
			if c.restore != "" {
				run.Labels = map[string]string{veleroLabel: c.restore}
			}
			g.Expect(Unmarked(run)).To(Equal(c.unmarked))
			if end := Cancellation(run, &api.RunSpec{}); c.evidence == "" {
				g.Expect(end).To(BeNil())
			} else {
				g.Expect(end).To(And(HaveField("Reason", api.ReasonRestored), HaveField("Message", ContainSubstring(c.evidence))))
			}
		})
	}
}
