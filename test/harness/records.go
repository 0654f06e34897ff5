package harness

import (
	"slices"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Records returns the finished records of syncs that were started elsewhere, oldest first.
func (e *Env) Records() []v1alpha1.ApplicationSync {
	e.T.Helper()
	var list v1alpha1.ApplicationSyncList
	e.Must(e.Cluster.Client.List(e.Ctx, &list, client.InNamespace(e.Namespace), client.MatchingLabels{v1alpha1.ObservedLabel: "true"}))
	slices.SortFunc(list.Items, func(a, b v1alpha1.ApplicationSync) int {
		return a.Spec.Observed.StartedAt.Compare(b.Spec.Observed.StartedAt.Time)
	})
	return slices.DeleteFunc(list.Items, func(run v1alpha1.ApplicationSync) bool { return !run.Status.Phase.Finished() })
}

// ExpectRecords waits for exactly these records, each written as its initiator, a space and its reason.
func (e *Env) ExpectRecords(want ...string) []v1alpha1.ApplicationSync {
	e.T.Helper()
	records := func() (got []string) {
		for _, run := range e.Records() {
			got = append(got, run.Spec.Observed.Initiator+" "+string(run.Status.Reason))
		}
		return got
	}
	e.Eventually(func() int { return len(records()) }).Should(BeNumerically(">=", len(want)))
	e.Consistently(records).Should(ConsistOf(want))
	return e.Records()
}
