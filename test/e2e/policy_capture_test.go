package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const rolloutsHash = "rollouts-pod-template-hash"

func activeService(name, hash string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Service
metadata: {name: %s}
spec:
  clusterIP: None
  sessionAffinity: None
  selector:
    %s: %s # Argo Rollouts switches this.
`, name, rolloutsHash, hash)
}

func capturesSelectorOf(name string) string {
	return "triggers: {newRevision: true, drift: true}, capture: {resources: [{resource: {kind: Service, name: " + name + "}, fields: [spec.selector." + rolloutsHash + "]}]}"
}

// switchService does what Argo Rollouts does at the end of a blue-green release.
func (e *env) switchService(name, hash string) {
	e.T.Helper()
	e.Kubectl("patch", "service", name, "-p", "spec: {selector: {"+rolloutsHash+": "+hash+"}}")
}

func (e *env) serviceSpec(name string) corev1.ServiceSpec {
	var live corev1.Service
	e.exists(name, &live)
	return live.Spec
}

func (e *env) activeHash(name string) string { return e.serviceSpec(name).Selector[rolloutsHash] }

// awaitCaptured waits until a file has the hash and no other change, and returns the tip.
func (e *env) awaitCaptured(repo, file, service, hash string) string {
	e.T.Helper()
	e.Eventually(func() (string, error) { return e.repo(repo).Git(e.Ctx, "show", "main:"+file) }).Should(Equal(strings.TrimSpace(activeService(service, hash))))
	tip, err := e.repo(repo).Git(e.Ctx, "rev-parse", "main")
	e.Must(err)
	return tip
}

func TestTheExamplePolicyCapturesASwitch(t *testing.T) {
	conformance(t, func(e *env) {
		first := e.newApp("shop", files{
			"service.yaml": activeService("shop", "blue"), "config.yaml": configMap("shop", "1"), "hook.yaml": sandbox.Hook("migrate", "PreSync", sandbox.Works),
		})
		example, err := os.ReadFile(cluster.Path("examples", "policies", "capture.yaml"))
		e.Must(err)
		e.Must(cluster.Apply(e.Ctx, strings.ReplaceAll(string(example), "argocd", e.Namespace)))
		p := e.PolicyNamed("shop")
		p.Await("shop", api.ReasonHealthy, first)
		hook := func() string { return e.Kubectl("get", "job", "migrate", "-o", "jsonpath={.metadata.uid}") }
		ran := hook()

		e.Controller.Kill()
		e.switchService("shop", "green")
		e.Restart()
		captured := e.awaitCaptured("shop", "service.yaml", "shop", "green")
		p.Await("shop", api.ReasonHealthy, captured)
		e.Expect(p.WriteBacks()).To(ConsistOf(HaveField("Status.Commit", BeEquivalentTo(captured))))
		e.Expect(p.Runs(api.TriggerCapture)).To(HaveLen(1))
		e.Expect(p.Runs(api.TriggerNewRevision)).To(HaveLen(1))
		e.Expect(hook()).To(Equal(ran))

		// Another field of the Service is healed, to the captured revision.
		e.Kubectl("patch", "service", "shop", "-p", "spec: {sessionAffinity: ClientIP}")
		e.Eventually(func() corev1.ServiceAffinity { return e.serviceSpec("shop").SessionAffinity }).Should(Equal(corev1.ServiceAffinityNone))
		p.Await("shop", api.ReasonHealthy, captured)
		e.Expect(e.activeHash("shop")).To(Equal("green"))

		// Git still has the last word.
		p.Await("shop", api.ReasonHealthy, e.pushTo("shop", files{"service.yaml": activeService("shop", "red")}))
		e.Expect(e.activeHash("shop")).To(Equal("red"))

		e.Kubectl("delete", "service", "shop")
		e.Eventually(func() string { return e.activeHash("shop") }).Should(Equal("red"))
	})
}

func TestANewCommitWaitsForACapture(t *testing.T) {
	e := newEnv(t, "operation")
	e.start("--write-back=false")
	e.Account("deployer", "sync")
	first := e.newApp("app", files{"service.yaml": activeService("app", "blue"), "config.yaml": configMap("app", "1")})
	p := e.Policy("p", deployer+"applications: [app], failureLimit: 1, %s", capturesSelectorOf("app"))
	p.Await("app", api.ReasonHealthy, first)
	says := func() string { return p.Get().Status.Message }

	e.switchService("app", "green")
	e.drift("app")
	e.Eventually(func() string { return e.value("app") }).Should(Equal("1"))
	e.Eventually(says).Should(ContainSubstring("It cannot be captured: the controller has --write-back off"))
	e.pushTo("app", simple("app", "2"))
	e.Consistently(func() string { return e.value("app") + e.activeHash("app") }, "4s").Should(Equal("1green"))
	e.Expect(p.WriteBacks()).To(BeEmpty())

	e.Expect(e.Controller.Stop()).To(BeTrue())
	e.start()
	e.Expect(p.Await("app", api.ReasonFailureLimit).Message).To(ContainSubstring("PermissionDenied"))
	e.plugin("viewer", "syncjob-viewer").run(0, "policies").says(`p +app +Error +FailureLimit .*Changed in the cluster: Service`)

	e.Account("deployer", "writeback")
	e.Must(e.Patch(p.Get(), "spec: {failureLimit: 2, failureBackoff: 1}"))
	e.Expect(p.Await("app", api.ReasonHealthy).LastSyncedRevisions).To(ConsistOf(e.awaitCaptured("app", "service.yaml", "app", "green")))
	e.Expect(e.value("app") + e.activeHash("app")).To(Equal("2green"))
	e.Expect(p.WriteBacks()).To(ContainElement(HaveField("Status.Reason", api.ReasonBranchMoved)))
	e.Expect(p.Runs(api.TriggerCapture)).To(BeEmpty())
}

func TestACaptureLeavesAPersonsNewerCommit(t *testing.T) {
	e := newEnv(t, "operation")
	e.start()
	e.Account("deployer", "sync")
	e.Account("deployer", "writeback")
	first := e.newApp("app", files{"service.yaml": activeService("app", "blue")})
	p := e.Policy("p", deployer+"applications: [app], %s", capturesSelectorOf("app"))
	p.Await("app", api.ReasonHealthy, first)

	// Argo CD is not told of the commit, so it sees the switch first.
	theirs := e.commit("app", files{"service.yaml": activeService("app", "red")})
	e.switchService("app", "green")
	e.Expect(p.Await("app", api.ReasonHealthy, theirs).Message).To(ContainSubstring("a newer commit has changed the same field"))
	e.Expect(e.awaitCaptured("app", "service.yaml", "app", "red")).To(Equal(theirs))
	e.Expect(e.activeHash("app")).To(Equal("red"))
	e.Expect(p.WriteBacks()).To(ConsistOf(HaveField("Status.Reason", api.ReasonCaptureConflict)))
}

func TestACaptureLeavesAPromotionAtItsGate(t *testing.T) {
	e := servedEnv(t)
	e.Account("deployer", "sync")
	e.Account("deployer", "writeback")
	e.commit("dev", files{"dev/service.yaml": activeService("dev", "blue"), "prod/config.yaml": configMap("prod", "1")})
	for _, app := range []string{"dev", "prod"} {
		e.appInFolder(app, e.repo("dev"))
	}
	p := e.Policy("p", deployer+"%s, sequence: {steps: [{name: dev, applications: [dev]}, {name: prod, applications: [prod], approval: {}}]}", capturesSelectorOf("dev"))
	release := p.Sequence(nil)
	release.Await(api.PhaseRunning, api.ReasonWaitingForApproval)

	e.switchService("dev", "green")
	p.Await("dev", api.ReasonHealthy, e.awaitCaptured("dev", "dev/service.yaml", "dev", "green"))
	e.Expect(e.value("prod")).To(BeEmpty())
	release.Approve("prod", "boss")
	release.Succeeds()
	p.Await("prod", api.ReasonHealthy)
	e.Consistently(func() []string { return strings.Fields(e.Kubectl("get", "appseq", "-o", "name")) }).Should(HaveLen(1))
	e.Expect(e.activeHash("dev")).To(Equal("green"))
}
