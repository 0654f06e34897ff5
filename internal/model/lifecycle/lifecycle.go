// Package lifecycle is what all kinds of run share: phases, conditions, the timeline, and the time to live.
package lifecycle

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// State is a phase with its cause.
type State struct {
	Phase   v1alpha1.Phase
	Reason  v1alpha1.Reason
	Message string
}

// Newf returns a state with a formatted message, on one line and cut to fit a status.
func Newf(phase v1alpha1.Phase, reason v1alpha1.Reason, format string, args ...any) State {
	words := strings.FieldsFunc(fmt.Sprintf(format, args...), func(r rune) bool { return r == ' ' || unicode.IsControl(r) })
	return State{phase, reason, Clip(strings.Join(words, " "), v1alpha1.MaxMessageLength)}
}

// Current returns the state that a status is in.
func Current(status *v1alpha1.RunStatus) State {
	return State{status.Phase, status.Reason, status.Message}
}

// RunOf returns the parts that all kinds of run share. They are nil for an object that is no run.
func RunOf(object metav1.Object) (*v1alpha1.RunSpec, *v1alpha1.RunStatus) {
	switch run := object.(type) {
	case *v1alpha1.ApplicationSync:
		return &run.Spec.RunSpec, &run.Status.RunStatus
	case *v1alpha1.ApplicationSyncSequence:
		return &run.Spec.RunSpec, &run.Status.RunStatus
	case *v1alpha1.ApplicationWriteBack:
		return &run.Spec.RunSpec, &run.Status.RunStatus
	default:
		return nil, nil
	}
}

// Finished reports whether a run of any kind has ended.
func Finished(object metav1.Object) bool {
	_, status := RunOf(object)
	return status != nil && status.Phase.Finished()
}

// InDoubt reports whether a run that ended for this reason left its effect unknown.
func InDoubt(reason v1alpha1.Reason) bool {
	return reason == v1alpha1.ReasonOutcomeUnknown || reason == v1alpha1.ReasonTerminationUnconfirmed
}

// Enter moves a status to a state, unless it has finished. attempt is the current try at the work, or 0.
func Enter(status *v1alpha1.RunStatus, state State, attempt int32, now time.Time) {
	if status.Phase.Finished() {
		return
	}
	status.Phase, status.Reason, status.Message = state.Phase, state.Reason, state.Message
	record(status, v1alpha1.HistoryEntry{
		Time: *v1alpha1.NewInstant(now), Phase: state.Phase, Reason: state.Reason, Message: state.Message, Attempt: attempt,
	})
	if state.Phase.Finished() {
		status.FinishedAt = Stamp(now)
		if status.StartedAt != nil {
			status.Duration = status.FinishedAt.Sub(status.StartedAt.Time).String()
		}
	}
	setConditions(status, now)
}

// Observe marks the status as describing a generation. Finished runs need it too: `kubectl wait` ignores a condition
// that is behind.
func Observe(status *v1alpha1.RunStatus, generation int64) {
	status.ObservedGeneration = generation
	for i := range status.Conditions {
		status.Conditions[i].ObservedGeneration = generation
	}
}

func record(status *v1alpha1.RunStatus, entry v1alpha1.HistoryEntry) {
	if n := len(status.History); n > 0 {
		if last := status.History[n-1]; last.Phase == entry.Phase && last.Reason == entry.Reason && last.Attempt == entry.Attempt {
			return
		}
	}
	status.History = append(status.History, entry)
	if excess := len(status.History) - v1alpha1.MaxHistory; excess > 0 {
		status.History = slices.Delete(status.History, 1, 1+excess)
	}
}

func setConditions(status *v1alpha1.RunStatus, now time.Time) {
	holding := []string{v1alpha1.ConditionReconciling}
	if status.Phase.Finished() {
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionReconciling)
		holding = []string{v1alpha1.ConditionFailed, v1alpha1.ConditionStalled, v1alpha1.ConditionFinished}
		if status.Phase == v1alpha1.PhaseSucceeded {
			holding = []string{v1alpha1.ConditionComplete, v1alpha1.ConditionFinished}
		}
	}
	for _, condition := range holding {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type:               condition,
			Status:             metav1.ConditionTrue,
			Reason:             string(status.Reason),
			Message:            status.Message,
			LastTransitionTime: *Stamp(now),
			ObservedGeneration: max(status.ObservedGeneration, 0),
		})
	}
}

// Cancellation returns how a run must end because it is a restored copy, or its owner has cancelled or deleted it, or nil.
func Cancellation(object metav1.Object, spec *v1alpha1.RunSpec) *State {
	switch restored := Restored(object); {
	case restored != nil:
		return restored
	case spec.Cancel && object.GetAnnotations()[v1alpha1.SupersededAnnotation] != "":
		return &State{v1alpha1.PhaseCancelled, v1alpha1.ReasonSuperseded, "The run's policy has cancelled it, because a newer revision has come or somebody has deployed another one."}
	case spec.Cancel:
		return &State{v1alpha1.PhaseCancelled, v1alpha1.ReasonCancelled, "The run was cancelled."}
	case object.GetDeletionTimestamp() != nil:
		return &State{v1alpha1.PhaseCancelled, v1alpha1.ReasonDeleted, "The run was deleted."}
	default:
		return nil
	}
}

// Expiry returns when a finished run's time to live ends. It is zero if there is none.
func Expiry(spec *v1alpha1.RunSpec, status *v1alpha1.RunStatus) time.Time {
	if spec.TTLSecondsAfterFinished == nil || status.FinishedAt == nil {
		return time.Time{}
	}
	return status.FinishedAt.Add(time.Duration(*spec.TTLSecondsAfterFinished) * time.Second)
}

// Stamp returns t as it will be read back from the API server.
func Stamp(t time.Time) *metav1.Time { return new(metav1.NewTime(t.Truncate(time.Second))) }

// Earliest returns the earlier of two times, where zero means never.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}

// Clip cuts text to at most limit characters. Text from outside must pass through it, or the API server could refuse
// the status and the run would never end.
func Clip(text string, limit int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}
