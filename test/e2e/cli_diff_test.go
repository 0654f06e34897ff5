package e2e

import (
	"maps"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/plan"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// shop is a Deployment and a Secret, with more files.
func shop(version, password string, more files) files {
	all := web(version, sandbox.Works)
	all["secret.yaml"] = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {user: hunter0, password: " + password + "}"
	maps.Copy(all, more)
	return all
}

func TestCLIDiffsAnApplicationAndARun(t *testing.T) {
	conformance(t, func(e *env) {
		first := e.newApp("app", shop("1", "hunter1", simple("old", "1")))
		reader, syncer := e.plugin("reader"), e.plugin("syncer", "syncjob-syncer")
		e.Grant(reader.user, "get", "applications.argoproj.io", "app")
		reader.run(1, "diff app").says(`^app: 3 added \(nothing deployed -> `+first[:7], `^\+  password: \(hidden\)$`)
		e.Sync("app", "").Succeeds()
		e.commit("app", files{"README.md": "Words"})
		reader.run(0, "diff app").says(`^app: no change`)

		e.commit("app", shop("2", "hunter2", simple("new", "1")))
		changes := []string{`image +web:1 -> web:2`, `added +ConfigMap new`, `^-.* image: web:1\n\+.* image: web:2`, `^\+  password: \(hidden, changed\)\n   user: \(hidden\)$`}
		e.Expect(reader.run(1, "diff app").says(changes...).says(`removed +ConfigMap old \(not pruned`).String()).NotTo(MatchRegexp(`hunter|aHVudGVy`))
		reader.run(0, "diff app --revision", first)
		reader.run(2, "diff app --revision absent").says(`cannot compare app: at absent, .*unable to resolve`)

		run := e.Sync("app", "prune: true, suspend: true")
		e.Expect(syncer.run(1, "diff --summary appsync/"+run.Name).says(`pruned +ConfigMap old$`).out()).NotTo(ContainSubstring("@@"))
		run.Set("suspend: false")
		run.Succeeds()
		syncer.run(0, "diff app")
		syncer.run(1, "diff appsync/"+run.Name).says(changes...).says(`as synced`, `pruned +ConfigMap old$`)

		var left api.ApplicationQueryList
		e.Must(cluster.Client.List(e.Ctx, &left, client.InNamespace(e.Namespace)))
		e.Expect(left.Items).To(BeEmpty())
		e.Expect(e.Controller.Log()).NotTo(ContainSubstring("hunter"))
	}, "--health-settle=200ms")
}

func TestCLIHidesWhatCouldGiveASecretAway(t *testing.T) {
	// No other test has this annotation, so the setting can stay.
	e := newEnv(t, "operation")
	e.Kubectl("patch", "configmap", "argocd-cm", "-n", sandbox.Namespace, "--type=merge", "--patch",
		"data: {resource.sensitive.mask.annotations: 'example.com/unused, example.com/token'}")
	e.start("--health-settle=200ms")
	generated := func(password string) files {
		return files{
			"kustomization.yaml": "{resources: [account.yaml], secretGenerator: [{name: db, literals: [password=" + password + "]}]}",
			"account.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, annotations: {example.com/token: " + password + "}}, " +
				"imagePullSecrets: [{name: db}]}",
		}
	}
	first := e.newApp("app", generated("hunter1"))
	e.Sync("app", "").Succeeds()
	passed := e.commit("app", generated("hunter2"))
	e.commit("app", generated("hunter3"))
	e.refresh("app")

	syncer := e.plugin("syncer", "syncjob-user")
	e.Grant(syncer.user, "sync", "applications.argoproj.io", "app")
	shown := syncer.run(1, "diff app").says(`added +Secret db-\(hidden, changed\)$`, `^\+- name: db-\(hidden, changed\)$`, `^\+ +example.com/token: \(hidden, changed\)$`)
	e.Expect(shown.String()).NotTo(MatchRegexp(`hunter|db-\w`))
	syncer.run(0, "diff app --revision", first)
	syncer.run(2, "diff app --revision", passed).says(`to name it takes the verb get, override`)
	run := e.Sync("app", "revision: %s, dryRun: true", passed)
	run.Await(api.PhaseSucceeded, api.ReasonDryRunSucceeded)
	syncer.run(1, "diff appsync/"+run.Name)
}

func TestCLIDiffsAndPlansASequence(t *testing.T) {
	e := servedEnv(t)
	for _, app := range []string{"dev", "prod"} {
		e.newApp(app, simple(app, "1"))
		e.Sync(app, "").Succeeds()
	}
	e.commit("prod", simple("prod", "2"))
	e.refresh("prod")
	admin := plugin{e, &sandbox.User{Kubeconfig: cluster.Kubeconfig}}
	admin.run(0, "plan dev prod").says(`^dev +nothing to do`, `─ dev .* none$`, `─ prod .* 1 changed$`)
	steps := decoded[plan.Plan](admin.run(0, "plan dev prod -o json")).Steps
	e.Expect(steps).To(HaveExactElements(HaveField("Unchanged", true), HaveField("Unchanged", false)))

	s := e.Promote("steps: [{name: dev, applications: [dev]}, {name: prod, applications: [prod], approval: {}}]")
	s.Await(api.PhaseRunning, api.ReasonWaitingForApproval)
	e.commit("prod", simple("prod", "3"))
	approver := e.plugin("approver", "syncjob-viewer")
	e.Grant(approver.user, "approve", "applications.argoproj.io", "prod")
	approver.run(1, "diff --step prod appseq/"+s.Name).says(`^Step prod\nprod: 1 changed`, `^\+.*"2"$`)
	approver.run(2, "diff appseq/"+s.Name).says(`^dev: denied`, `^prod: 1 changed`, `you may not see the diff of dev,`)
	admin.run(0, "diff --step dev appseq/"+s.Name)

	e.Controller.Stop()
	admin.run(2, "diff prod").says(`no controller answers`)
	admin.run(0, "plan prod").says(`Cannot tell what changes: no controller answers`, `would pass`)
}
