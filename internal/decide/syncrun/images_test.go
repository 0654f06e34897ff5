package syncrun

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestAddImages(t *testing.T) {
	var many []string
	for n := range 200 {
		many = append(many, fmt.Sprint("web:", n))
	}
	elsewhere := func(run *api.ApplicationSync) { run.Spec.Observed, run.Status.Operation = &api.ObservedSync{}, nil }
	for name, c := range map[string]struct {
		revision string
		after    time.Duration
		change   func(*api.ApplicationSync)
		images   int
		pending  bool
	}{
		"rendered":            {revision: "v1", images: 1},
		"too many":            {revision: "many", images: api.MaxRunImages},
		"not yet":             {revision: "slow", after: time.Hour, pending: true},
		"and still under way": {revision: "slow", change: func(run *api.ApplicationSync) { run.Status.FinishedAt = nil }},
		"a failure":           {revision: "broken", pending: true},
		"that lasts":          {revision: "broken", after: imagesPatience},
		"no revision":         {},
		"with other sources":  {revision: "v1", change: func(run *api.ApplicationSync) { run.Status.Operation.SourceDigest = "other" }},
		"another Application": {revision: "v1", change: func(run *api.ApplicationSync) { run.Status.Operation.Before.UID = "other" }},
		"observed":            {revision: "many", change: elsewhere, images: api.MaxRunImages},
		"and not in a record": {revision: "v1", change: elsewhere},
	} {
		app, run := fixture.App(), fixture.Synced(0, c.revision, "")
		app.Renderer = fixture.Contents{"v1": fixture.Rendered("x", "web:1"), "many": fixture.Rendered("y", many...), "broken": {State: content.Failed}}
		app.Deployed.Current = &api.Deployment{Version: api.Version{
			Revisions: []string{"many"}, SourceDigest: app.SourceDigest(), ContentDigest: "y", Images: many[:api.MaxImages],
		}}
		if run.Status.Operation.SourceDigest = app.SourceDigest(); c.change != nil {
			c.change(run)
		}
		AddImages(run, app, fixture.Epoch.Add(c.after))
		NewWithT(t).Expect(run.Status).To(And(HaveField("Images", HaveLen(c.images)), HaveField("ImagesPending", c.pending)), name)
	}
}
