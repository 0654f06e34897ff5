package browser

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheConfirmationShowsWhatChanges(t *testing.T) {
	e := newRecords(t, "informed")
	release := e.gatedRelease("release")
	e.recordSequence(release(), `phase: Running, reason: WaitingForApproval, admitted: true, digest: d, pins: [{repoURL: repo, name: main, revision: `+commit+`}],
		steps: [{name: prod, phase: Pending, reason: WaitingForApproval, changedApplication: shop, changeReason: ContentChanged,
		applications: [{name: shop, pins: [0]}, {name: search, pins: [0]}],
		review: {basis: b, updatedAt: `+before(0)+`, applications: 5, unknown: 1, resources: {changed: 8, pruned: 1},
		commits: [{revision: `+commit+`, subject: '<img src=x> Drop the cache', author: Bob}], groups: [
		{applications: [shop], images: [{from: 'web:1', to: 'web:2'}], resources: {changed: 2, pruned: 1}},
		{applications: [search], unknown: the repo server is away}]}}]`)
	tab := e.open(e.serve(e.User("release-manager", "syncjob-approver").Kubeconfig))
	tab.visit("sequence/informed/release")
	tab.click(".actions .primary")

	made := commit[:7] + ` "<img src=x> Drop the cache" by Bob`
	tab.lists("dialog[open] .groups dd", made, "web:1 → web:2", "0 added, 2 changed, 1 pruned", made, "the repo server is away")
	tab.lists("dialog[open] .groups li.muted", "and 3 more, which the diff shows")
	tab.shows("dialog[open] .account", And(
		HavePrefix("5 Applications: 4 to change (0 added, 8 changed, 1 pruned), 1 unknown."), HaveSuffix("kubectl syncjob diff appseq/release --step prod -n informed"),
	))
	tab.shows("dialog[open] .notice", ContainSubstring("other manifests"))
	e.Expect(tab.attributes("dialog[open] .account a", "href")).To(ConsistOf("#/diff/sequence/informed/release?step=prod"))
	tab.photographLooks("approve-changes")
	tab.click(yes)
	tab.lists("dialog[open]")
	e.Expect(release().Spec.Approvals).To(HaveLen(1))
}
