package checker

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// sequence is an ApplicationSyncSequence as last seen. Its steps must form a chain, name their Applications, and
// tolerate no failure.
type sequence struct {
	*api.ApplicationSyncSequence
	// syncs has, by Application, the child that is neither a dry run nor a rollback.
	syncs    map[string]*run
	children []*run
}

func (s *sequence) succeeded(app string) bool {
	return s.syncs[app] != nil && s.syncs[app].Status.Phase == api.PhaseSucceeded
}

func (c *checker) seeSequence(object *api.ApplicationSyncSequence) {
	s := c.sequences[object.UID]
	if s == nil {
		s = &sequence{ApplicationSyncSequence: object, syncs: map[string]*run{}}
		c.sequences[object.UID] = s
	}
	before := s.ApplicationSyncSequence
	s.ApplicationSyncSequence = object
	ends := c.checkStatus("", &before.Status.RunStatus, &object.Status.RunStatus)
	for _, child := range s.children {
		c.require((!ends && !c.event.Deleted) || !child.active(), NotStopped, child.Spec.Application, "%s ended while %s was syncing", s.Name, child.Name)
	}
	if !ends {
		return
	}
	c.report.Sequences[Outcome{object.Status.Phase, object.Status.Reason}]++
	if object.Status.Phase != api.PhaseSucceeded {
		return
	}
	for _, step := range object.Spec.Steps {
		for _, app := range step.Applications {
			c.require(s.succeeded(app) && slices.ContainsFunc(object.Status.Pins, func(pin api.Pin) bool { return pin.Revision == s.syncs[app].Status.Revision }),
				FalseSuccess, app, "%s succeeded without a successful sync of its pin", s.Name)
		}
	}
}

// seeChild judges the creation of a run, if a sequence owns it.
func (c *checker) seeChild(r *run) {
	owner := metav1.GetControllerOf(r)
	if owner == nil {
		return
	}
	s, name := c.sequences[owner.UID], r.Spec.Application
	s.children = append(s.children, r)
	switch r.Labels[api.RoleLabel] {
	case api.RoleRollback:
		c.require(s.syncs[name] != nil && !s.syncs[name].unsure(), Guess, name, "%s rolls back a sync that is not known to have happened", r.Name)
	case api.RoleSync:
		s.syncs[name] = r
		for _, step := range s.Spec.Steps {
			if slices.Contains(step.Applications, name) {
				open := slices.DeleteFunc(slices.Clone(step.Applications), func(app string) bool { return s.syncs[app] == nil || s.syncs[app].ended })
				c.require(step.MaxParallel == nil || len(open) <= step.MaxParallel.IntValue(), Overlap, name, "%s syncs %v at once", s.Name, open)
				return
			}
			for _, app := range step.Applications {
				c.require(s.succeeded(app), OutOfOrder, name, "%s came before %s had succeeded", r.Name, app)
			}
		}
	}
}
