package e2e

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func TestCLIHistory(t *testing.T) {
	e := newEnv(t, "operation")
	const filler = 501 // More than a page.
	var creating errgroup.Group
	creating.SetLimit(8)
	for n := range filler {
		creating.Go(func() error {
			return cluster.Client.Create(e.Ctx, &api.ApplicationSync{
				ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: fmt.Sprint("filler-", n)}, Spec: api.ApplicationSyncSpec{Application: "filler"},
			})
		})
	}
	e.Must(creating.Wait())
	author, viewer := e.plugin("=author", "syncjob-syncer"), e.plugin("viewer", "syncjob-viewer")
	name := author.run(0, "sync app --async --reason", "=1+1\x1b[2J\u009b\nforged line").created()
	author.run(0, "promote app other --async")

	count := func(line string) int { return len(strings.Fields(viewer.run(0, "history -o name "+line).out())) }
	// A failure of HaveLen would print them all.
	listed := len(decoded[struct{ Items []summary.Run }](viewer.run(0, "history -o json")).Items)
	e.Expect(listed).To(Equal(filler + 2))
	for line, want := range map[string]int{
		"app": 2, "other": 1, "app --since 1h": 2, "app --until 1h": 0, "--since 2200-01-01": 0, "--limit 3": 3, "app --outcome unfinished,failed": 2,
		"--outcome succeeded": 0, "--by " + author.user.Name: 2, "app --by anonymous": 0, "--by anonymous --limit 5": 5,
	} {
		e.Expect(count(line)).To(Equal(want), line)
	}

	// No controller has seen the run, so nothing has vouched for its user yet.
	for _, line := range []string{"history app -o wide", "get " + name} {
		text := viewer.run(0, line).says(`=author@\S+ \(unverified\)`, `=1\+1\[2J forged line`).out()
		e.Expect(strings.ContainsAny(text, "\x1b\u009b")).To(BeFalse())
	}
	for _, format := range []string{"json", "yaml"} {
		e.Expect(strings.ContainsAny(viewer.run(0, "get -o", format, name).says(`forged line`).out(), "\x1b\u009b")).To(BeFalse())
	}
	rows, err := csv.NewReader(strings.NewReader(viewer.run(0, "history app -o csv").out())).ReadAll()
	e.Must(err)
	e.Expect(rows).To(And(HaveLen(3), ContainElement(ContainElements(name, "'"+author.user.Name, "unverified", "'=1+1[2J forged line"))))

	viewer.run(1, "history -A").says(`cannot list resource`)
	plugin{e, &sandbox.User{Kubeconfig: cluster.Kubeconfig}}.run(0, "history other -A").says(`^NAMESPACE `, `^`+e.Namespace+` .* app,other `)
}

func TestCLIDoctor(t *testing.T) {
	e := newEnv(t, "operation")
	admin, viewer := plugin{e, &sandbox.User{Kubeconfig: cluster.Kubeconfig}}, e.plugin("viewer", "syncjob-viewer")
	viewer.run(5, "doctor").says(`^ok +crds`, `^cannot tell +admission +You may not read`, `^cannot tell +controller`, `^ok +runs`, `^cannot tell +argocd`)
	admin.run(2, "doctor --controller-namespace argocd").says(`^ok +admission`, `^FAULT +controller .* serves argocd, and not namespace `+e.Namespace, `has no Applications`)

	// The Deployment only describes the controller, which runs as a process.
	e.newApp("app", simple("app", "1"))
	e.Must(cluster.Apply(e.Ctx, strings.NewReplacer("metadata:\n  name: controller", "metadata:\n  name: controller\n  namespace: "+e.Namespace+
		"\n  labels: {app.kubernetes.io/name: syncjob-controller}", "image: it", "image: it\n          args: [--leader-elect, '--namespaces=$(POD_NAMESPACE)', --workers, '4', '--repo-server=a:1']").
		Replace(sandbox.Deployment("controller", "it", sandbox.Works))))
	here := "doctor --controller-namespace " + e.Namespace
	admin.run(2, here).says(`^FAULT +lease +No controller has ever held`)
	e.Kubectl("create", "role", "leases", "--verb=get,create,update", "--resource=leases")
	e.Kubectl("create", "rolebinding", "leases", "--role=leases", "--serviceaccount="+e.Namespace+":syncjob-controller")
	e.Tolerate("leases.coordination.k8s.io")
	e.start("--leader-elect", "--leader-election-namespace", e.Namespace)
	e.Sync("app", "").Succeeds()
	admin.run(0, here).says(`^ok +controller`, `^ok +lease .* renews it`, `^ok +argocd`, `^ok +rendering`, `^ok +diff`)

	e.Controller.Kill()
	admin.run(2, here+" -o yaml").says(`message: Nobody renews the lease`)
}

func TestCLIAsAKubectlPlugin(t *testing.T) {
	e := newEnv(t, "operation")
	syncer := e.plugin("syncer", "syncjob-syncer")
	name := syncer.run(0, "sync shop --async").created()
	binary, err := pluginBinary()
	e.Must(err)
	folder := e.T.TempDir()
	for _, link := range []string{"kubectl-syncjob", "kubectl_complete-syncjob"} {
		e.Must(os.Symlink(binary, filepath.Join(folder, link)))
	}
	kubectl := func(args ...string) string {
		cmd := cluster.KubectlCommand(e.Ctx, args...)
		cmd.Env = append(cmd.Env, "PATH="+folder, "KUBECONFIG="+syncer.user.Kubeconfig)
		out, err := cmd.Output()
		e.Must(err)
		return string(out)
	}

	e.Expect(kubectl("syncjob", "version")).To(HavePrefix("kubectl-syncjob "))
	e.Expect(kubectl("syncjob", "sync", "--help")).To(ContainSubstring("Usage:\n  kubectl syncjob sync "))
	e.Expect(kubectl("syncjob", "options")).To(ContainSubstring("--context"))
	e.Expect(kubectl("__complete", "syncjob", "can")).To(HavePrefix("cancel"))
	e.Expect(kubectl("__complete", "syncjob", "cancel", "-n", e.Namespace, "")).To(HavePrefix(name + "\tPending"))
	e.Expect(kubectl("__complete", "syncjob", "resume", "-n", e.Namespace, "")).To(HavePrefix(":"))
	e.Expect(kubectl("__complete", "syncjob", "sync", "-n", e.Namespace, "sh")).To(HavePrefix("shop\n"))
	e.Expect(kubectl("__complete", "syncjob", "get", "--context", "")).To(HavePrefix("sandbox\n"))

	impersonated := plugin{e, &sandbox.User{Kubeconfig: cluster.Kubeconfig}}.run(0, "sync shop --async --as", syncer.user.Name)
	e.Expect(e.storedSync(impersonated.created()).Spec.RequestedBy.Username).To(Equal(syncer.user.Name))
}

func TestCLIServesTheDashboard(t *testing.T) {
	e := newEnv(t, "operation")
	serving := e.plugin("viewer", "syncjob-viewer").start("ui").says(`^http://127\.0\.0\.1:\d+/\S*\n`)
	response, err := http.Get(strings.TrimSpace(serving.out()))
	e.Must(err)
	e.Must(response.Body.Close())
	e.Expect(response).To(HaveHTTPStatus(http.StatusOK))
	serving.signal(os.Interrupt).exits(0)
	e.plugin("stranger").run(1, "ui").says(`cannot list resource`)
}
