package health

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// second returns the zero time for 0.
func second(n int) time.Time {
	if n == 0 {
		return time.Time{}
	}
	return fixture.Epoch.Add(time.Duration(n) * time.Second)
}

func TestWhenAnInquiryIsMade(t *testing.T) {
	for name, c := range map[string]struct {
		found                     bool
		last, passAt, now, wakeAt int
		made                      bool
	}{
		"at once, in a long wait":      {passAt: 60, now: 1, made: true, wakeAt: 11},
		"at the end of a short wait":   {passAt: 3, now: 1, wakeAt: 3},
		"at once, while unhealthy":     {now: 1, made: true, wakeAt: 11},
		"not again so soon":            {last: 1, passAt: 60, now: 2, wakeAt: 11},
		"not again for what was found": {found: true, last: 1, passAt: 60, now: 30, wakeAt: 60},
		"nor while unhealthy":          {found: true, last: 1, now: 30},
		"but at the end":               {found: true, last: 59, passAt: 60, now: 60, made: true, wakeAt: 70},
		"and then no more":             {found: true, last: 60, passAt: 60, now: 90},
		"after a pause, if that fails": {last: 60, passAt: 60, now: 61, wakeAt: 70},
	} {
		t.Run(name, func(t *testing.T) {
			g, web := NewWithT(t), []v1alpha1.ResourceRef{ref("web")}
			doubt := Doubt{request: argocd.Request{Resources: web}, inquiredAt: second(c.last)}
			if !c.found {
				doubt.open = web
			}
			inquiry, wakeAt := doubt.Inquiry(second(c.passAt), second(c.now))
			g.Expect(inquiry != nil).To(Equal(c.made))
			g.Expect(wakeAt).To(Equal(second(c.wakeAt)))
		})
	}
}

func TestAnAnswerCountsOnlyFromBetweenTheSyncAndNow(t *testing.T) {
	for at, want := range map[int]argocd.HealthStatus{0: argocd.Healthy, 5: argocd.Healthy, 15: argocd.Missing, 25: argocd.Healthy} {
		app, _ := status("Healthy web~ web:created")
		app.State.Operation.InquiredAt = second(at)
		sync := Sync{Content: app.Compared.Content, EndedAt: second(10)}
		NewWithT(t).Expect(sync.Judge(app, second(20)).Status).To(Equal(want), "second %d", at)
	}
}

func TestAnInquiryHidesNothingFromAutoSync(t *testing.T) {
	for deployed, renamed := range map[string]bool{"synced": false, "earlier": true} {
		app, _ := status("Healthy web~ config @next")
		app.Deployed.Current = &v1alpha1.Deployment{Version: v1alpha1.Version{Revisions: []string{deployed}, SourceDigest: app.SourceDigest()}}
		sync := Sync{Content: argocd.Content{Revisions: []string{"synced"}}}
		inquiry, _ := sync.Judge(app, second(1)).Doubt.Inquiry(second(1), second(1))
		NewWithT(t).Expect(*inquiry).To(And(HaveField("DryRun", true), HaveField("Revisions", ConsistOf("synced")),
			HaveField("Resources", ConsistOf(ref("web"))), HaveField("RenameSources", renamed)))
	}
}
