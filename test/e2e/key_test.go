package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

func TestNoGuessOfAPasswordCanBeTriedAndALostKeyDeploysNothing(t *testing.T) {
	conformance(t, func(e *env) {
		// With its lease's namespace, the controller has a key that no other test shares.
		e.Controller.Stop()
		e.start("--leader-election-namespace", e.Namespace)
		e.Account("deployer", "sync")
		first := e.newApp("app", chart("1.0.0"), "spec: {source: {helm: {parameters: [{name: password, value: hunter2}]}}}")
		e.AwaitApp("app", "compared with its password", func(app *argocd.Application) bool { return app.Compared.Secret() })
		p := e.Policy("p", deployer+"applications: [app], triggers: {newRevision: true, drift: true}")
		p.Await("app", api.ReasonHealthy, first)
		p.Await("app", api.ReasonHealthy, e.pushTo("app", chart("2.0.0")))
		e.Sync("app", "revision: %s, health: {wait: false}", first).Await(api.PhaseSucceeded, api.ReasonSynced)
		p.Await("app", api.ReasonRolledBack, first)
		before := e.AwaitDeployment("app", HaveField("Previous", HaveLen(2))).Status.Application.SourceDigest

		stored := e.Kubectl("get", "appsync,appdeploy,applicationsyncpolicies,events", "-o", "json")
		e.Expect(stored).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring(e.App("app").Compared.PlainDigest())))
		e.Expect(regexp.MustCompile(`"(sourceDigest|specDigest|lastSyncedSource|source|target)": "[^"]*"`).FindAllString(stored, -1)).
			To(HaveEach(ContainSubstring(before[:8])), "each begins with the ID of the key")

		e.Controller.Kill()
		e.Kubectl("patch", "secret", "syncjob-key", "--type=merge", "-p", `{"data": null}`)
		e.Restart()
		e.AwaitDeployment("app", HaveField("Application.SourceDigest", Not(Equal(before))))
		e.Eventually(func() []string { return policyDigests(p.Get()) }).ShouldNot(ContainElement(HavePrefix(before[:8])))
		e.Consistently(func() string { return e.value("helm") }, "3s").Should(Equal("1.0.0 default"))
		p.Await("app", api.ReasonRolledBack, first)
		p.Await("app", api.ReasonHealthy, e.pushTo("app", chart("3.0.0")))
		e.Expect(slices.Concat(p.Runs(api.TriggerNewRevision), p.Runs(api.TriggerDrift))).To(HaveLen(3))
	})
}

func TestAChartThatFailsRevealsNoParameter(t *testing.T) {
	conformance(t, func(e *env) {
		e.newApp("app", chart("1.0.0"), "spec: {source: {helm: {parameters: [{name: password, value: hunter2}]}}}")
		e.pushTo("app", files{"templates/bad.yaml": "{{ fail .Values.password }}"})
		e.AwaitApp("app", "failing", func(app *argocd.Application) bool { return app.Compared.Error != "" })
		e.Sync("app", "").Until("failed at the template", func(s *api.ApplicationSyncStatus) bool {
			return s.Phase == api.PhaseFailed && strings.Contains(s.Message, "templates/bad.yaml")
		})
		e.Expect(e.Kubectl("get", "appsync,appdeploy", "-o", "json")).NotTo(ContainSubstring("hunter2"))
	})
}

func policyDigests(policy *api.ApplicationSyncPolicy) []string {
	entry := policy.Status.Applications[0]
	return []string{string(entry.Target), string(entry.Source), string(entry.LastSyncedSource)}
}
