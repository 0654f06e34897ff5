package lifecycle

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// veleroLabel is on all that Velero restores. It also shows a run that was backed up before it was marked.
const veleroLabel = "velero.io/restore-name"

// Restored returns how a run ends that is a copy of another, or nil. The original has done the work, or may have.
func Restored(run metav1.Object) *State {
	var evidence string
	switch original, marked := run.GetAnnotations()[v1alpha1.UIDAnnotation]; {
	case marked && original != string(run.GetUID()):
		evidence = "the annotation " + v1alpha1.UIDAnnotation
	case !marked && run.GetLabels()[veleroLabel] != "":
		evidence = "the label " + veleroLabel
	default:
		return nil
	}
	return new(Newf(v1alpha1.PhaseCancelled, v1alpha1.ReasonRestored,
		"The run was restored from a backup or copied from another run, so it is not carried out again. To repeat it, create it without %s.", evidence))
}

// Unmarked reports whether a copy of the run would pass for a new run.
func Unmarked(run metav1.Object) bool {
	return run.GetAnnotations()[v1alpha1.UIDAnnotation] == "" && Restored(run) == nil
}
