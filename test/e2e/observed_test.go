package e2e

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// syncElsewhere syncs through Argo CD's API server, as its UI and CLI do, and waits for the end.
func (e *env) syncElsewhere(app string, request map[string]any) {
	e.T.Helper()
	e.Must(server.Sync(e.Ctx, e.Namespace, app, request))
	e.awaitIdle(app)
	time.Sleep(time.Second) // Argo CD's times have whole seconds, and the records are told apart by them here.
}

func TestSyncsStartedElsewhereAreRecordedOnce(t *testing.T) {
	conformance(t, func(e *env) {
		first := e.newApp("app", simple("app", "1"))
		own := e.Sync("app", "")
		own.Succeeds()
		fleeting := e.Sync("app", "ttlSecondsAfterFinished: 0")
		e.Eventually(fleeting.Exists).Should(BeFalse())

		second := e.commit("app", simple("app", "2"))
		// A run's marker does not hide a sync.
		e.syncElsewhere("app", map[string]any{"revision": second, "prune": true, "infos": argocd.Request{RunUID: own.UID, RunName: own.Name}.Info()})
		broken := e.commit("app", files{"hook.yaml": sandbox.Hook("hook", "PreSync", sandbox.Fails)})
		e.syncElsewhere("app", map[string]any{"revision": broken})
		records := e.ExpectRecords("admin Synced", "admin HookFailed")
		e.Expect(records[0].Status).To(And(HaveField("Revision", second), HaveField("PreviousRevision", first), HaveField("Resources", HaveLen(1))))
		e.Expect(records[0].Spec).To(And(HaveField("Prune", HaveValue(BeTrue())), HaveField("RequestedBy", BeNil())))
		e.Expect(records[1].Status).To(And(HaveField("Phase", api.PhaseFailed), HaveField("Revision", broken)))
		e.Expect(records[1].Status.Resources[0]).To(And(HaveField("Name", "hook"), HaveField("Result", api.ResourceFailed)))

		// What happens without a controller is caught up on, from the history and the last state.
		e.Controller.Kill()
		e.syncElsewhere("app", map[string]any{"revision": first})
		e.syncElsewhere("app", map[string]any{"revision": second, "dryRun": true})
		for range 2 {
			e.Restart()
			records = e.ExpectRecords("admin Synced", "admin HookFailed", "admin Synced", "admin DryRunSucceeded")
			e.Controller.Kill()
		}
		e.Expect(records[2].Status.Revision).To(Equal(first))
		e.Expect(e.value("app")).To(Equal("1"))
		e.ExpectSynced(own, fleeting)
	}, "--record-observed")
}

func TestSelfHealsShareARecord(t *testing.T) {
	e := newEnv(t, "operation")
	e.start("--record-observed")
	e.newApp("app", simple("app", "1"), "spec: {syncPolicy: {automated: {}}}")
	e.ExpectRecords("auto-sync Synced")
	// Any sooner, Argo CD could heal what its cache has not yet seen applied.
	e.AwaitApp("app", "synced", func(app *argocd.Application) bool { return app.Compared.Synced })
	e.PatchApp("app", "spec: {syncPolicy: {automated: {selfHeal: true}}}")
	const heals = 2
	for range heals {
		e.awaitIdle("app")
		e.drift("app")
		e.Eventually(func() string { return e.value("app") }).Should(Equal("1"))
	}
	var hours []int
	e.Eventually(func() (counted int) {
		hours = nil
		for _, record := range e.Records()[1:] {
			counted, hours = counted+1+int(record.Status.Repeats), append(hours, record.Spec.Observed.StartedAt.UTC().Hour())
		}
		return counted
	}).Should(BeNumerically(">=", heals))
	e.Expect(slices.Compact(slices.Clone(hours))).To(Equal(hours), "an hour has one record")
}

func TestAWaitingRunDoesNotTakeASyncThatBearsItsMarker(t *testing.T) {
	conformance(t, func(e *env) {
		wanted := e.newApp("app", simple("app", "1"))
		other := e.commit("app", simple("app", "2"))
		run := e.Sync("app", "suspend: true, revision: %s", wanted)
		run.Await(api.PhasePending, api.ReasonSuspended)
		e.syncElsewhere("app", map[string]any{"revision": other, "infos": argocd.Request{RunUID: run.UID, RunName: run.Name}.Info()})
		e.ExpectRecords("admin Synced")
		run.Await(api.PhasePending, api.ReasonSuspended)

		run.Set("suspend: false")
		e.Expect(run.Succeeds().Revision).To(Equal(wanted))
		e.Expect(e.value("app")).To(Equal("1"))
		e.ExpectRecords("admin Synced")
	}, "--record-observed")
}
