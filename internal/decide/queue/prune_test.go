package queue

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/utils/ptr"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestHoldPrune(t *testing.T) {
	const gone = "status: {resources: [{kind: A, name: kept}, {kind: A, name: a, requiresPruning: true}, {kind: A, name: b, requiresPruning: true}]}"
	run := fixture.Run(1, "prune: true, resources: [{kind: A, name: a}, {kind: A, name: b}]")
	for name, c := range map[string]struct {
		refreshed bool
		patch     string
		want      api.Reason
	}{
		"before the refresh": {false, "", api.ReasonRefreshing},
		"during the refresh": {true, "metadata: {annotations: {argocd.argoproj.io/refresh: normal}}", api.ReasonRefreshing},
		"still gone":         {true, "", ""},
		"one is back":        {true, "status: {resources: [{kind: A, name: a, requiresPruning: true}, {kind: A, name: b}]}", api.ReasonSuperseded},
		"Git is down":        {true, "status: {sync: {status: Unknown}, conditions: [{type: ComparisonError, message: down}]}", api.ReasonComparisonFailed},
	} {
		state := ptr.Deref(HoldPrune(run, fixture.App(gone, c.patch), c.refreshed), lifecycle.State{})
		NewWithT(t).Expect(state.Reason).To(Equal(c.want), name)
	}
}
