package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/types"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func newEngine(t *testing.T, flags ...string) *env {
	e := newEnv(t, "engine")
	e.start(flags...)
	return e
}

// jobsCreated returns a function that counts the Jobs that there have been since this call.
func (e *env) jobsCreated() func() int {
	changes, err := e.Cluster.Watch(e.Ctx, &batchv1.JobList{}, e.Namespace)
	e.Must(err)
	e.T.Cleanup(changes.Stop)
	var mu sync.Mutex
	seen := map[types.UID]bool{}
	go func() {
		for event := range changes.ResultChan() {
			if job, ok := event.Object.(*batchv1.Job); ok {
				mu.Lock()
				seen[job.UID] = true
				mu.Unlock()
			}
		}
	}()
	return func() int {
		mu.Lock()
		defer mu.Unlock()
		return len(seen)
	}
}

// refuseProgress makes the API server refuse any status of a run with this many tasks, until the function is called.
func (e *env) refuseProgress(tasks int) (allow func()) {
	e.Must(e.Cluster.Apply(e.Ctx, fmt.Sprintf(`apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules:
      - {apiGroups: [syncjob.argoproj.io], apiVersions: ["*"], operations: [UPDATE], resources: [applicationsyncs/status]}
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [serviceaccounts]}
  validations:
    - {expression: "object.kind != 'ServiceAccount' && size(object.?status.?engine.?tasks.orValue([])) != %[2]d", message: progress refused}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`, e.Namespace, tasks)))
	e.Tolerate("progress refused")
	e.Eventually(func() error {
		_, err := e.Cluster.Kubectl(e.Ctx, "create", "serviceaccount", "probe", "--namespace", e.Namespace, "--dry-run=server")
		return err
	}).Should(MatchError(ContainSubstring("progress refused")))
	return func() { e.Kubectl("delete", "validatingadmissionpolicybinding", e.Namespace) }
}

func TestTheEngineRunsNoHookTwiceAcrossRestarts(t *testing.T) {
	e := newEngine(t)
	applied := e.newApp("app", files{
		"config.yaml":    configMap("app", "1"),
		"gate.yaml":      sandbox.Hook("app-gate", "PreSync", sandbox.Stuck),
		"generated.yaml": strings.Replace(sandbox.Hook("migrate-", "PreSync", sandbox.Works), "name:", "generateName:", 1),
		"check.yaml":     hookWith("check", "PostSync", sandbox.Works, "HookSucceeded"),
	})
	created := e.jobsCreated()

	// The hooks are created, and the controller dies before that is stored.
	allow := e.refuseProgress(2)
	run := e.Sync("app", "")
	e.Eventually(created).Should(Equal(2))
	e.Eventually(e.Controller.Log).Should(ContainSubstring("progress refused"))
	e.Controller.Kill()
	e.Expect(run.Get().Status.Engine.Tasks).To(BeEmpty())
	allow()
	e.commit("app", simple("app", "2"))
	e.Restart()

	// And again while a hook runs.
	e.atGate(run)
	e.Controller.Kill()
	e.open("app")
	e.Restart()
	status := run.Succeeds()
	e.Expect(status.Revision).To(Equal(applied))
	e.Expect(status.ResourceTotals).To(Equal(&api.ResourceTotals{Total: 4, Synced: 4}))
	e.Expect(status.Engine.Tasks).To(BeEmpty())
	e.Expect(e.value("app")).To(Equal("1"))
	e.Expect(created()).To(Equal(3))
}

func TestTheEngineLeavesNoFinalizerOnAHookThatOutlivesAFailure(t *testing.T) {
	e := newEngine(t)
	e.newApp("app", files{
		"hook.yaml": sandbox.Hook("slow", "Sync", sandbox.Stuck),
		"bad.yaml":  sandbox.Hook("Not_A_Name", "Sync", sandbox.Works),
	})
	e.Sync("app", "").Fails(api.ReasonHookFailed)
	var job batchv1.Job
	e.Expect(e.exists("slow", &job)).To(BeTrue())
	e.Expect(job.Finalizers).To(BeEmpty())
}

func TestTheEngineStopsForWhatHappensMidSync(t *testing.T) {
	e := newEngine(t)
	e.newApp("app", gated("app"))
	stopped := func() {
		e.T.Helper()
		e.Eventually(func() bool { return e.hasJob("app-gate") }).Should(BeFalse())
		e.Expect(e.value("app")).To(BeEmpty())
	}

	run := e.atGate(e.Sync("app", ""))
	e.foreignSync("app", "resources: [{kind: ConfigMap, name: other}]")
	e.Expect(run.Fails(api.ReasonOvertaken).Message).To(ContainSubstring(`user "somebody"`))
	stopped()

	run = e.atGate(e.Sync("app", ""))
	e.PatchApp("app", "spec: {source: {directory: {recurse: true}}}")
	e.Expect(run.Fails(api.ReasonSyncRejected).Message).To(ContainSubstring("edited during the run"))
	stopped()

	// A window holds the next wave. Unlike Argo CD's, the sync can still be stopped.
	e.setWindows("[]")
	run = e.atGate(e.Sync("app", ""))
	e.setWindows(alwaysDeny, false)
	e.open("app")
	run.Await(api.PhaseRunning, api.ReasonSyncWindowClosed)
	run.Set("cancel: true")
	run.Await(api.PhaseCancelled, api.ReasonCancelled)
	e.Expect(e.value("app")).To(BeEmpty())

	e.newApp("deleted", gated("deleted"))
	run = e.atGate(e.Sync("deleted", ""))
	e.DeleteApp("deleted")
	run.Fails(api.ReasonApplicationDeleted)
	e.Eventually(func() bool { return e.hasJob("deleted-gate") }).Should(BeFalse())

	e.newApp("unwatched", gated("unwatched"))
	run = e.atGate(e.Sync("unwatched", ""))
	e.Controller.Kill()
	e.DeleteApp("unwatched")
	e.Restart()
	run.Fails(api.ReasonApplicationDeleted)
	e.Eventually(func() bool { return e.hasJob("unwatched-gate") }).Should(BeFalse())
}

func TestTheEngineStopsTheHookOfAChildWhoseEndOutlivedItsController(t *testing.T) {
	e := newEngine(t)
	e.newApp("app", gated("app"))
	child := e.atGate(e.Promote("steps: [{name: only, applications: [app]}]").Child("app"))
	e.Controller.Kill()
	e.DeleteApp("app")
	// This is the write that a controller makes just before it stops the sync.
	ended := child.Get()
	lifecycle.Enter(&ended.Status.RunStatus, lifecycle.Newf(api.PhaseFailed, api.ReasonApplicationDeleted, "It was deleted."), 1, time.Now())
	lifecycle.Observe(&ended.Status.RunStatus, ended.Generation)
	e.Must(cluster.Client.Status().Update(e.Ctx, ended))

	e.Restart()
	e.Eventually(func() bool { return e.hasJob("app-gate") }).Should(BeFalse())
	e.Eventually(child.Get).Should(HaveField("Finalizers", BeEmpty()))
}

func TestTheEngineReleasesTheHooksOfAWaveThatFailed(t *testing.T) {
	e := newEngine(t)
	e.newApp("app", files{"a.yaml": configMap("a", "1") + "immutable: true"})
	e.Sync("app", "").Succeeds()
	e.commit("app", files{"a.yaml": configMap("a", "2") + "immutable: true", "hook.yaml": sandbox.Hook("beside", "Sync", sandbox.Works)})
	created := e.jobsCreated()
	status := e.Sync("app", "retry: {limit: 1, backoff: {duration: 1, factor: 1}}").Fails(api.ReasonSyncFailed)
	e.Expect(status.Attempts).To(BeEquivalentTo(2))
	e.Eventually(created).Should(Equal(2))
	e.Expect(e.Kubectl("get", "job", "beside", "--output=jsonpath={.metadata.finalizers}")).To(BeEmpty())
}

func TestTheEngineRefusesBeforeItAppliesAnything(t *testing.T) {
	e := newEngine(t)
	project := func(patch string) {
		e.Must(cluster.Apply(e.Ctx, sandbox.Project(e.Namespace, "[]")))
		e.Kubectl("patch", "appproject", e.Namespace, "-n", sandbox.Namespace, "--type=merge", "--patch", patch)
	}
	refused := func(fields, cause string) {
		e.T.Helper()
		status := e.Sync("app", "retry: {limit: 5}, %s", fields).Fails(api.ReasonSyncRejected)
		e.Expect(status.Message).To(ContainSubstring(cause))
		e.Expect(e.value("first")).To(BeEmpty())
	}
	project("{}")
	e.newApp("app", files{
		"first.yaml":     configMap("first", "1", wave(-1)),
		"widgets.yaml":   strings.ReplaceAll(widgets, "@NS@", e.Namespace),
		"elsewhere.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + e.Namespace + ", namespace: default}",
	}, "spec: {project: "+e.Namespace+"}")

	for _, c := range []struct{ field, value, cause string }{
		{"sourceRepos", "[https://example.invalid/other]", "is not permitted in project"},
		{"sourceNamespaces", "[other]", "is not allowed to use project"},
		{"destinations", `[{server: "*", namespace: other}]`, "do not match any of the allowed destinations"},
		{"destinations", `[{server: "*", namespace: "test-*"}]`, "the namespace of ConfigMap default/"},
		{"clusterResourceBlacklist", `[{group: "*", kind: ClusterRole}]`, "the kind of ClusterRole"},
		{"namespaceResourceBlacklist", `[{group: "*", kind: Widget}]`, "the kind of Widget"},
		{"signatureKeys", "[{keyID: 4AEE18F83AFDEB23}]", "spec.signatureKeys"},
	} {
		project(fmt.Sprintf("spec: {%s: %s}", c.field, c.value))
		refused("", c.cause)
		project(fmt.Sprintf("spec: {%s: null}", c.field))
	}
	project("{}")

	refused("syncOptions: [Teleport=true]", `"Teleport=true"`)
	e.commit("app", files{"new.yaml": configMap("new", "1", option("Teleport=true"))})
	refused("", `ConfigMap `+e.Namespace+`/new has the sync option "Teleport=true"`)
	if sandbox.ArgoCDVersion() != "2.14" {
		e.commit("app", files{"new.yaml": "{apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: test, annotations: {argocd.argoproj.io/hook: PostSync}}}"})
		refused("", "resource.customizations.health.tekton.dev_PipelineRun")
		project("spec: {clusterResourceWhitelist: [{group: '*', kind: '*', name: team-*}]}")
		refused("", "spec.clusterResourceWhitelist[0].name")
	}

	e.newApp("owner", simple("shared", "owner's"))
	e.newApp("rival", simple("shared", "rival's"))
	e.Sync("owner", "").Succeeds()
	e.Expect(e.Sync("rival", "syncOptions: [FailOnSharedResource=true]").Fails(api.ReasonSyncFailed).Message).To(ContainSubstring(e.Namespace + "/owner"))
	e.Expect(e.value("shared")).To(Equal("owner's"))
}

func TestTheEngineWaitsForAHookThatWasResumed(t *testing.T) {
	e := newEngine(t)
	e.newApp("app", gated("app"))
	run := e.atGate(e.Sync("app", ""))
	// This is what the Job controller writes once a queue such as Kueue has let the Job start.
	e.Kubectl("patch", "job", "app-gate", "--subresource=status", "--type=merge", "--patch", `status: {conditions: [{type: Suspended, status: "False"}]}`)
	e.Consistently(func() string { return e.value("app") }, "3s").Should(BeEmpty())
	// The sandbox's workloads leave a Job alone once it has a condition.
	e.Kubectl("patch", "job", "app-gate", "--subresource=status", "--type=merge", "--patch", "status: {conditions: null}")
	workloads.Steer(e.Namespace, "app-gate", sandbox.Fails)
	run.Fails(api.ReasonHookFailed)
}

func TestTheEngineKeepsSecretsOutOfItsRecords(t *testing.T) {
	const value = "hunter2-hunter2"
	e := newEngine(t, "--zap-log-level=10")
	e.newApp("app", files{"secret.yaml": secret("login", value) + "immutable: true"})
	e.Sync("app", "").Succeeds()
	for manifest, cause := range map[string]string{
		secret("login", value+"-new") + "immutable: true":                                                   "field is immutable",
		strings.Replace(secret("login", value), "stringData", "data", 1):                                    "withheld",
		secret("login", "["+value+"]"):                                                                      "withheld",
		secret("login", value) + "---\n" + strings.Replace(secret("other", value), "kind: Secret\n", "", 1): "rendering source 1",
		strings.Replace(secret("other", value), "password", "bad/key", 1):                                   "is invalid",
	} {
		e.commit("app", files{"secret.yaml": manifest})
		e.Expect(e.Sync("app", "").Fails(api.ReasonSyncFailed).Message).To(ContainSubstring(cause), manifest)
	}
	records := e.Kubectl("get", "applicationsyncs,events", "--output=json") + e.Controller.Log()
	e.Expect(strings.Count(records, value)).To(BeZero())
	e.Expect(strings.Count(records, base64.StdEncoding.EncodeToString([]byte(value)))).To(BeZero())
}
