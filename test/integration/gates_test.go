package integration

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

var _ = Describe("The gates", func() {
	var e env
	BeforeEach(func() {
		e = newEnv()
		e.StartController()
	})
	release := func() string {
		return fmt.Sprintf("revision: %s, promotion: {decidedAt: %q}", strings.Repeat("b", 40), time.Now().Add(-time.Minute).UTC().Format(metav1.RFC3339Micro))
	}

	It("end a release whose turn comes with the end of a hotfix", func() {
		hotfix := e.Sync("app", noHealth)
		older := e.Sync("app", "%s", release())
		older.Await(api.PhaseQueued, api.ReasonWaitingForTurn)
		e.complete(hotfix, argocd.OperationSucceeded)
		Expect(older.Await(api.PhaseCancelled, api.ReasonSuperseded).Message).To(ContainSubstring(`%s (run %q`, commit[:7], hotfix.Name))
		e.ExpectSynced(hotfix)
	})

	It("end a retry that has waited behind a hotfix", func() {
		hotfix := e.Sync("app", noHealth)
		retry := e.Sync("app", "revision: %s, decidedAt: %q", strings.Repeat("b", 40), time.Now().Add(-time.Minute).UTC().Format(time.RFC3339))
		retry.Await(api.PhaseQueued, api.ReasonWaitingForTurn)
		e.complete(hotfix, argocd.OperationSucceeded)
		retry.Await(api.PhaseCancelled, api.ReasonSuperseded)
		e.ExpectSynced(hotfix)
	})

	It("end a release that has waited for a sync in Argo CD", func() {
		const operation = "{initiatedBy: {username: alice}, sync: {}}"
		e.PatchApp("app", "{operation: %s, status: {operationState: {phase: Running, startedAt: %q, operation: %[1]s}}}", operation, time.Now().Format(time.RFC3339))
		older := e.Sync("app", "%s", release())
		older.Await(api.PhaseQueued, api.ReasonApplicationBusy)
		e.finish(argocd.OperationSucceeded, "")
		Expect(older.Await(api.PhaseCancelled, api.ReasonSuperseded).Message).To(ContainSubstring("a sync in Argo CD by alice"))
		e.ExpectSynced()
	})

	It("stop a run whose Application leaves the configuration that it is tied to", func() {
		run := e.Sync("app", "configurationDigest: %q", deployed.ConfigurationOf(e.App("app")).Digest)
		e.pickUp(run)
		e.PatchApp("app", "spec: {source: {path: other}}")
		run.Await(api.PhaseTerminating, api.ReasonSourcesChanged)
		e.finish(argocd.OperationFailed, "")
		run.Await(api.PhaseCancelled, api.ReasonSourcesChanged)
	})

	It("let runs pass one that is suspended or not yet due, and start those in their time", func() {
		suspended := e.Sync("app", "suspend: true, "+noHealth)
		far := e.Sync("app", "notBefore: %q", time.Now().Add(time.Hour).Format(time.RFC3339))
		due := time.Now().Add(2 * time.Second).Truncate(time.Second)
		soon := e.complete(e.Sync("app", "notBefore: %q, %s", due.Format(time.RFC3339), noHealth), argocd.OperationSucceeded)
		Expect(soon.Last().Operation.RequestedAt.Time).To(BeTemporally(">=", due))

		far.Await(api.PhasePending, api.ReasonNotYetDue)
		suspended.Await(api.PhasePending, api.ReasonSuspended)
		suspended.Set("suspend: false")
		e.ExpectSynced(soon, e.complete(suspended, argocd.OperationSucceeded))
	})
})
