package lifecycle

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/conversion"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Semantic compares API values as they would be stored.
var Semantic = func() conversion.Equalities {
	equalities := equality.Semantic.Copy()
	utilruntime.Must(equalities.AddFuncs(
		func(a, b v1alpha1.Instant) bool { return a.Equal(b.Time) },
		func(a, b v1alpha1.Duration) bool { return a.Equal(b) },
	))
	return equalities
}()

// EventType returns the type of the Event that announces a status.
func EventType(status *v1alpha1.RunStatus) string {
	if status.Phase == v1alpha1.PhaseFailed || status.Phase == v1alpha1.PhaseTimedOut || slices.Contains([]v1alpha1.Reason{
		v1alpha1.ReasonRetrying, v1alpha1.ReasonWaitingForPickup, v1alpha1.ReasonTerminationUnconfirmed,
		v1alpha1.ReasonArgoCDUnavailable, v1alpha1.ReasonArgoCDUnauthenticated, v1alpha1.ReasonRollingBack,
		v1alpha1.ReasonAdmissionPoliciesMissing, v1alpha1.ReasonAuthorizationUnavailable, v1alpha1.ReasonCreationRefused,
	}, status.Reason) {
		return corev1.EventTypeWarning
	}
	return corev1.EventTypeNormal
}
