package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/harness"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func TestDevsRightsDoNotReachProdInASharedChart(t *testing.T) {
	e := servedEnv(t)
	e.commit("shop", shopChart())
	e.commit("shop", files{"chart/values-dev.yaml": "replicas: 1\n", "chart/values-prod.yaml": "replicas: 9\n"})
	for _, app := range []string{"dev", "prod"} {
		e.chartApp(app, e.repo("shop").URL(), "valueFiles: [values-"+app+".yaml]")
	}
	prods := e.Write("prod", "images: [{name: %s, tag: stable}]", shopImage).Commits()
	user := e.User("dev", "syncjob-user")
	e.Grant(user, "writeback", "applications.argoproj.io", "dev")
	dev := e.As(user)

	for _, spec := range []string{
		"edits: [{file: values-prod.yaml, set: {replicas: 0}}]",
		"edits: [{file: values-prod.yaml, set: {replicas: 9}}]", // Not even a guess at its content is answered.
		"edits: [{file: values.yaml, set: {replicas: 0}}]",
		"edits: [{file: ../" + e.overrideFile("chart", "prod") + ", set: {helm.releaseName: mine}}]",
		"edits: [{file: values-dev.yaml, set: {replicas: 2}}], additional: [{application: prod, images: [{name: shop, tag: mine}]}]",
		"edits: [{file: values-dev.yaml, copy: {from: prod, file: values-prod.yaml, paths: [replicas]}}]",
		"edits: [{file: values-dev.yaml, set: {replicas: 2}}], secretName: prods",
		"revert: " + prods,
	} {
		e.Expect(dev.Write("dev", "%s", spec).Fails(api.ReasonPermissionDenied)).To(ContainSubstring("prod"), spec)
	}
	e.Expect(e.inShop("rev-parse", "main")).To(Equal(prods))

	dev.Write("dev", "edits: [{file: values-dev.yaml, set: {replicas: 2}}], images: [{name: %s, tag: next}]", shopImage).Commits()
	e.Expect(e.inShop("log", "-1", "--format=%(trailers:key=Syncjob-Requested-By,valueonly)")).To(Equal(user.Name))
}

func TestAnAnonymousWriteBackStaysInItsNamespace(t *testing.T) {
	e := newEnv(t, "api") // Its token shows it the Applications of all namespaces.
	e.start()
	first := e.shop(nil, "web")
	other := &env{Env: harness.New(t, cluster, controllerBinary, false)}
	other.appAt("theirs", e.repo("shop").URL(), "path: web")
	other.AwaitApp("theirs", "compared", func(app *argocd.Application) bool { return app.Health.Status != "" })
	e.Expect(e.Write("web", setValue, 2).Fails(api.ReasonPermissionDenied)).To(ContainSubstring("needs spec.requestedBy"))
	e.Expect(e.As(e.User("writer", "syncjob-writer")).Write("web", setValue, 2).Fails(api.ReasonPermissionDenied)).To(ContainSubstring("theirs"))
	e.Expect(e.inShop("rev-parse", "main")).To(Equal(first))
}

func TestOtherPlacesNeedTheProjectAndTheOperatorsLeave(t *testing.T) {
	e := newEnv(t, "operation")
	apps, other := e.repo("apps").URL(), e.repo("other").URL()
	e.start("--write-back-allow", apps+"#team/*.yaml")
	e.shop(files{"notes.yaml": "a: 1\n"}, "web")
	manifest := sandbox.Application(e.Namespace, "web", e.repo("shop").URL(), e.Namespace)
	e.commit("apps", files{"team/web.yaml": manifest, "admin.yaml": "a: 1\n"})
	e.commit("other", files{"team/web.yaml": manifest})
	const pin = "repository: %q, edits: [{file: team/web.yaml, document: {kind: Application}, set: {spec.source.targetRevision: v%d}}]"

	e.Write("web", pin, apps, 2).Commits()
	e.Expect(e.repo("apps").Git(e.Ctx, "show", "main:team/web.yaml")).To(Equal(strings.Replace(manifest, "Revision: main", "Revision: v2", 1)))
	e.Write("web", pin, other, 2).Fails(api.ReasonRepositoryNotAllowed)
	e.Write("web", "repository: %q, edits: [{file: admin.yaml, set: {a: 2}}]", apps).Fails(api.ReasonPermissionDenied)
	e.Expect(e.Write("web", "edits: [{file: ../notes.yaml, set: {a: 2}}]").Fails(api.ReasonPermissionDenied)).To(ContainSubstring("--write-back-allow"))

	e.Must(cluster.Apply(e.Ctx, strings.Replace(sandbox.Project(e.Namespace, "[]"), `sourceRepos: ["*"]`, `sourceRepos: ["`+e.repo("shop").URL()+`"]`, 1)))
	e.PatchApp("web", "spec: {project: %s}", e.Namespace)
	e.Expect(e.Write("web", pin, apps, 3).Fails(api.ReasonRepositoryNotAllowed)).To(ContainSubstring("sourceRepos"))
}

func TestAWriteBackWithBadInputPushesNothing(t *testing.T) {
	e := servedEnv(t)
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for _, level := range []string{"01", "12", "23", "34", "45", "56", "67", "78", "89"} {
		bomb += "a" + level[1:] + ": &a" + level[1:] + " [" + strings.Repeat("*a"+level[:1]+", ", 9) + "x]\n"
	}
	outside := filepath.Join(t.TempDir(), "outside.yaml")
	e.Must(os.WriteFile(outside, []byte("a: 1\n"), 0o600))
	e.Must(os.MkdirAll(filepath.Join(e.repo("shop").Dir, "web"), 0o700))
	e.Must(os.Symlink(outside, filepath.Join(e.repo("shop").Dir, "web", "link.yml")))
	first := e.shop(files{
		"web/twice.txt": "a: 1\nb: 2\na: 3\n", "web/alias.txt": "x: &x {a: 1}\ny: *x\n", "web/bomb.txt": bomb, "web/big.txt": "a: " + strings.Repeat("x", 1<<20) + "\n",
	}, "web")

	for file, cause := range map[string]string{
		"../../etc/passwd": "unsafe path", "../.git/config": "unsafe path", "link.yml": "symlink", "absent.yaml": "has no file web/absent.yaml",
		"twice.txt": "web/twice.txt:3", "alias.txt": "web/alias.txt:2", "bomb.txt": "alias", "big.txt": "too large",
	} {
		path := map[bool]string{true: "y.a", false: "a"}[file == "alias.txt"]
		run := e.Write("web", `edits: [{file: config.yaml, set: {data.value: "2"}}, {file: %q, set: {%s: 2}}]`, file, path)
		e.Expect(run.Fails(api.ReasonEditRefused)).To(ContainSubstring(cause), file)
	}
	e.Write("web", `branch: "--upload-pack=touch x", createBranch: true, `+setValue, 2).Fails(api.ReasonInvalidSpec)
	e.Write("web", `commit: {message: "${{ token }}"}, `+setValue, 2).Fails(api.ReasonInvalidSpec)
	e.Write("web", `commit: {sign: true}, `+setValue, 2).Fails(api.ReasonCredentialsRejected)
	e.Write("web", `pullRequest: {}, `+setValue, 2).Fails(api.ReasonInvalidSpec)
	e.appAt("odd", "https://user:pass/word@127.0.0.1:1/shop", "path: web")
	unreachable := e.Write("odd", setValue, 2).Await(api.PhaseRunning, api.ReasonRepositoryUnavailable)
	e.Expect(unreachable.Repository).To(Equal("https://127.0.0.1:1/shop"))
	e.Expect(unreachable.Message).NotTo(ContainSubstring("pass/word"))
	e.Write("absent", setValue, 2).Fails(api.ReasonApplicationNotFound)
	e.Expect(e.inShop("for-each-ref", "--format=%(objectname)")).To(Equal(first))
	e.Expect(os.ReadFile(outside)).To(BeEquivalentTo("a: 1\n"))
}
