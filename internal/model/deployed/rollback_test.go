package deployed

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// marked returns a timeline from words such as "b=y:back", oldest first: a revision, its digest, and marks.
// A mark that is not known is an image.
func marked(line string) (all []v1alpha1.Deployment) {
	for _, word := range slices.Backward(strings.Fields(line)) {
		var d v1alpha1.Deployment
		marks := strings.Split(word, ":")
		revision, digest, _ := strings.Cut(marks[0], "=")
		d.Revisions, d.ContentDigest = []string{revision}, digest
		for _, mark := range marks[1:] {
			switch mark {
			case "back":
				d.RolledBack = true
			case "degraded":
				d.HealthFailure = v1alpha1.ReasonDegraded
			case "healthy":
				d.HealthySince = &metav1.Time{}
			case "gate":
				d.Gate = &v1alpha1.GateVerdict{Failure: v1alpha1.ReasonCheckFailed}
			case "passed":
				d.Gate = &v1alpha1.GateVerdict{}
			case "failed":
				d.Incomplete = v1alpha1.IncompleteFailed
			case "hook":
				d.Images = append(d.Images, "migrate:v1")
			default:
				d.Images = append(d.Images, "registry:5000/web:"+mark)
			}
		}
		all = append(all, d)
	}
	return all
}

func TestLastGood(t *testing.T) {
	revision := func(d *v1alpha1.Deployment) string {
		if d == nil {
			return ""
		}
		return d.Revisions[0]
	}
	for _, test := range []struct{ history, want, passedOver string }{
		{history: ""},
		{history: "a=x:failed"},
		{history: "a=x b=x"},
		{history: "a=x b=y c=y d=y", want: "a"},
		{history: "a=x b=x c=y", want: "b"},
		{history: "a=x:v1 b=y:v1", want: "a"},
		{history: "a=x b=y c=z:failed", want: "b"},
		{history: "a=x b=y c=y:failed", want: "a"},
		{history: "a=x b=y c=z:failed d=y:failed", want: "b"},

		// What speaks against content under one commit does so under all, until it has passed again.
		{history: "a=x b=y c=y:degraded d=z", want: "a"},
		{history: "a=x b=y:degraded c=y d=z", want: "a"},
		{history: "a=x b=y:degraded c=y:healthy d=z", want: "c"},
		{history: "a=x b=y:degraded c=y:healthy e=y d=z", want: "e"},
		{history: "a=x b=y:gate c=y:healthy d=z", want: "a"},
		{history: "a=x b=y:gate c=y:passed d=z", want: "c"},
		{history: "a=x b=y:passed c=y:degraded d=z", want: "a"},
		{history: "a=x b=y:back:healthy a=x c=y d=z", want: "a"},
		{history: "a=x b=y:back a=x c=y:healthy d=z", want: "c"},
		{history: "a=x b=y:back a=x"},
		{history: "a=x b=x:back c=y:back a=x d=z", want: "a"},

		// Without digests, the images have to do.
		{history: "a b c", want: "b"},
		{history: "a=x b=y c", want: "b"},
		{history: "a:v1 b:v2 c:v2 d:v2", want: "a", passedOver: "c"},
		{history: "a=x:v1 b=y:v2 c:v2", want: "a", passedOver: "b"},
		{history: "a=x:v1:hook b=y:v2:hook c:v2", want: "a", passedOver: "b"},
		{history: "a:v1 b:v2:hook c:v2", want: "b"},
		{history: "a:v1 b:v1:v2 c:v2", want: "a", passedOver: "b"},
		{history: "a:v0 b:v1 c:v1:v2", want: "b"},
		{history: "a:v1 b:v2 c:v2:degraded d:v3", want: "a", passedOver: "b"},
		{history: "a:v1 b:v2 c:v2:failed", want: "b"},
		{history: "a:v1 b:v1", want: "a"},
	} {
		t.Run(test.history, func(t *testing.T) {
			good, passedOver := LastGood(withTimeline(Record{}, marked(test.history)))
			NewWithT(t).Expect([]string{revision(good), revision(passedOver)}).To(Equal([]string{test.want, test.passedOver}))
		})
	}
}

func TestUnrelatedCommitsDoNotPushOutTheLastGoodVersion(t *testing.T) {
	for _, test := range []struct{ start, repeat, want string }{
		{"a=x b=y", "%d=y:healthy", "a"},
		{"a=x b=y:gate c=y d=z", "%d=z", "a"},
		{"a=x b=y:degraded c=y:healthy e=y d=z", "%d=z", "e"},
		{"a:v1 b:v2", "%d:v2", "a"},
		{"a b", "%d", "48"},
		{"a=x b=y", "%[1]d=%[1]d", "48"},
	} {
		t.Run(test.start+" "+test.repeat, func(t *testing.T) {
			g, record := NewWithT(t), withTimeline(Record{}, marked(test.start))
			for n := range 50 {
				record = withTimeline(record, append(marked(fmt.Sprintf(test.repeat, n)), Timeline(record)...))
			}
			good, _ := LastGood(record)
			g.Expect(good).To(HaveField("Revisions", ConsistOf(test.want)))
			g.Expect(record.Previous).To(HaveLen(v1alpha1.MaxPreviousDeployments))
			g.Expect(record.Previous[alwaysKept-1].Revisions).To(ConsistOf("39"))
		})
	}
}

func TestTheLastGoodVersionOutlastsRunsThatAreFoldedAgain(t *testing.T) {
	app, contents := fixture.App(), fixture.Contents{}
	app.Renderer = contents
	var record Record
	var runs []*v1alpha1.ApplicationSync
	for n := 1; n <= 40; n++ {
		revision := fmt.Sprint("r", n)
		contents[revision] = fixture.Rendered(fmt.Sprint(min(n, 2)))
		run := fixture.Synced(n, revision, "")
		run.Status.Operation.SourceDigest = app.SourceDigest()
		runs = append(runs, run)
		record = WithContent(Update(record, app, runs), app)
	}
	good, _ := LastGood(record)
	NewWithT(t).Expect(good).To(HaveField("Revisions", ConsistOf("r1")))
}
