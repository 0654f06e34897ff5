package sequence

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

var tag = strings.Repeat("e", 40)

// reportSync ends an Application's sync with the revision that Argo CD has reported for it.
func (w *world) reportSync(s *Sequence, app string, reason api.Reason, result, revision string) *Sequence {
	status := &w.syncOf(s, app).Status
	status.Phase, status.Reason, status.Revision, status.PreviousRevision = api.PhaseFailed, reason, revision, previous
	if status.Operation.Result = result; reason == api.ReasonHealthy {
		status.Phase = api.PhaseSucceeded
	} else {
		status.Resources = []api.ResourceResult{{Result: api.ResourceSynced}}
	}
	return w.settle(s)
}

func TestAPinGetsItsCommitFromTheFirstSyncThatShowsIt(t *testing.T) {
	for _, sha := range []string{tag, commit[:7]} {
		w := newWorld(t, "cached", "fresh", "prod")
		s := w.add("sync: {revision: " + sha + "}, steps: [{name: a, applications: [cached, fresh], soak: 60}, {name: b, applications: [prod]}]")
		if resolver := w.children[ChildName(s, roleResolve, "cached")]; resolver != nil {
			resolver.Status.Phase, resolver.Status.Revision = api.PhaseSucceeded, sha
		}
		digest := w.settle(s).Status.Digest
		w.setApp("cached", "status: {history: [{revision: "+sha+"}]}")
		w.setApp("fresh", "status: {history: [{revision: "+commit+"}]}")
		w.reportSync(s, "fresh", api.ReasonHealthy, "Succeeded", commit)
		w.Expect(state(w.reportSync(s, "cached", api.ReasonHealthy, "Succeeded", sha))).To(HavePrefix("Running Soaking"))
		w.Expect(state(w.after(s, 60))).To(HavePrefix("Running Syncing"))
		w.Expect(state(w.succeed(s, "prod"))).To(HavePrefix("Succeeded"))
		w.Expect(*w.syncOf(s, "prod").Spec.Revision).To(Equal(commit))
		w.Expect(s.Status.Pins).To(HaveExactElements(And(HaveField("Revision", commit), HaveField("Alias", sha))))
		w.Expect(s.Status.Digest).To(Equal(digest))
	}
}

func TestASyncThatWasNotCheckedLeavesThePin(t *testing.T) {
	for reason, result := range map[api.Reason]string{api.ReasonRevisionMismatch: "Succeeded", api.ReasonHookFailed: "Failed"} {
		w := newWorld(t, "a", "b")
		s := w.add("sync: {revision: " + tag + "}, steps: [{name: a, applications: [a, b], maxParallel: 1, maxFailures: 1}]")
		w.reportSync(s, "a", reason, result, commit)
		w.Expect(*w.syncOf(s, "b").Spec.Revision).To(Equal(tag), string(reason))
	}
}

func TestAFailedSyncOfATagIsRolledBack(t *testing.T) {
	w := newWorld(t, "a")
	s := w.add("onFailure: Rollback, sync: {revision: " + tag + "}, steps: [{name: a, applications: [a]}]")
	w.Expect(w.reportSync(s, "a", api.ReasonHookFailed, "Failed", commit).Status.Steps[0].Applications[0].Rollback).To(Equal(api.RollbackOfAppRunning))
}

func TestATagPrefixSeparatesThePinsOfVersions(t *testing.T) {
	for name, want := range map[string][]string{
		"'1.*'": {"dev/", "prod/"}, "1.2.0": {"dev/", "prod/"}, "main": {""}, commit: {""}, "'1.*', chart: c": {""},
	} {
		w := newWorld(t)
		for _, app := range []string{"dev", "prod"} {
			w.setApp(app, "spec: {source: {tagPrefix: "+app+"/, targetRevision: "+name+"}}")
		}
		var prefixes []string
		for _, pin := range w.add("steps: [{name: a, applications: [dev, prod]}]").Status.Pins {
			prefixes = append(prefixes, pin.TagPrefix)
		}
		w.Expect(prefixes).To(Equal(want), name)
	}
}

func TestATagPrefixThatChangesDuringThePinningEndsTheSequence(t *testing.T) {
	w := newWorld(t)
	w.setApp("a", "spec: {source: {tagPrefix: prod/, targetRevision: '1.*'}}")
	s := w.add("steps: [{name: a, applications: [a]}]")
	w.setApp("a", "spec: {source: {tagPrefix: dev/, targetRevision: '1.*'}}")
	w.Expect(state(w.settle(s))).To(HavePrefix("Failed SourcesChanged"))
}

func TestPinsHoldNoCredentials(t *testing.T) {
	const secret, public = "https://bot:s3cret@git.example/app", "https://git.example/app"
	w := newWorld(t, "b")
	w.setApp("a", "spec: {source: {repoURL: '"+secret+"'}}")
	s := w.add("steps: [{name: b, applications: [b]}, {name: a, applications: [a], approval: {}}]")
	w.Expect(s.Status.Pins).To(HaveExactElements(HaveField("RepoURL", public)))

	// An earlier release has stored it whole, and has been approved.
	w.approveAs(s, "a", "boss").Status.Pins[0].RepoURL = secret
	w.Expect(state(w.succeed(s, "b", "a"))).To(HavePrefix("Succeeded"))
	w.Expect(s.Status.Pins).To(HaveExactElements(HaveField("RepoURL", public)))

	s.Status.Pins[0].RepoURL = secret
	w.Expect(state(w.add("retryOf: s1"))).To(HavePrefix("Succeeded"))
}
