package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/plan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func (p plugin) withFile(line, fields string, args ...any) *call {
	c := p.prepare(line + " -f -")
	c.cmd.Stdin = strings.NewReader("{apiVersion: syncjob.argoproj.io/v1alpha1, kind: ApplicationSyncSequence, " + fmt.Sprintf(fields, args...) + "}")
	return c.start()
}

func TestCLIPromotesThroughAnApproval(t *testing.T) {
	e := servedEnv(t)
	commit := e.shop(nil, "dev", "prod-a", "prod-b")
	promoter, approver := e.plugin("promoter", "syncjob-promoter", "syncjob-approver"), e.plugin("approver", "syncjob-approver")
	e.Grant(promoter.user, "sync", "applications.argoproj.io", "dev")
	partly := e.plugin("partly", "syncjob-user")
	e.Grant(partly.user, "approve", "applications.argoproj.io", "prod-a")

	promotion := promoter.start("promote dev prod-a,prod-b --require-approval prod-b").says(`step dev  Succeeded`, `To approve: kubectl syncjob approve \S+ --step prod-a`)
	name := promotion.created()
	approver.run(0, "queue").says(`^` + name + ` +dev,prod-a,prod-b +Running +WaitingForApproval`)
	digest := decoded[api.ApplicationSyncSequence](approver.run(0, "get -o json", name)).Status.Digest

	promoter.run(1, "approve --yes", name).says(`somebody else must approve`)
	approver.run(1, "approve", name).says(`prod-b +`+commit+` +main of file://`, `no terminal to confirm on; .* --digest `+digest)
	approver.run(1, "approve --digest sha256:other", name).says(`nothing was approved`)
	approver.run(1, "approve --yes --step dev", name).says(`no step dev that still needs an approval; those that do: prod-a`)
	partly.run(1, "approve --yes", name).says(`does not count: .*approve on Application "prod-b"`)
	e.Expect(e.values("dev", "prod-a", "prod-b")).To(Equal("1 - -"))

	approver.run(0, "approve --digest", digest, name).says(`step prod-a approved$`)
	promotion.exits(0).says(`: Succeeded \(Completed\)`, `└─ prod-b +Succeeded +Healthy +`+commit[:7])
	e.Expect(e.values("dev", "prod-a", "prod-b")).To(Equal("1 1 1"))
	approver.run(0, "get", name).says(`^Approved by: +`+approver.user.Name+`$`, `├─ dev +Succeeded`)
	promoter.run(1, "retry", name).says(`it succeeded`)
}

func TestCLIApprovesAheadOnlyByName(t *testing.T) {
	e := servedEnv(t)
	e.shop(gates("dev"), "dev", "prod")
	approver := e.plugin("approver", "syncjob-approver")
	promotion := e.plugin("syncer", "syncjob-syncer").start("promote dev prod --require-approval prod").says(`step dev  Running`)

	approver.run(1, "approve --yes", promotion.created()).says(`to approve ahead, give --step with one of: prod`)
	approver.run(0, "approve --yes --step prod", promotion.created()).says(`approval recorded, and not yet counted`)
	approver.run(0, "approve --yes --step prod", promotion.created()).says(`You had already approved`)
	e.open("dev")
	promotion.exits(0)
}

func TestCLIPromotesAFileAndRetriesIt(t *testing.T) {
	e := servedEnv(t)
	commit := e.shop(files{"prod/hook.yaml": sandbox.Hook("migrate", "PreSync", sandbox.Fails)}, "dev", "prod")
	e.push("2", nil, "dev", "prod")
	syncer := e.plugin("syncer", "syncjob-syncer")

	failed := syncer.withFile("promote --revision "+commit, `metadata: {name: release, resourceVersion: "1"}, status: {phase: Succeeded},
		spec: {%s, sync: {revision: main}, requestedBy: {username: other}, approvals: [{step: dev, approver: {username: other}, digest: x}]}`, steps("dev", "prod"))
	failed.exits(2).says(`spec.requestedBy of standard input is ignored`, `^release: Failed`, `Failed +Job.batch \S+/migrate`)
	e.Expect(e.values("dev", "prod")).To(Equal("1 -"))
	children := strings.Fields(syncer.run(0, "get -o name -l", api.StepLabel+"=prod").out())
	e.Expect(children).To(HaveLen(1))
	syncer.run(1, "retry", children[0]).says(`part of a sequence.*retry release`)

	workloads.SteerNext(e.Namespace, "migrate", sandbox.Works)
	syncer.run(0, "retry release").says(`─ dev +Succeeded +AlreadySucceeded`)
	e.Expect(e.values("dev", "prod")).To(Equal("1 1"))

	syncer.withFile("promote", "metadata: {namespace: other}, spec: {%s}", steps("dev")).exits(1).says(`is for namespace other, but -n says`)
	syncer.withFile("promote --revision main", "spec: {%s}", steps("dev sync: {revision: v1}")).exits(1).says(`would be synced nowhere`)
}

func TestCLIPlansAndChangesNothing(t *testing.T) {
	e := newEnv(t, "operation")
	commit := e.shop(nil, "app", "prod-a", "prod-b")
	e.setWindows(alwaysDeny, false)
	e.PatchApp("prod-b", "spec: {syncPolicy: {automated: {}}}")
	e.AwaitApp("prod-b", "synced", func(app *argocd.Application) bool { return len(app.History) > 0 })
	syncer := e.plugin("syncer", "syncjob-syncer")
	syncer.run(1, "plan app").says(`plan reads Applications with your rights`)
	e.Grant(syncer.user, "get,list", "applications.argoproj.io")

	const file = `spec: {steps: [{name: first, applications: [app], verify: [{name: up, http: {url: "https://status.example:8443/"}}]},
		{name: prod, selector: {matchLabels: {env: prod}}, approval: {}, sync: {revision: v2}}]}`
	syncer.withFile("plan", file).exits(2).says(`─ app +- +`+commit[:7]+` \(main\*\) +window unknown`, `after first, approvals: 1`,
		`─ prod-b +`+commit[:7]+` +unresolved \(v2\) +auto-sync is on`, `would fail \(AutoSyncEnabled\)`)
	syncer.run(2, "plan app absent").says(`─ absent .* not found`, `would fail \(ApplicationNotFound\)`)
	syncer.withFile("plan", "spec: {%s}", steps("app maxParallel: 0")).exits(1).says(`spec.steps\[0\].maxParallel: `)

	admin := plugin{e, &sandbox.User{Kubeconfig: cluster.Kubeconfig}}
	admin.withFile("plan --allow-auto-sync", file).exits(0).says(`window closed: the deny window`, `would pass`)
	app := decoded[plan.Plan](admin.run(0, "plan prod-a -o json --revision", commit)).Steps[0].Applications[0]
	e.Expect(app).To(And(HaveField("Window.State", plan.WindowOpen), HaveField("Sources", ConsistOf(And(HaveField("Revision", commit), HaveField("Resolution", plan.Exact))))))
	admin.run(2, "plan -f", cluster.Path("examples", "sequence.yaml")).says(`─ shop-dev .* not found`)

	promoter, viewer := e.plugin("promoter", "syncjob-promoter"), e.plugin("viewer", "syncjob-viewer")
	e.Grant(promoter.user, "get", "applications.argoproj.io")
	e.Grant(viewer.user, "get", "applications.argoproj.io")
	promoter.run(2, "plan app").says(`would fail \(PermissionDenied\).*needs an approval gate`)
	promoter.run(0, "plan app --require-approval app")
	promoter.run(0, "plan app --ignore-rights")
	viewer.run(0, "plan app").says(`you may not create sequences here`, `the rights were not checked`)
	viewer.withFile("plan", "spec: {%s}", steps("app verify: [{name: empty}]")).exits(1).says(`check empty of step app needs exactly one of`)

	e.Expect(admin.run(0, "get -o name").out()).To(BeEmpty())
	e.Expect(e.App("app")).To(And(HaveField("RefreshPending", false), HaveField("State", BeNil())))
}

func TestCLIPromotesAsTheExamplePipeline(t *testing.T) {
	e := servedEnv(t)
	commit := e.shop(nil, "shop-dev", "shop-staging", "shop-prod")
	e.Kubectl("apply", "-f", "examples/ci/deployer.yaml")
	kubeconfig, err := cluster.ServiceAccountKubeconfig(e.Ctx, e.Namespace, "shop-deployer")
	e.Must(err)
	// Once this user's later binding works, so does the example's.
	approver, pipeline := e.plugin("approver", "syncjob-approver"), plugin{e, &sandbox.User{Kubeconfig: kubeconfig}}

	pipeline.run(1, "sync shop-prod").says(`lacks the verb sync`)
	run := strings.TrimSpace(pipeline.run(0, "promote shop-dev shop-staging shop-prod --require-approval shop-prod --on-failure Rollback --async -o name --revision", commit).out())
	waiting := pipeline.start("wait --wait-timeout 30m", run).says(`WaitingForApproval`)
	approver.run(0, "approve --yes", run)
	waiting.exits(0)
	e.Expect(e.values("shop-dev", "shop-staging", "shop-prod")).To(Equal("1 1 1"))
	approver.run(0, "history shop-prod").says(` system:serviceaccount:` + e.Namespace + `:shop-deployer +promote-`)
}
