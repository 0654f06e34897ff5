package doctor

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// symptom is a reason to wait that points at the installation, if it lasts.
type symptom struct {
	after  time.Duration
	advice string
}

var symptoms = map[v1alpha1.Reason]symptom{
	v1alpha1.ReasonWaitingForController:     {15 * time.Second, "Check that a controller is running, and that its --namespaces has this one."},
	v1alpha1.ReasonAdmissionPoliciesMissing: {0, "Have an administrator install the admission policies of config/admission."},
	v1alpha1.ReasonAuthorizationUnavailable: {0, "Check that the controller may create SubjectAccessReviews."},
	v1alpha1.ReasonArgoCDUnavailable:        {0, "Check that the controller can reach Argo CD."},
	v1alpha1.ReasonArgoCDUnauthenticated:    {0, "Give the controller a valid Argo CD token."},
	v1alpha1.ReasonRepositoryUnavailable:    {time.Minute, "Check that the controller can reach the repository's host."},
	v1alpha1.ReasonWaitingForPickup:         {time.Minute, "Check that Argo CD's application controller is running, and serves this namespace."},
}

// runs needs only a viewer's rights, so it is what tells most users of a fault.
func (d *Doctor) runs(ctx context.Context) Finding {
	var unfinished, stuck int
	var oldest runclient.Run
	for _, kind := range runclient.Kinds {
		_, err := d.Runs.Each(ctx, kind, d.Namespace, metav1.ListOptions{}, func(run runclient.Run) {
			if run.Finished() {
				return
			}
			unfinished++
			if symptom, known := symptoms[run.Status().Reason]; known && (symptom.after == 0 || time.Since(waitingSince(run)) >= symptom.after) {
				if stuck++; stuck == 1 || waitingSince(run).Before(waitingSince(oldest)) {
					oldest = run
				}
			}
		})
		if errors.Is(err, runclient.ErrNotInstalled) {
			return found(Unknown, "There are no runs without the CRDs.")
		} else if err != nil {
			return cannotRead("the runs of namespace "+d.Namespace, err)
		}
	}
	if stuck == 0 {
		return found(OK, "No run is stuck (%d unfinished).", unfinished)
	}
	status := oldest.Status()
	advice := symptoms[status.Reason].advice
	if oldest.WriteBack != nil && status.Reason == v1alpha1.ReasonWaitingForController {
		advice = "Check that a controller is running with --write-back on, and that its --namespaces has this one."
	}
	return found(Fault, "%d of %d unfinished runs are stuck. The oldest is %s (%s): %s", stuck, unfinished, oldest.Name(), status.Reason, status.Message).
		advise("%s", advice)
}

func waitingSince(run runclient.Run) time.Time {
	if history := run.Status().History; len(history) > 0 {
		return history[len(history)-1].Time.Time
	}
	return run.Object().GetCreationTimestamp().Time
}
