package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// verdict is where an Application stands.
type verdict struct {
	state v1alpha1.ApplicationState
	lifecycle.State
}

func failed(reason v1alpha1.Reason, format string, args ...any) *verdict {
	return &verdict{v1alpha1.StateError, say(reason, format, args...)}
}

func progressing(reason v1alpha1.Reason, format string, args ...any) *verdict {
	return &verdict{v1alpha1.StateProgressing, say(reason, format, args...)}
}

func outOfSync(reason v1alpha1.Reason, format string, args ...any) *verdict {
	return &verdict{v1alpha1.StateOutOfSync, say(reason, format, args...)}
}

// standing is Synced only if nothing else can be said.
func (m *member) standing(promotion *promotion) *verdict {
	if found := cmp.Or(
		m.underWay(), m.captureStanding(promotion), promotion.standingOf(m), m.trouble(&m.entry.Update, true), m.trouble(&m.entry.Upkeep, false),
		m.incomplete(), m.difference(), m.leftovers(),
	); found != nil {
		return found
	}
	switch health := cmp.Or(m.app.Health.Status, argocd.Unknown); {
	case !m.app.Compared.Synced:
		return outOfSync(v1alpha1.ReasonDriftUnknown, "Argo CD calls it OutOfSync, and names no resource.")
	case health == argocd.Degraded:
		return failed(v1alpha1.ReasonDegraded, "It matches its target, and is Degraded.")
	case health != argocd.Healthy:
		return progressing(v1alpha1.ReasonWaitingForHealth, "It matches its target, and is %s.", health)
	default:
		return &verdict{v1alpha1.StateSynced, say(v1alpha1.ReasonHealthy, "It matches %s, and is Healthy.", m.target())}
	}
}

func (m *member) target() string { return argocd.Abbreviate(m.app.Compared.Revisions...) }

func (m *member) underWay() *verdict {
	created := slices.IndexFunc(m.out.Syncs, func(run *v1alpha1.ApplicationSync) bool { return run.Spec.Application == m.entry.Name })
	switch run := m.activeRun(); {
	case run != nil:
		return progressing(v1alpha1.ReasonSyncing, "Run %s is under way.", run.Name)
	case m.app.Requested != nil:
		return progressing(v1alpha1.ReasonApplicationBusy, "A sync that was started elsewhere is under way.")
	case created >= 0 && !m.out.Syncs[created].Spec.Suspend:
		return progressing(v1alpha1.ReasonSyncing, "Run %s is under way.", m.out.Syncs[created].Name)
	case created >= 0, open(&m.entry.Update):
		run := m.entry.Update.Run
		return outOfSync(v1alpha1.ReasonSuspended, "The %s run waits for a person: kubectl syncjob resume %s", run.Trigger, run.Name)
	default:
		return nil
	}
}

// trouble says what has gone wrong with a line's runs, or why it is held.
func (a *advance) trouble(line *v1alpha1.Attempts, update bool) *verdict {
	var last string
	if run := line.Run; run != nil {
		last = fmt.Sprintf("Run %s ended %s (%s).", run.Name, run.Phase, run.Reason)
		if refusal := a.Refused[run.Name]; refusal != nil {
			last = fmt.Sprintf("Run %s could not be created: %s.", run.Name, lifecycle.Clip(refusal.Error(), 250))
		}
	}
	switch {
	case line.Held == v1alpha1.ReasonRolledBack:
		return outOfSync(line.Held, "It was taken off its target, and is left so until the next commit.")
	case line.Held == v1alpha1.ReasonOutcomeUnknown:
		return failed(line.Held, "%s Look at the Application. The policy goes on with the next commit.", last)
	case line.Held != "" && update:
		return outOfSync(line.Held, "%s The policy goes on with the next commit.", last)
	case line.Failures == 0 && line.Owed:
		return outOfSync(v1alpha1.ReasonSyncIncomplete, "A run has failed, and none has succeeded since.")
	case line.Failures == 0:
		return nil
	case a.gaveUp(line):
		return failed(v1alpha1.ReasonFailureLimit, "%s After %d failures, the policy waits for a new commit, or a change of its spec.", last, line.Failures)
	case line.Run != nil && line.Run.Trigger == v1alpha1.TriggerSchedule:
		return failed(v1alpha1.ReasonBackingOff, "%s The schedule tries again.", last)
	default:
		return failed(v1alpha1.ReasonBackingOff, "%s The next try is not before %s.", last, a.retryAt(line).UTC().Format(time.RFC3339))
	}
}

// standingOf says what the policy's sequence means for an Application, unless that has passed its step.
func (p *promotion) standingOf(m *member) *verdict {
	if p == nil {
		return nil
	}
	step, entry := p.result(m.entry.Name)
	switch passed := step != nil && step.Phase == v1alpha1.StepSucceeded && entry.Phase == v1alpha1.StepSucceeded && entry.Rollback == ""; {
	case p.out.Sequence != nil:
		return outOfSync(v1alpha1.ReasonNewRevision, "Sequence %s is to take it to its target.", p.out.Sequence.Name)
	case p.waitsForAnother(m):
		return outOfSync(v1alpha1.ReasonRolledBack, "No sequence starts while Application %q is rolled back. That takes a commit to it, or a sync of its target.",
			p.rolledBack.entry.Name)
	case passed:
		return nil
	case open(p.line) && entry != nil && entry.Phase != "":
		return progressing(v1alpha1.ReasonSyncing, "Sequence %s is at its step %s.", p.latest.Name, step.Name)
	case open(p.line):
		return outOfSync(cmp.Or(p.latest.Status.Reason, v1alpha1.ReasonWaitingForController), "Sequence %s has not come to it yet.", p.latest.Name)
	case m.app.Compared.Synced && (entry == nil || (entry.Phase == v1alpha1.StepSkipped && !sequence.GateFailed(step))):
		return nil
	default:
		return p.trouble(p.line, true)
	}
}

// waitsForAnother reports whether another Application's rollback is what keeps this one from its target.
func (p *promotion) waitsForAnother(m *member) bool {
	return p.rolledBack != nil && p.rolledBack != m && p.line.Due && !open(p.line) && !m.app.Compared.Synced && !m.comparable()
}

// captureStanding says what becomes of a change to a listed resource.
func (m *member) captureStanding(promotion *promotion) *verdict {
	capture, changed := &m.entry.Capture, m.listedIn(v1alpha1.CaptureChanged)
	line := &capture.Attempts
	switch run := m.writeBack(); {
	case open(line) && run != nil:
		return progressing(cmp.Or(run.Status.Reason, v1alpha1.ReasonWaitingForController), "Write-back %s is under way, and syncs wait for it. %s", run.Name, run.Status.Message)
	case slices.ContainsFunc(m.out.Captures, func(run *v1alpha1.ApplicationWriteBack) bool { return run.Spec.Application == m.entry.Name }):
		return progressing(v1alpha1.ReasonCommitting, "Write-back %s is under way, and syncs wait for it.", line.Run.Name)
	case capture.UnseenSince != nil:
		return progressing(v1alpha1.ReasonNotCompared, "Waiting for Argo CD to compare it with what was captured.")
	case len(changed) == 0 || m.captureWouldResume(promotion):
		return nil
	}
	found := outOfSync(v1alpha1.ReasonDrifted, "It is yet to be captured.")
	switch _, err := syncplan.GitSource(m.app, m.spec.Capture.Source); {
	case !m.WriteBackOn:
		found = failed(v1alpha1.ReasonDrifted, "It cannot be captured: the controller has --write-back off.")
	case err != nil:
		found = failed(v1alpha1.ReasonInvalidSpec, "It cannot be captured: %v.", err)
	case m.captureFight():
		found = failed(v1alpha1.ReasonFight, "It keeps changing: %d captures were committed in quick succession, and the policy has stopped. "+
			"Find the other controller, or use ignoreDifferences; then change the policy's spec.", capture.Commits)
	default:
		found = cmp.Or(m.trouble(line, true), found)
	}
	found.Message = fmt.Sprintf("Changed in the cluster: %s. %s Syncs that would undo it wait; kubectl syncjob sync %s discards it.", some(changed), found.Message, m.entry.Name)
	return found
}

// incomplete says that a sync has left the Application between revisions. Argo CD's Synced does not show a failed hook.
func (m *member) incomplete() *verdict {
	partial := m.entry.Partial
	if partial == nil || (!partial.Failed && m.app.Compared.Synced) {
		return nil
	}
	return outOfSync(v1alpha1.ReasonSyncIncomplete, "The sync of %s has failed or was selective, and no full one has succeeded since.",
		partial.StartedAt.UTC().Format(time.RFC3339))
}

// difference says why resources differ from the target.
func (m *member) difference() *verdict {
	differing, triggers := m.differing(), m.spec.Triggers
	heals := triggers.Drift && (m.judging() || !triggers.NewRevision) // Otherwise the target's run is a moment away.
	switch {
	case m.comparable() && len(differing) == 0, m.app.Compared.Synced:
		return nil
	case m.comparable() && m.fighting():
		return failed(v1alpha1.ReasonFight, "Something keeps changing %s back: it was healed %d times in a row. The policy has stopped healing. "+
			"Find the other controller, or use ignoreDifferences; then change the policy's spec.", some(differing), m.entry.Heals)
	case m.comparable() && m.entry.Capture.Diverged && len(m.listedIn(v1alpha1.CaptureChecked)) > 0:
		return outOfSync(v1alpha1.ReasonDrifted, "Changed in the cluster: %s. The deployed revision lacks a capture, so what spec.capture lists is not healed "+
			"before a full sync: kubectl syncjob sync %s", some(differing), m.entry.Name)
	case m.comparable() && !m.maySync():
		return outOfSync(v1alpha1.ReasonDrifted, "Changed in the cluster: %s. To heal that takes the verb sync.", some(differing))
	case m.comparable():
		return outOfSync(v1alpha1.ReasonDrifted, "Changed in the cluster: %s.", some(differing))
	case heals && m.deployed == nil:
		return outOfSync(v1alpha1.ReasonDriftUnknown, "No full sync of it is on record, so there is no revision to heal it to.")
	case heals:
		return outOfSync(v1alpha1.ReasonDriftUnknown, "Its target has moved to %s, or its source or destination has changed, so Argo CD cannot tell drift "+
			"from what is not deployed yet. Nothing is healed; a schedule can apply the deployed revision again.", m.target())
	default:
		return outOfSync(v1alpha1.ReasonNewRevision, "Its target, %s, is not deployed.", m.target())
	}
}

// leftovers says what becomes of the resources that have left Git.
func (m *member) leftovers() *verdict {
	extraneous := m.extraneous()
	waiting := slices.DeleteFunc(slices.Clone(m.entry.PendingPrunes), func(pending v1alpha1.PendingPrune) bool { return pending.Tried })
	switch {
	case len(extraneous) == 0:
		return nil
	case !m.pruning().Enabled:
		return outOfSync(v1alpha1.ReasonPruneDisabled, "No longer in Git, and kept because spec.prune is off: %s.", some(extraneous))
	case m.tooMuchToPrune():
		return failed(v1alpha1.ReasonPruneNeedsPerson, "%d of its %d resources have left Git, so none is deleted. If that is meant: kubectl syncjob sync %s --prune",
			len(extraneous), len(m.app.Resources), m.entry.Name)
	case len(waiting) > 0:
		return outOfSync(v1alpha1.ReasonPrunePending, "No longer in Git: %s. The first is deleted at %s, unless it comes back.",
			some(extraneous), waiting[0].Deadline.UTC().Format(time.RFC3339))
	case len(m.entry.PendingPrunes) > 0:
		return outOfSync(v1alpha1.ReasonPruneSkipped, "Still there after pruning, as with Prune=false or a finalizer: %s.", some(extraneous))
	default:
		return outOfSync(v1alpha1.ReasonPrunePending, "No longer in Git: %s. The cooldown has not begun.", some(extraneous))
	}
}

func some(resources []v1alpha1.ResourceRef) string {
	const shown = 3
	var names []string
	for _, resource := range resources[:min(len(resources), shown)] {
		names = append(names, lifecycle.Clip(syncplan.Describe(resource), 80))
	}
	if more := len(resources) - shown; more > 0 {
		names = append(names, fmt.Sprint("and ", more, " more"))
	}
	return strings.Join(names, ", ")
}

// EventType returns the type of the Event that announces a status.
func EventType(status *v1alpha1.ApplicationSyncPolicyStatus) string {
	if status.Progress == "" || slices.ContainsFunc(status.Applications, func(entry v1alpha1.PolicyApplication) bool { return entry.State == v1alpha1.StateError }) {
		return corev1.EventTypeWarning
	}
	return corev1.EventTypeNormal
}
