package lifecycle

import "syncjob.argoproj.io/syncjob/api/v1alpha1"

// OriginOf returns where a run came from. It is empty for a run that a person has created.
func OriginOf(run *v1alpha1.ApplicationSync) v1alpha1.Origin {
	if run.Spec.Origin != nil {
		return *run.Spec.Origin
	}
	// A spec is immutable, so a run that was stored without an origin keeps it in its labels.
	return v1alpha1.Origin{
		Sequence: run.Labels[v1alpha1.SequenceLabel], Step: v1alpha1.Name(run.Labels[v1alpha1.StepLabel]), Role: run.Labels[v1alpha1.RoleLabel],
		Policy: run.Labels[v1alpha1.PolicyLabel], Trigger: v1alpha1.Trigger(run.Labels[v1alpha1.TriggerLabel]),
	}
}
