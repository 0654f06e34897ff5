package queue

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// cachedElsewhere has the approved content in every cache, and gives its own answer only to a question that passes them by.
type cachedElsewhere struct{ fixture.Contents }

func (c cachedElsewhere) Content(app *argocd.Application, question argocd.Question) content.Content {
	if !question.Afresh || question.After.IsZero() {
		return fixture.Rendered("approved")
	}
	return c.Contents.Content(app, question)
}

func TestAnApprovedRunStartsOnlyWithTheApprovedContent(t *testing.T) {
	approved, failed := fixture.Rendered("approved"), content.Content{State: content.Failed, Why: "connection refused"}
	for name, c := range map[string]struct {
		fresh content.Content
		// asked is how long ago the run began to wait for the rendering, if it has. then is what it has waited for since.
		asked  time.Duration
		then   api.Reason
		digest string
		off    bool
		want   string
	}{
		"it has not asked":          {fresh: approved, want: "VerifyingContent"},
		"the same":                  {fresh: approved, asked: time.Second, want: "turn"},
		"the same, after long":      {fresh: approved, asked: time.Hour, want: "turn"},
		"pending":                   {fresh: content.Content{State: content.Pending}, asked: time.Second, want: "VerifyingContent"},
		"other manifests":           {fresh: fixture.Rendered("other"), asked: time.Second, want: "ContentChanged"},
		"they now differ each time": {fresh: fixture.Rendered(""), asked: time.Second, want: "ContentChanged"},
		"failing":                   {fresh: failed, asked: time.Minute, want: "VerifyingContent"},
		"failing for too long":      {fresh: failed, asked: verifyTimeout, want: "ContentUnverified"},
		"it cannot be rendered":     {asked: time.Second, want: "ContentUnverified"},
		"held up for a moment":      {fresh: approved, asked: time.Minute, then: api.ReasonConcurrencyLimit, want: "turn"},
		"held up for long":          {fresh: approved, asked: verifiedFor, then: api.ReasonSyncWindowClosed, want: "VerifyingContent"},
		"rendering is off":          {off: true, want: "turn"},
		"another key's digest":      {digest: "other.key", want: "turn"},
	} {
		app := fixture.App()
		if !c.off {
			app.Renderer = cachedElsewhere{fixture.Contents{"v1": c.fresh}}
		}
		facts := queueOf(app, "revision: v1, promotion: {content: {revisions: [v1], digest: approved}}")
		run := facts.Waiting[0]
		if c.digest != "" {
			run.Spec.Promotion.Content.Digest = c.digest
		}
		for _, reason := range []api.Reason{api.ReasonVerifyingContent, c.then} {
			if c.asked > 0 && reason != "" {
				lifecycle.Enter(&run.Status.RunStatus, *wait(reason, "Waiting."), 0, now.Add(-c.asked))
			}
		}
		NewWithT(t).Expect(words(facts)).To(Equal(c.want), name)
	}
}
