package checker

import (
	"slices"

	"k8s.io/utils/ptr"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// run is an ApplicationSync as last seen, and what has happened to it. A version is zero until its event.
type run struct {
	*api.ApplicationSync
	created, resumed version
	// began is when its sync did, and synced when Argo CD reported that as a success, at revision.
	began, synced version
	revision      string
	// ended is also set if it has been deleted.
	ended bool
	// editedUnseen is true if it was changed before the controller gave it a place.
	editedUnseen bool
	// passed and unwanted describe the last time that the controller decided to start it.
	passed   []string
	unwanted bool
}

func (r *run) active() bool {
	return !r.ended && (r.began != 0 || r.Status.Phase == api.PhaseRunning || r.Status.Phase == api.PhaseTerminating)
}

func (r *run) held() bool { return r.Spec.Suspend || r.Spec.Cancel || r.DeletionTimestamp != nil }

// unsure reports whether the run admits that its sync may outlast it.
func (r *run) unsure() bool {
	return r.Status.Reason == api.ReasonOutcomeUnknown || r.Status.Reason == api.ReasonTerminationUnconfirmed
}

// precedes reports whether the run must start before another, by what the controller cannot have failed to know.
func (r *run) precedes(other *run) bool {
	older := r.created < other.created && (r.CreationTimestamp.Before(&other.CreationTimestamp) ||
		(r.CreationTimestamp.Equal(&other.CreationTimestamp) && !r.editedUnseen))
	queued := r.Status.Phase == api.PhaseQueued && r.Status.ObservedGeneration == r.Generation
	freeAllAlong := r.resumed < other.created && (r.Spec.NotBefore == nil || r.Spec.NotBefore.Before(&other.CreationTimestamp))
	return older && !r.ended && !r.held() && (queued || freeAllAlong)
}

func engineBegun(status *api.ApplicationSyncStatus) bool {
	return status.Engine != nil && status.StartedAt != nil
}

func (c *checker) seeRun(object *api.ApplicationSync) {
	name := object.Spec.Application
	app, r := c.app(name), c.runs[object.UID]
	if r == nil {
		r = &run{ApplicationSync: object, created: c.now}
		c.runs[object.UID], app.runs = r, append(app.runs, r)
		c.seeChild(r)
	}
	before := r.ApplicationSync
	r.ApplicationSync = object
	if before.Spec.Suspend && !object.Spec.Suspend {
		r.resumed, r.editedUnseen = c.now, before.Status.Queue == nil
	}
	c.seeStart(r, &before.Status)
	if c.checkStatus(name, &before.Status.RunStatus, &object.Status.RunStatus) {
		c.report.Runs[Outcome{object.Status.Phase, object.Status.Reason}]++
		c.checkEnd(r)
		r.ended = true
	}
	if c.event.Deleted {
		c.require(r.ended || r.began == 0, NotStopped, name, "%s disappeared during its sync", r.Name)
		r.ended = true
	}
}

// seeStart notes a decision to start, and the start of a sync by the engine.
func (c *checker) seeStart(r *run, before *api.ApplicationSyncStatus) {
	name, after := r.Spec.Application, &r.Status
	if after.Operation != nil && (before.Operation == nil || !before.Operation.RequestedAt.Equal(after.Operation.RequestedAt.Time)) {
		r.passed, r.unwanted = nil, r.held()
		for _, other := range c.app(name).runs {
			if other.precedes(r) {
				r.passed = append(r.passed, other.Name)
			}
		}
	}
	switch {
	case engineBegun(before):
		c.require(engineBegun(after) && after.Engine.Step >= before.Engine.Step && after.Engine.StartedAt.Equal(&before.Engine.StartedAt),
			DoubleSync, name, "the engine lost the progress of %s", r.Name)
	case engineBegun(after):
		c.begin(r)
	}
}

// begin judges the start of a run's sync.
func (c *checker) begin(r *run) {
	name := r.Spec.Application
	for _, other := range c.app(name).runs {
		// A sequence's child that is created again has the same name.
		c.require(other.Name != r.Name || other.began == 0, DoubleSync, name, "%s was synced twice", r.Name)
		c.require(other == r || !other.active(), Overlap, name, "%s began while %s was %s", r.Name, other.Name, other.Status.Phase)
	}
	c.require(len(r.passed) == 0, OutOfOrder, name, "%s began before %v", r.Name, r.passed)
	c.require(!r.unwanted, NotStopped, name, "%s was started after it had been suspended, cancelled or deleted", r.Name)
	c.require(!r.ended || r.unsure(), NotStopped, name, "%s began after it had ended %s (%s)", r.Name, r.Status.Phase, r.Status.Reason)
	c.require(r.Spec.NotBefore == nil || !r.Spec.NotBefore.After(c.event.Seen), OutOfOrder, name, "%s began before it was due", r.Name)
	c.require(r.Spec.RequestedBy == nil || r.Spec.RequestedBy.Username != c.Stranger, GainedRights, name, "%s was synced for %s", r.Name, c.Stranger)
	r.began = c.now
	c.report.Syncs++
}

// mayApply reports whether the engine has a right to write an image for the run.
func (c *checker) mayApply(r *run, image string) bool {
	return engineBegun(&r.Status) && (!r.ended || (r.unsure() && c.follows(r.Status.FinishedAt.Time))) && !ptr.Deref(r.Spec.DryRun, false) &&
		slices.ContainsFunc(r.Status.Engine.Revisions, func(revision string) bool { return c.Images[revision] == image })
}

func (c *checker) checkEnd(r *run) {
	name, status := r.Spec.Application, &r.Status
	app := c.app(name)
	c.require(app.Operation.run() != r.UID || r.unsure(), NotStopped, name, "%s ended %s (%s) while its operation went on", r.Name, status.Phase, status.Reason)
	c.require(r.began == 0 || status.Operation != nil, Guess, name, "%s ended %s as if it had not been synced", r.Name, status.Reason)
	c.require(r.synced == 0 || (status.Reason != api.ReasonSyncFailed && status.Reason != api.ReasonHookFailed), Guess, name,
		"%s ended %s, and its sync had succeeded", r.Name, status.Reason)
	if status.Phase == api.PhaseSucceeded {
		c.checkSuccess(r, app)
	}
}

func (c *checker) checkSuccess(r *run, app *application) {
	name, revision := r.Spec.Application, r.Status.Revision
	since := r.began
	if r.Status.Engine == nil {
		since = r.synced
		c.require(r.revision == revision, FalseSuccess, name, "%s records %q, and Argo CD synced %q for it", r.Name, revision, r.revision)
	}
	c.require(since != 0, FalseSuccess, name, "%s had no successful sync of its own", r.Name)
	if asked := ptr.Deref(r.Spec.Revision, ""); c.Images[asked] != "" {
		c.require(asked == revision, FalseSuccess, name, "%s asked for %s and records %s", r.Name, asked, revision)
	}
	switch image := c.Images[revision]; {
	case ptr.Deref(r.Spec.DryRun, false):
	case r.Spec.Health != nil && !ptr.Deref(r.Spec.Health.Wait, true):
		c.require(app.ran(image, false, r.began), FalseSuccess, name, "%s succeeded, and %q was not applied", r.Name, image)
	default:
		c.require(app.ran(image, true, since), FalseSuccess, name, "%s succeeded, and %q was not healthy after its sync", r.Name, image)
	}
}
