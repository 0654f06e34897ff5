package dist

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// upgrade installs or upgrades the packaged chart with values in YAML, and returns what Helm says.
func (s *site) upgrade(namespace, values string, args ...any) string {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "values.yaml")
	s.must(os.WriteFile(file, fmt.Appendf(nil, values, args...), 0o600))
	out, err := helm(s.t, s.Kubeconfig, "upgrade", "--install", "syncjob", filepath.Join(release, chartArchive),
		"--namespace", namespace, "--create-namespace", "--values", file, "--set", image)
	s.must(err)
	return out
}

// controllerMay asks the API server about the account of a release.
func (s *site) controllerMay(namespace, request string) bool {
	s.t.Helper()
	out, _ := s.Kubectl(ctx, append([]string{"auth", "can-i", "--as=system:serviceaccount:" + namespace + ":syncjob-controller"}, strings.Fields(request)...)...)
	s.Expect(strings.Fields(out)).To(HaveExactElements(BeElementOf("yes", "no")))
	return strings.HasPrefix(out, "yes")
}

func (s *site) fillsRequesters() bool {
	s.t.Helper()
	return s.kubectl("create", "--dry-run=server", "-f", "examples/application-sync.yaml", "-o", "jsonpath={.spec.requestedBy}") != ""
}

func TestTheChartFromInstallToUninstall(t *testing.T) {
	const (
		own       = sandbox.Namespace
		crd       = "applicationsyncs.syncjob.argoproj.io"
		reachApps = "patch applications.argoproj.io -n "
	)
	s := newSite(t, unpacked)
	s.kubectl("create", "namespace", "team-a")
	s.kubectl("create", "namespace", "team-b")

	s.Expect(s.upgrade(own, "{}")).To(ContainSubstring("syncjob serves the runs in argocd."))
	s.must(s.AwaitPolicies(ctx))
	s.rollOut(own)
	s.syncs(own)
	s.Expect(s.controllerMay(own, reachApps+"team-a")).To(BeFalse())
	s.Expect(s.fillsRequesters()).To(Equal(s.MutatingPolicies))

	// An upgrade brings a CRD up to date, and moves the rights with the namespaces.
	s.kubectl("patch", "crd", crd, "--type=merge", "-p", `{"spec": {"names": {"shortNames": ["older"]}}}`)
	s.stopController()
	s.upgrade(own, "namespaces: [team-a]")
	s.Expect(s.kubectl("get", "crd", crd, "-o", "jsonpath={.spec.names.shortNames}")).To(ContainSubstring("appsync"))
	s.rollOut(own)
	s.syncs("team-a")
	s.Expect([]bool{s.controllerMay(own, reachApps+own), s.controllerMay(own, reachApps+"team-b")}).To(HaveEach(BeFalse()))

	server, err := s.argo.StartServer(ctx, false)
	s.must(err)
	token, err := server.Token(ctx, sandbox.SyncAccount, 0)
	s.must(err)
	s.kubectl("create", "secret", "generic", "syncjob-argocd", "--from-literal=token="+token, "--from-file=ca.crt="+s.argo.CAFile)
	s.stopController()
	s.upgrade(own, "{namespaces: all, executor: api, argocd: {server: %q, repoServer: 'argocd-repo-server:8081'}}", server.Address)
	s.rollOut(own)
	s.syncs("team-b")
	s.Expect(s.controllerMay(own, reachApps+"team-b")).To(BeFalse())

	s.stopController()
	_, err = helm(t, s.Kubeconfig, "uninstall", "syncjob", "--namespace", own)
	s.must(err)
	s.Expect(s.installed()).To(HaveEach(HavePrefix("customresourcedefinition")))
	s.Expect(s.kubectl("get", crd, "--all-namespaces", "-o", "jsonpath={.items[*].status.phase}")).To(Equal("Succeeded Succeeded Succeeded"))

	// The next install takes the CRDs over again.
	s.Expect(s.upgrade(own, "authorization: {mode: none}")).To(ContainSubstring("Authorization is off"))
	s.Expect(s.installed()).NotTo(ContainElement(ContainSubstring("admissionpolicy")))
	s.rollOut(own)
	s.syncs(own)
}

func TestTheChartApartFromArgoCD(t *testing.T) {
	const own = "syncjob"
	s := newSite(t, unpacked)
	s.must(s.Apply(ctx, `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: argocd-repo-server, namespace: argocd},
  spec: {podSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}}}`))
	s.upgrade(own, `
argocd: {namespace: argocd}
replicas: 2
extraArgs: [--max-syncs-per-cluster=3]
extraEnv: [{name: GOMEMLIMIT, value: 900MiB}]
image: {pullSecrets: [registry]}
podAnnotations: {team: platform}
priorityClassName: system-cluster-critical
nodeSelector: {pool: system}
tolerations: [{key: dedicated, operator: Exists}]
affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host}]}}
topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]`)
	s.must(s.AwaitPolicies(ctx))
	s.rollOut(own)
	s.syncs(sandbox.Namespace)
	s.Expect(s.controllerMay(own, "list applicationsyncs -n "+own)).To(BeFalse())
	s.Expect(s.kubectl("get", "networkpolicy", "syncjob-repo-server", "-o", "jsonpath={.spec.podSelector} {.spec.ingress[0].from[0]}")).To(Equal(
		`{"matchLabels":{"app.kubernetes.io/name":"argocd-repo-server"}} {"namespaceSelector":{"matchLabels":{"kubernetes.io/metadata.name":"syncjob"}},`+
			`"podSelector":{"matchLabels":{"app.kubernetes.io/name":"syncjob-controller"}}}`), "a repo server that is isolated already is opened, whoever has installed it")

	var deployment appsv1.Deployment
	s.must(s.Client.Get(ctx, client.ObjectKey{Namespace: own, Name: "syncjob-controller"}, &deployment))
	pod := deployment.Spec.Template
	s.Expect([]any{
		pod.Annotations, pod.Spec.ImagePullSecrets, pod.Spec.PriorityClassName, pod.Spec.NodeSelector, pod.Spec.Tolerations,
		pod.Spec.Affinity, pod.Spec.TopologySpreadConstraints, pod.Spec.Containers[0].Env,
	}).To(HaveEach(Not(BeZero())))
	s.Expect(pod.Spec.Containers[0].Args).To(ContainElement("--max-syncs-per-cluster=3"))
	s.kubectl("label", "namespace", own, "pod-security.kubernetes.io/enforce=restricted")
	s.must(s.Client.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: own, Name: "pod"}, Spec: pod.Spec}, client.DryRunAll))
}

func TestTheChartSetsUpWriteBack(t *testing.T) {
	const own = "syncjob"
	s := newSite(t, unpacked)
	for _, namespace := range []string{own, "team-a", "team-b"} {
		s.kubectl("create", "namespace", namespace)
	}
	for _, name := range []string{"git.example", "other"} {
		s.kubectl("create", "secret", "generic", name, "-n", own, "--from-literal=url=https://"+name+"/", "--from-literal=token=t")
	}
	const values = `
argocd: {namespace: argocd}
namespaces: [team-a]
writeBack:
  enabled: %t
  readSecrets: true
  capture: true
  credentials: [git.example, other]
  allow: ['https://git.example/apps#teams/*.yaml']
  committer: Deploy Bot <deploy@example.com>`
	may := func() (granted []string) {
		for _, request := range []string{
			"list secrets -n argocd", "get secrets -n team-a", "get secrets -n team-b", "get secrets -n " + own, "get configmaps -n team-b", "patch services -n team-b",
		} {
			if s.controllerMay(own, request) {
				granted = append(granted, request)
			}
		}
		return granted
	}
	s.upgrade(own, values, true)
	s.must(s.AwaitPolicies(ctx))
	s.rollOut(own)
	s.Expect(may()).To(ConsistOf("list secrets -n argocd", "get secrets -n team-a", "get configmaps -n team-b"))
	s.Expect(s.kubectl("get", "deployment", "syncjob-controller", "-n", own, "-o", `jsonpath={range ..args[*]}{@}{"\n"}{end}`)).To(ContainSubstring(
		"--git-credentials=/etc/syncjob/git/git.example\n--git-credentials=/etc/syncjob/git/other\n" +
			"--write-back-allow=https://git.example/apps#teams/*.yaml\n--git-committer=Deploy Bot <deploy@example.com>"))

	submit := func(name string) (reason func() string) {
		s.must(s.Apply(ctx, fmt.Sprintf(`{apiVersion: syncjob.argoproj.io/v1alpha1, kind: ApplicationWriteBack,
  metadata: {name: %s, namespace: team-a}, spec: {application: absent, images: [{name: web, tag: v2}]}}`, name)))
		return func() string {
			return s.kubectl("get", "appwb", name, "-n", "team-a", "-o", "jsonpath={.status.reason}")
		}
	}
	s.Eventually(submit("served")).Should(Equal("ApplicationNotFound"))

	s.stopController()
	s.upgrade(own, values, false)
	s.rollOut(own)
	s.Expect(may()).To(BeEmpty())
	reason := submit("left")
	s.syncs("team-a")
	s.Expect(reason()).To(Equal("WaitingForController"))
}

func TestArgoCDDeploysTheChart(t *testing.T) {
	s := newSite(t, unpacked)
	repo, err := s.NewRepository(ctx, "charts")
	s.must(err)
	_, err = run(nil, "tar", "-xzf", filepath.Join(release, chartArchive), "-C", repo.Dir)
	s.must(err)
	_, err = repo.Commit(ctx, nil)
	s.must(err)
	s.must(s.Apply(ctx, sandbox.Application(sandbox.Namespace, "installer", repo.URL(), sandbox.Namespace)))
	s.kubectl("patch", "application", "installer", "--type=merge", "-p",
		`{"spec": {"source": {"path": "syncjob", "helm": {"values": "image: {repository: example}"}}}, "operation": {"sync": {}}}`)

	s.Eventually(s.kubectl).WithArguments("get", "application", "installer", "-o",
		`jsonpath={.status.operationState.phase} {.status.sync.status}{.status.resources[?(@.status!="Synced")].kind}`).
		Should(Equal("Succeeded Synced"), "the API server's defaults must not be a lasting diff")
	s.must(s.AwaitPolicies(ctx))
	s.rollOut(sandbox.Namespace)
	s.syncs(sandbox.Namespace)
	s.Expect(s.fillsRequesters()).To(Equal(s.MutatingPolicies))
}
