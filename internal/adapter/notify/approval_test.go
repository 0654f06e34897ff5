package notify

import (
	"strings"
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

func TestAChatIsToldWhatAStepChangesAsFarAsThereIsRoom(t *testing.T) {
	g, run := NewWithT(t), &api.ApplicationSyncSequence{ObjectMeta: fixture.Run(1, "").ObjectMeta}
	review := &api.Review{Applications: 300, Commits: []api.CommitSummary{{Revision: "abc", Subject: "`<!channel>", Author: "bob"}}}
	for range 100 {
		review.Groups = append(review.Groups, api.ReviewGroup{Applications: []string{"shop"}, Images: []api.ImageUpdate{{From: "web:1", To: "web:2"}}})
	}
	run.Status.Pins = []api.Pin{{Revision: "abc"}}
	run.Status.Steps = []api.StepStatus{{
		Name: "prod", Phase: api.StepPending, ApprovalRequestedAt: lifecycle.Stamp(fixture.Epoch), Review: review,
		Applications: []api.ApplicationResult{{Name: "shop", Pins: []api.Count{0}}},
	}}
	text := slackMessageOf(eventsOf(run)[0], "").Text
	g.Expect(text).To(And(
		ContainSubstring("Image: `web:1 → web:2`"), ContainSubstring("Commit: `abc \"'&lt;!channel&gt;\" by bob`"),
		ContainSubstring("• and %d more\n`kubectl syncjob diff appseq/run1 --step prod -n ns`", 300-strings.Count(text, "• `shop`")),
	))
	g.Expect(len(text)).To(BeNumerically("<", 4000))
}
