package policy

import (
	"encoding/json"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// withPassword runs a test on each executor, with an Application that has a Helm parameter. v2 is deployed.
func withPassword(t *testing.T, test func(*world)) {
	for _, engine := range []bool{false, true} {
		t.Run("engine="+strconv.FormatBool(engine), func(t *testing.T) {
			w := newWorld(t, onBoth)
			w.engine, w.record, w.policy.Status = engine, deployed.Record{}, api.ApplicationSyncPolicyStatus{}
			w.parameters = "helm: {parameters: [{name: password, value: hunter2}]}"
			test(w.after(time.Second).commit("v2", "a:changed").succeed("a").expect("Synced Healthy", second))
		})
	}
}

// upgrade puts back what was stored before there was a key or a record, with matched as the revision that last matched
// the target. It then expects the policy and the record to lose all of those digests.
func (w *world) upgrade(matched string) *world {
	app, entry := w.app(), &w.policy.Status.Applications[0]
	plain, destination := app.Compared.PlainDigest(), digest(app.Destination)
	entry.Target, entry.Source = digest(digest(app.Compared.Revisions, plain), destination), digest(plain, app.Compared.Targets, destination)
	entry.LastSyncedSource, entry.MatchedWith = api.Digest(plain), digest([]string{matched}, plain)
	for _, run := range w.facts.Runs["app"] {
		run.Status.Operation.SourceDigest, run.Status.Operation.Before.Target = plain, ""
	}
	old := []api.Digest{entry.Target, entry.Source, entry.LastSyncedSource, entry.MatchedWith}
	w.record = deployed.Record{}

	stored, err := json.Marshal([]any{w.after(time.Second).policy, w.record})
	w.Expect(err).NotTo(HaveOccurred())
	for _, guessable := range old {
		w.Expect(string(stored)).NotTo(ContainSubstring(string(guessable)))
	}
	return w
}

func (w *world) loseKey() *world {
	w.key = new(argocd.NewKey([]byte("another")))
	return w.after(time.Second)
}

func TestAnUpgradeToKeyedDigestsChangesNothing(t *testing.T) {
	withPassword(t, func(w *world) {
		w.upgrade("v2").wait().expect("Synced Healthy", second)
		w.commit("v2", "a:changed").after(driftSettle).expect("Progressing Syncing", second, "Drift v2 a")
	})
	withPassword(t, func(w *world) {
		w.rollBack("a:changed").wait().upgrade("v2").wait().expect("OutOfSync RolledBack", second)
		w.commit("v3", "a:changed").expect("Progressing Syncing", second, "NewRevision v3")
	})
	withPassword(t, func(w *world) {
		w.commit("v3", "a").upgrade("v2").wait().expect("Synced Healthy", second)
		w.commit("v3", "a:changed").after(driftSettle).expect("Progressing Syncing", second, "Drift v2 a")
	})
}

func TestALostKeyDeploysNothing(t *testing.T) {
	withPassword(t, func(w *world) {
		w.loseKey().wait().expect("Synced Healthy", second)
		w.commit("v3", "a:changed").expect("Progressing Syncing", second, "NewRevision v3")
	})
	withPassword(t, func(w *world) {
		w.rollBack("a:changed").wait().loseKey().wait().expect("OutOfSync RolledBack", second)
		w.recreatePolicy().wait().expect("OutOfSync RolledBack", second)
		w.commit("v3", "a:changed").expect("Progressing Syncing", second, "NewRevision v3")
	})
	withPassword(t, func(w *world) {
		w.contents = fixture.Contents{"v1": manifests(1), "v2": manifests(2)}
		w.rollBack("a:changed").wait().loseKey().unrelated().expect("OutOfSync RolledBack", second)
		w.push("v3", manifests(3), "a:changed").expect("Progressing Syncing", second, "NewRevision v3")
	})
	withPassword(t, func(w *world) {
		w.target, w.resources = "v3", "a:changed"
		w.Expect(w.loseKey().wait().facts.Runs["app"]).To(HaveLen(1), "a commit that came meanwhile is no drift")
	})
}
