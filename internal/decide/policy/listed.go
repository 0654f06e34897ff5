package policy

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Argo CD says only that a resource differs, not in which field or on whose side. So the policy remembers, of each that
// spec.capture lists, whether it was the cluster that changed. A change made in Git is deployed, never captured away.

// checkLasts is how long a write-back that has found nothing to commit vouches for a resource.
const checkLasts = 30 * time.Second

// stateOf is empty for a resource of which nothing is known.
func (m *member) stateOf(listed v1alpha1.ResourceRef) v1alpha1.CaptureState {
	for _, resource := range m.entry.Capture.Resources {
		if resource.ResourceRef == listed {
			return resource.State
		}
	}
	return ""
}

func (m *member) listedIn(state v1alpha1.CaptureState) (refs []v1alpha1.ResourceRef) {
	for _, resource := range m.entry.Capture.Resources {
		if resource.State == state {
			refs = append(refs, resource.ResourceRef)
		}
	}
	return refs
}

// mark gives resources another state. An empty one forgets them.
func (m *member) mark(listed []v1alpha1.ResourceRef, state v1alpha1.CaptureState) {
	resources := m.entry.Capture.Resources
	for i := range resources {
		if slices.Contains(listed, resources[i].ResourceRef) {
			resources[i].State = state
		}
	}
	m.entry.Capture.Resources = slices.DeleteFunc(resources, func(r v1alpha1.CapturedResource) bool { return r.State == "" })
}

func (m *member) uncaptured() bool { return len(m.listedIn(v1alpha1.CaptureChanged)) > 0 }

// justSynced reports whether Argo CD's comparison may be from before a sync.
func (m *member) justSynced() bool {
	state := m.app.State
	return m.app.Requested != nil || (state != nil && !m.reached(state.FinishedAt.Add(driftSettle)))
}

// differsByDrift reports whether whatever differs from the target was changed in the cluster.
func (m *member) differsByDrift() bool {
	if m.captureUnsynced() {
		return m.reappliable() && slices.Equal(m.entry.Capture.Revisions, m.app.Compared.Revisions)
	}
	return m.atTarget() || m.comparable()
}

// noteListed brings the states of the listed resources up to date.
func (m *member) noteListed() {
	capture := &m.entry.Capture
	if m.spec.Capture == nil || capture.UnseenSince != nil {
		return
	}
	blind, target := m.justSynced(), m.targetDigest()
	var resources []v1alpha1.CapturedResource
	for _, entry := range m.spec.Capture.Resources {
		listed := entry.Resource
		if slices.ContainsFunc(resources, func(r v1alpha1.CapturedResource) bool { return r.ResourceRef == listed }) {
			continue
		}
		was := m.stateOf(listed)
		state := m.nextState(listed, was, blind, target == capture.Target)
		if state == v1alpha1.CaptureChanged && was != state {
			m.noteChange()
		}
		if state != "" {
			resources = append(resources, v1alpha1.CapturedResource{ResourceRef: listed, State: state})
		}
	}
	if capture.Resources, capture.Target = resources, target; !m.uncaptured() {
		capture.Failures, capture.Held = 0, ""
	}
	if capture.CommittedAt != nil && (!m.captureFight() || !m.uncaptured()) && m.reached(capture.CommittedAt.Add(fightWindow)) {
		capture.Commits, capture.CommittedAt = 0, nil
	}
}

func (m *member) nextState(listed v1alpha1.ResourceRef, was v1alpha1.CaptureState, blind, sameTarget bool) v1alpha1.CaptureState {
	selected := func(r argocd.Resource) bool { return !r.Extraneous && syncplan.Selects(listed, r.ResourceRef) }
	differs := slices.ContainsFunc(m.app.Resources, func(r argocd.Resource) bool { return selected(r) && r.OutOfSync })
	switch {
	case !slices.ContainsFunc(m.app.Resources, selected):
		return ""
	case was == v1alpha1.CaptureChanged && (differs || blind):
		return was
	case blind:
		return ""
	case !differs:
		return v1alpha1.CaptureMatching
	case was == v1alpha1.CaptureChecked && sameTarget:
		return was
	case was == v1alpha1.CaptureMatching && sameTarget, m.differsByDrift():
		return v1alpha1.CaptureChanged
	default:
		return ""
	}
}

// noteChange supersedes the runs that wait, since they would undo it.
func (m *member) noteChange() {
	for _, line := range []*v1alpha1.Attempts{&m.entry.Update, &m.entry.Upkeep} {
		if run := m.runOf(line); open(line) && line.Run.Trigger != v1alpha1.TriggerPrune && run != nil && run.Status.Operation == nil {
			line.Run.Outdated = true
		}
	}
	if m.captureFight() {
		m.entry.Capture.CommittedAt = lifecycle.Stamp(m.now)
	}
}

// expireChecks is for just before a sync. A listed field can change unseen while the resource differs in another.
func (m *member) expireChecks() {
	if run := m.entry.Capture.Run; run != nil && run.FinishedAt != nil && m.now.Sub(run.FinishedAt.Time) > checkLasts {
		m.mark(m.listedIn(v1alpha1.CaptureChecked), v1alpha1.CaptureChanged)
	}
}

// mayOverwrite reports whether a full sync would undo no change that the policy knows it has to capture.
func (m *member) mayOverwrite() bool {
	m.expireChecks()
	return !m.capturing()
}

// unchecked reports whether a resource that differs may do so in a listed field.
func (m *member) unchecked(resource v1alpha1.ResourceRef) bool {
	capture := &m.entry.Capture
	vouched := !capture.Diverged && capture.Run != nil && capture.Run.Phase.Finished()
	return m.spec.Capture != nil && slices.ContainsFunc(m.spec.Capture.Resources, func(entry v1alpha1.Capture) bool {
		return syncplan.Selects(entry.Resource, resource) && (!vouched || m.stateOf(entry.Resource) != v1alpha1.CaptureChecked)
	})
}

// healable returns the resources that differ, but for those that a heal could rob of a value to capture, or of a captured one.
func (m *member) healable() []v1alpha1.ResourceRef {
	if !m.entry.Capture.Diverged {
		m.expireChecks()
	}
	return slices.DeleteFunc(m.differing(), m.unchecked)
}
