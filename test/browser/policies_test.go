package browser

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestPolicies(t *testing.T) {
	e := newRecords(t, "policies")
	tab := e.view()
	tab.visit("policies")
	tab.shows(".empty", ContainSubstring("No policies yet"))

	policy := e.Policy("shop", "applications: [dev, prod], serviceAccountName: deployer, triggers: {newRevision: true, drift: true}, prune: {enabled: true}").Get()
	policy.Status = api.ApplicationSyncPolicyStatus{}
	e.parse(`reason: PrunePending, progress: 1/2, applications: [
		{name: dev, state: Synced, reason: Healthy, message: It matches., lastSyncedRevisions: [v2]},
		{name: prod, state: OutOfSync, reason: PrunePending, message: <b>Left</b> Git., lastSyncedRevisions: [v1],
			pendingPrunes: [{kind: Service, name: old, since: '2030-01-01T00:00:00Z', deadline: '2030-01-01T00:15:00Z'}]}]`, &policy.Status)
	e.Must(cluster.Client.Status().Update(e.Ctx, policy))
	tab.shows("[aria-label=shop] header", Equal("shop new revision drift prune 1/2 synced"))
	tab.lists("tbody .badge", "OutOfSync", "Synced")
	tab.shows("tbody tr:first-child", And(ContainSubstring("<b>Left</b> Git."), ContainSubstring("Service old may be pruned from"), HaveSuffix("v1")))

	tab.visit("policies?app=dev")
	tab.lists("tbody .badge", "Synced")
}
