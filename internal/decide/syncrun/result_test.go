package syncrun

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

func TestASyncThatMayHaveUsedAnUnapprovedChangeIsNoSuccess(t *testing.T) {
	w := running(t, "health: {wait: false}")
	w.facts.Replaced = &lifecycle.State{Phase: api.PhaseCancelled, Reason: api.ReasonSourcesChanged}
	w.see(succeeded).is(api.PhaseCancelled, api.ReasonSourcesChanged)
}

func TestASyncOfAnotherCommitThanTheRequestedSHA(t *testing.T) {
	for name, c := range map[string]struct {
		asked, result string
		want          api.Reason
	}{
		"it was a tag's":            {other, "", api.ReasonSynced},
		"the operation had lost it": {"null", "", api.ReasonRevisionMismatch},
		"the operation had another": {ours, "", api.ReasonRevisionMismatch},
		"the sources became a list": {other, "source: null, sources: [{path: a}], revisions: [" + ours + "]", api.ReasonRevisionMismatch},
	} {
		t.Run(name, func(t *testing.T) {
			sync := "{sync: {revision: " + c.asked + "}}"
			w := begin(t, "health: {wait: false}, revision: "+other, true, requested, pickedUp, "operation: "+sync,
				"status: {operationState: {operation: "+sync+"}}")
			w.run.Status.Operation.Before.OperationDigest = ""
			w.see("", succeeded, "status: {operationState: {syncResult: {"+c.result+"}}}")
			w.Expect(w.run.Status.Reason).To(Equal(c.want), w.run.Status.Message)
		})
	}
}
