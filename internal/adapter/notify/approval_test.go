package notify

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestAStepThatAsksAgainIsANewEvent(t *testing.T) {
	g, run := NewWithT(t), &api.ApplicationSyncSequence{ObjectMeta: fixture.Run(1, "").ObjectMeta}
	r := receiver(g, "")
	run.Annotations = map[string]string{r.Annotation(): "approval-prod"}
	run.Status.Steps = []api.StepStatus{{Name: "prod", Phase: api.StepPending, ApprovalRequestedAt: lifecycle.Stamp(fixture.Epoch)}}
	g.Expect(r.Owed(run, fixture.Epoch)).To(BeEmpty())
	run.Status.Steps[0].AskedAgain = 1
	g.Expect(r.Owed(run, fixture.Epoch)).To(HaveExactElements(HaveField("ID()", "run1-approval-prod.1")))
}
