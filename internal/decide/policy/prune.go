package policy

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const maxListed = 100

func (a *advance) pruning() v1alpha1.PrunePolicy {
	return ptr.Deref(a.spec.Prune, v1alpha1.PrunePolicy{})
}

// extraneous returns the resources that are in the cluster, and not in the target. One that the Application is to
// ignore leaves it Synced.
func (m *member) extraneous() []v1alpha1.ResourceRef {
	return m.resources(func(r argocd.Resource) bool { return r.OutOfSync && r.Extraneous && !m.app.Compared.Synced })
}

// listPrunes drops the resources that are back or gone, and starts the cooldown of those that have left. A resource has
// left only once the revision without it is deployed.
func (m *member) listPrunes() {
	entry, extraneous := m.entry, m.extraneous()
	entry.PendingPrunes = slices.DeleteFunc(entry.PendingPrunes, func(pending v1alpha1.PendingPrune) bool {
		return !m.pruning().Enabled || !slices.Contains(extraneous, pending.ResourceRef)
	})
	if update := &entry.Update; len(extraneous) == 0 && !update.Due && update.Held != v1alpha1.ReasonRolledBack &&
		update.Run != nil && update.Run.Trigger == v1alpha1.TriggerPrune {
		update.Failures, update.Held = 0, "" // Whatever became of that run, nothing is left of its work.
	}
	if !m.pruning().Enabled {
		return
	}
	for _, resource := range extraneous {
		listed := slices.ContainsFunc(entry.PendingPrunes, func(pending v1alpha1.PendingPrune) bool { return pending.ResourceRef == resource })
		if !listed && m.atTarget() && m.pruneRoom > 0 && len(entry.PendingPrunes) < maxListed {
			m.pruneRoom--
			// Rounded up, so that no cooldown is cut short.
			entry.PendingPrunes = append(entry.PendingPrunes, v1alpha1.PendingPrune{ResourceRef: resource, Since: *lifecycle.Stamp(m.now.Add(time.Second))})
		}
	}
	for i := range entry.PendingPrunes {
		pending := &entry.PendingPrunes[i]
		pending.Deadline = metav1.NewTime(pending.Since.Add(m.pruning().Cooldown.Or(15 * time.Minute)).Truncate(time.Second))
	}
}

// forgetPrunes ends the cooldowns, for what is deployed now may have the resources.
func (m *member) forgetPrunes() {
	m.entry.PendingPrunes = nil
	if line := &m.entry.Update; open(line) && line.Run.Trigger == v1alpha1.TriggerPrune {
		line.Run.Outdated = true
	}
}

func (m *member) notePruned(resources []v1alpha1.ResourceRef) {
	for i := range m.entry.PendingPrunes {
		pending := &m.entry.PendingPrunes[i]
		pending.Tried = pending.Tried || slices.Contains(resources, pending.ResourceRef)
	}
}

// tooMuchToPrune reports whether so much has left Git that it may be a mistake.
func (m *member) tooMuchToPrune() bool {
	left := len(m.extraneous())
	return left > int(cmp.Or(m.pruning().MaxResources, 20)) || (left > 0 && !slices.ContainsFunc(m.app.Resources, func(r argocd.Resource) bool { return !r.Extraneous }))
}

// prune creates a run that deletes the resources whose time is up and no others, and reports whether it has.
func (m *member) prune() bool {
	if !m.atTarget() || m.entry.Update.Due || m.tooMuchToPrune() {
		return false
	}
	var due []v1alpha1.ResourceRef
	var latest time.Time
	for _, pending := range m.entry.PendingPrunes {
		if !pending.Tried && m.reached(pending.Deadline.Time) {
			due, latest = append(due, pending.ResourceRef), slices.MaxFunc([]time.Time{latest, pending.Deadline.Time}, time.Time.Compare)
		}
	}
	// The file may be back in a commit that Argo CD has not seen yet.
	if len(due) == 0 || !m.freshSince(latest) {
		return false
	}
	revisions := m.deployed.Revisions
	if m.spec.Update == v1alpha1.UpdateManual {
		revisions = nil // It may wait for days. Without a pin it reads Git when it starts, and deletes nothing that is back.
	}
	m.create(&m.entry.Update, v1alpha1.TriggerPrune, revisions, due)
	return true
}
