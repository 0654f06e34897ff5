package sequence

import (
	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// Judged names the Applications on whose versions a sequence's soaks and checks have given a verdict.
func Judged(sequence *Sequence) []string {
	return applicationsWhere(&sequence.Status, func(i int, _ *v1alpha1.ApplicationResult) bool { return verdictOf(sequence, i) != nil })
}

// WithVerdict returns an Application's record with the sequence's verdict on it, if there is one.
func WithVerdict(record deployed.Record, sequence *Sequence, app string) deployed.Record {
	if i, entry := find(&sequence.Status, app); entry != nil && entry.Phase == v1alpha1.StepSucceeded {
		if verdict := verdictOf(sequence, i); verdict != nil {
			return deployed.Judge(record, revisionsOf(&sequence.Status, entry), *verdict)
		}
	}
	return record
}

func verdictOf(sequence *Sequence, i int) *v1alpha1.GateVerdict {
	step, definition := &sequence.Status.Steps[i], DefinitionOf(sequence)
	if step.FinishedAt == nil || i >= len(definition.Steps) || !definition.judgesAfterSync(i) {
		return nil
	}
	verdict := &v1alpha1.GateVerdict{Sequence: sequence.Name, Step: step.Name, At: *step.FinishedAt}
	switch {
	case GateFailed(step):
		verdict.Failure = step.Reason
	case step.Phase != v1alpha1.StepSucceeded, step.Reason == v1alpha1.ReasonAlreadySucceeded:
		return nil
	}
	return verdict
}
