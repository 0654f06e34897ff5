package lifecycle

import (
	"errors"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Unreachable is the state of a run that waits because Argo CD cannot be asked.
func Unreachable(status *v1alpha1.RunStatus, phase v1alpha1.Phase, err error) State {
	state := Newf(phase, v1alpha1.ReasonArgoCDUnavailable,
		"Cannot reach Argo CD, and will keep trying. Check the controller's connection and rights. Cause: %v", err)
	if errors.Is(err, argocd.ErrUnauthenticated) {
		state = Newf(phase, v1alpha1.ReasonArgoCDUnauthenticated,
			"Argo CD does not accept the controller's token. The run goes on once the token is replaced. Cause: %v", err)
	}
	return Steady(status, state)
}

// Steady keeps the message of a state that the run is in already. Error texts differ from try to try, and each status
// write sets off the next try.
func Steady(status *v1alpha1.RunStatus, state State) State {
	if status.Phase == state.Phase && status.Reason == state.Reason {
		return Current(status)
	}
	return state
}
