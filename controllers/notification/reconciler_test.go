package notification

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestAnEndWaitsBrieflyForItsImages(t *testing.T) {
	g, run := NewWithT(t), fixture.Synced(1, "v1", "")
	g.Expect(imagesDue(run)).To(BeZero())
	run.Status.ImagesPending = true
	g.Expect(imagesDue(run)).To(Equal(run.Status.FinishedAt.Add(imagesPatience)))
	run.CreationTimestamp = metav1.NewTime(fixture.Epoch.Add(time.Hour))
	g.Expect(imagesDue(run)).To(Equal(run.CreationTimestamp.Add(imagesPatience)), "an observed run")
}
