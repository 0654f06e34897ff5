package policy

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// The entries in this file were stored by a release that had no ApplicationDeployment. Its engine had synced v2.
const (
	storedEntry = `name: app, uid: app, lastSyncedSource: 54359aba7b8eaa30, destination: 90daafc8293012f2, `
	storedV2    = `lastSyncedRevisions: [v2], lastSyncedAt: '2030-01-01T00:00:01Z', lastSyncedRun: p-app--122fac7260, `
	storedRun   = `name: p-app--122fac7260, trigger: NewRevision, phase: Succeeded, reason: Healthy, finishedAt: '2030-01-01T00:00:01Z'`
	storedMatch = `target: 66cfaedb97b18d8f, source: eb5ad02927a7851b, matchedWith: 9265b205ad4d5dd9, `
	storedClean = storedV2 + storedMatch + `judgedUntil: '2030-01-01T00:00:01Z', update: {run: {` + storedRun + `}}`
)

// upgraded runs a test on such an entry. Its runs are gone, so the record is empty, or has only Argo CD's sync of v1.
func upgraded(t *testing.T, fields, entry string, test func(*world)) {
	for name, history := range map[string][]string{"empty record": nil, "older record": {"v1"}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, fields)
			w.engine, w.history, w.record, w.target, w.now = true, history, deployed.Record{}, "v2", w.now.Add(time.Minute)
			w.policy.Status.Applications = nil
			w.Expect(yaml.UnmarshalStrict([]byte("[{"+storedEntry+entry+"}]"), &w.policy.Status.Applications)).To(Succeed())
			test(w)
		})
	}
}

func TestAnUpgradedPolicyKnowsWhatIsDeployed(t *testing.T) {
	upgraded(t, onBoth, storedClean, func(w *world) {
		w.wait().expect("Synced Healthy")
		w.Expect(w.policy.Status.Applications[0]).To(And(HaveField("LastSyncedRevisions", ConsistOf("v2")), HaveField("LastSyncedRun", "p-app--122fac7260")))
		w.change("a:changed").after(driftSettle).succeed("a").wait().expect("Synced Healthy", "Drift v2 a")
		w.forget().change("a:changed").after(driftSettle).succeed("a").wait().expect("Synced Healthy", "Drift v2 a")
		w.commit("v3", "a:changed").succeed("a").expect("Synced Healthy", "Drift v2 a", "NewRevision v3")
	})
}

func TestAnUpgradedPolicySeesARollbackToWhatTheRecordTakesForDeployed(t *testing.T) {
	for _, fields := range []string{"revision: v1", "revision: v1, resources: [{kind: A, name: a}]"} {
		upgraded(t, onBoth, storedClean, func(w *world) {
			w.after(0).queue(fields).succeed("a:changed").wait().expect("OutOfSync RolledBack")
			w.forget().wait().expect("OutOfSync RolledBack")
			w.queue("").succeed("a").expect("Synced Healthy")
		})
	}
}

func TestAnUpgradedPolicyKeepsARollback(t *testing.T) {
	upgraded(t, onBoth, storedMatch+`lastSyncedRevisions: [v0], lastSyncedAt: '2030-01-01T00:00:02Z', lastSyncedRun: run1, `+
		`judgedUntil: '2030-01-01T00:00:02Z', update: {held: RolledBack, run: {`+storedRun+`}}`, func(w *world) {
		w.change("a:changed").wait().expect("OutOfSync RolledBack")
		w.commit("v3", "a:changed").succeed("a").expect("Synced Healthy", "NewRevision v3")
	})
}

func TestAnUpgradedPolicyKeepsAFailedSync(t *testing.T) {
	upgraded(t, "triggers: {drift: true, schedule: '@hourly'}", storedV2+`partial: {startedAt: '2030-01-01T00:00:03Z', failed: true}, target: 5a50c54f35e8a6ef, `+
		`source: eb5ad02927a7851b, judgedUntil: '2030-01-01T00:00:03Z', update: {due: true, run: {outdated: true, `+storedRun+`}}`, func(w *world) {
		w.commit("v3", "a").expect("OutOfSync SyncIncomplete").change("a:changed").wait().expect("OutOfSync SyncIncomplete")
		w.queue("resources: [{kind: A, name: a}]").succeed("a").wait().expect("OutOfSync SyncIncomplete")
		w.Expect(w.policy.Status.Applications[0].Partial).To(HaveField("Failed", true))
		w.queue("").succeed("a").expect("Synced Healthy")
	})
}

func TestAnUpgradedPolicyKeepsAMovedDestination(t *testing.T) {
	upgraded(t, "triggers: {drift: true, schedule: '@hourly'}", storedV2+`movedAt: '2030-01-01T00:00:02Z', target: dcf8c4258827200b, `+
		`source: 7638e9f524889ce5, judgedUntil: '2030-01-01T00:00:01Z', update: {due: true, run: {outdated: true, `+storedRun+`}}`, func(w *world) {
		w.patch = moved
		w.change("a:changed").wait().expect("OutOfSync DriftUnknown")
		w.Expect(w.policy.Status.Applications[0].Target).To(Equal(api.Digest("dcf8c4258827200b")), "or every stored target would pass for a new commit")
		w.queue("").succeed("a").expect("Synced Healthy")
	})
}
