package queue

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	// verifiedFor is how long a rendering vouches for a run that something else holds up.
	verifiedFor = 10 * time.Minute
	// verifyTimeout is how long a rendering that fails is tried again.
	verifyTimeout = 5 * time.Minute
)

// approvedContent passes a run only if what was approved still renders the same. The same revisions need not: a remote
// base, a chart's dependency or a plugin's input can change. It comes before the limits, so that it takes no room.
func approvedContent(c *candidate) *lifecycle.State {
	promotion := c.Run.Spec.Promotion
	if promotion == nil || promotion.Content == nil || c.App.Renderer == nil || c.App.Key.Foreign(promotion.Content.Digest) {
		return nil
	}
	verifying := wait(v1alpha1.ReasonVerifyingContent, "Rendering Application %q again, to check that its manifests are those that were approved.", c.App.Name)
	since, begun := verifyingSince(&c.Run.Status.RunStatus, c.now)
	if !begun {
		c.wakeAt(c.now.Add(100 * time.Millisecond)) // The wait's own entry in the timeline dates the question.
		return verifying
	}
	question := c.App.At(promotion.Content.Revisions)
	question.After, question.Afresh = since, true
	switch rendered, deadline := c.App.Render(question), since.Add(verifyTimeout); {
	case rendered.Digest == promotion.Content.Digest:
		return nil
	case rendered.State == content.Pending:
		return verifying
	case rendered.State == content.Rendered:
		return cancel(v1alpha1.ReasonContentChanged, "The approved revisions now give Application %q other manifests. Nothing was synced.", c.App.Name)
	case rendered.State == content.Failed && c.now.Before(deadline):
		c.wakeAt(deadline)
		return wait(v1alpha1.ReasonVerifyingContent, "Cannot check that Application %q has the approved manifests, and will try until %s: %s.",
			c.App.Name, deadline.UTC().Format(time.RFC3339), rendered.Why)
	default:
		return cancel(v1alpha1.ReasonContentUnverified, "Could not check that Application %q has the approved manifests: %s. Nothing was synced.",
			c.App.Name, rendered.Why)
	}
}

// verifyingSince returns when the run last began to wait for the rendering, unless it has gone on and that is too long ago.
func verifyingSince(status *v1alpha1.RunStatus, now time.Time) (time.Time, bool) {
	for _, entry := range slices.Backward(status.History) {
		if entry.Reason == v1alpha1.ReasonVerifyingContent {
			return entry.Time.Time, status.Reason == entry.Reason || now.Sub(entry.Time.Time) < verifiedFor
		}
	}
	return time.Time{}, false
}
