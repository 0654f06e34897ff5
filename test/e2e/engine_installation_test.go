package e2e

import (
	"crypto"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// This test has a cluster and an Argo CD of its own, since it changes what all Applications share.
func TestTheEngineBesideAnArgoCDThatCannotWrite(t *testing.T) {
	parallel(t)
	g := NewWithT(t)
	own, err := sandbox.StartCluster(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(own.Stop)
	readOnly, err := own.StartReadOnlyArgoCD(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(own.InstallEngineRoles(t.Context())).To(Succeed())
	g.Expect(own.StartWorkloads(t.Context())).Error().NotTo(HaveOccurred())
	e := envOn(t, own, readOnly, "engine")
	e.start()

	e.newApp("app", files{"web.yaml": sandbox.Deployment("web", "web:1", sandbox.Works), "config.yaml": configMap("app", "1"),
		"hook.yaml": sandbox.Hook("check", "PostSync", sandbox.Works)})
	e.foreignSync("app", "syncStrategy: {apply: {}}")
	e.awaitIdle("app")
	e.Expect(e.App("app").State).To(And(HaveField("Phase", argocd.OperationFailed), HaveField("Message", ContainSubstring("forbidden"))))

	e.Sync("app", "").Succeeds()
	e.commit("app", files{"config.yaml": ""})
	e.Expect(e.Sync("app", "prune: true").Succeeds().ResourceTotals.Pruned).To(BeEquivalentTo(1))
	app := e.AwaitApp("app", "Synced", func(app *argocd.Application) bool { return app.Compared.Synced })
	e.Expect(app).To(And(HaveField("History", BeEmpty()), HaveField("State.Operation.Initiator", "somebody")))

	e.syncsToASecondCluster()
	e.refusesUnknownSettings()
	e.usesTheNamedKustomize()
	if sandbox.ArgoCDVersion() != "2.14" {
		e.leavesAloneWhatSelectorsHide()
		e.waitsForAPausedCluster()
		e.showsAClientCertificate()
	}
	e.followsArgoCDsSettings()
	e.appliesAsAnAccountOfItsOwn()
}

// configure changes argocd-cm. A new controller is sure to have read it.
func (e *env) configure(data string) {
	e.Kubectl("patch", "configmap", "argocd-cm", "-n", sandbox.Namespace, "--type=merge", "--patch", "data: {"+data+"}")
	e.Controller.Stop()
	e.Restart()
}

// The second cluster is the one that the other tests share.
func (e *env) syncsToASecondCluster() {
	e.Must(cluster.Apply(e.Ctx, fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: remote, namespace: %[1]s}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: remote, namespace: %[1]s},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: remote, namespace: %[1]s}]}`, e.Namespace)))
	path, err := cluster.ServiceAccountKubeconfig(e.Ctx, e.Namespace, "remote")
	e.Must(err)
	remote, err := clientcmd.BuildConfigFromFlags("", path)
	e.Must(err)
	plugin := filepath.Join(e.T.TempDir(), "plugin")
	e.Must(os.WriteFile(plugin, fmt.Appendf(nil, `#!/bin/sh
echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q}}'`, remote.BearerToken), 0o700))

	sync := func(credentials, value string) *api.ApplicationSyncStatus {
		config := fmt.Sprintf(`{%s "tlsClientConfig": {"caData": %q}}`, credentials, base64.StdEncoding.EncodeToString(remote.CAData))
		e.Must(e.Cluster.Apply(e.Ctx, fmt.Sprintf(`apiVersion: v1
kind: Secret
metadata: {name: second, namespace: %s, labels: {argocd.argoproj.io/secret-type: cluster}}
stringData: {name: second, server: %q, namespaces: %s, config: %q}`, sandbox.Namespace, remote.Host, e.Namespace, config)))
		if e.commit("remote", simple("remote", value)); !e.exists("remote", e.AppRef("remote")) {
			e.createApp("remote", "spec: {destination: {server: null, name: second}}")
		}
		e.refresh("remote")
		return e.Sync("remote", "health: {wait: false}").Until("finished", func(s *api.ApplicationSyncStatus) bool { return s.Phase.Finished() })
	}
	for value, credentials := range map[string]string{
		"token":  fmt.Sprintf(`"bearerToken": %q,`, remote.BearerToken),
		"plugin": fmt.Sprintf(`"execProviderConfig": {"command": %q, "apiVersion": "client.authentication.k8s.io/v1"},`, plugin),
	} {
		status := sync(credentials, value)
		e.Expect(status.Reason).To(Equal(api.ReasonSynced), status.Message)
		e.Expect(cluster.Kubectl(e.Ctx, "get", "configmap", "remote", "-n", e.Namespace, "--output=jsonpath={.data.value}")).To(Equal(value))
		e.Expect(e.value("remote")).To(BeEmpty())
	}
	e.Expect(sync(`"execProviderConfig": {"command": "absent-plugin", "apiVersion": "client.authentication.k8s.io/v1"},`, "x").Message).
		To(ContainSubstring(`needs the program "absent-plugin"`))
	e.Expect(sync("", "x").Message).To(ContainSubstring("has no credentials"))
}

// The sandbox's Argo CD does not say its version, so the engine cannot rule out that it reads these.
func (e *env) refusesUnknownSettings() {
	e.configure("resource.teleport: here")
	e.Expect(e.Sync("app", "").Fails(api.ReasonSyncRejected).Message).To(ContainSubstring("argocd-cm has the key resource.teleport"))
	e.Must(e.Cluster.Apply(e.Ctx, fmt.Sprintf(`apiVersion: v1
kind: Secret
metadata: {name: repository, namespace: %s, labels: {argocd.argoproj.io/secret-type: repository}}
stringData: {url: %q, teleport: here}`, sandbox.Namespace, e.repo("app").URL())))
	e.configure("resource.teleport: null")
	e.Expect(e.Sync("app", "").Fails(api.ReasonSyncRejected).Message).To(ContainSubstring(`Secret "repository" has the key teleport`))
	e.Kubectl("delete", "secret", "repository", "-n", sandbox.Namespace)
}

func (e *env) usesTheNamedKustomize() {
	program := filepath.Join(e.T.TempDir(), "kustomize")
	e.Must(os.WriteFile(program, fmt.Appendf(nil, "#!/bin/sh\ncat <<END\n%sEND\n", configMap("kustomized", "by the other")), 0o700))
	e.configure("kustomize.path.other: " + program)
	e.newApp("kustomized", files{"kustomization.yaml": "resources: []"}, "spec: {source: {kustomize: {version: other}}}")
	// The repo server has not rendered this commit for Argo CD, so it has no answer in its cache.
	e.commit("kustomized", files{"README.md": "new"})
	e.Sync("kustomized", "health: {wait: false}").Await(api.PhaseSucceeded, api.ReasonSynced)
	e.Expect(e.value("kustomized")).To(Equal("by the other"))
}

func (e *env) leavesAloneWhatSelectorsHide() {
	hidden := func(name, value string) string {
		return strings.Replace(configMap(name, value), "annotations:", "labels: {hidden: a}, annotations:", 1)
	}
	e.newApp("selected", files{"left.yaml": hidden("left", "1"), "relabelled.yaml": configMap("relabelled", "1"), "pruned.yaml": configMap("pruned", "1")})
	e.Sync("selected", "").Succeeds()
	e.configure(`resource.selectors: '[{apiGroups: [""], kinds: [ConfigMap], selector: "!hidden"}]'`)
	e.commit("selected", files{
		"left.yaml": "", "pruned.yaml": "", "relabelled.yaml": hidden("relabelled", "2"), "new.yaml": hidden("new", "2"), "seen.yaml": configMap("seen", "2"),
	})
	e.Sync("selected", "prune: true").Succeeds()
	for name, want := range map[string]string{"left": "1", "relabelled": "1", "new": "", "pruned": "", "seen": "2"} {
		e.Expect(e.value(name)).To(Equal(want), name)
	}
}

func (e *env) waitsForAPausedCluster() {
	e.newApp("paused", simple("paused", "1"))
	e.Must(e.Cluster.Apply(e.Ctx, fmt.Sprintf(`apiVersion: v1
kind: Secret
metadata: {name: own, namespace: %s, labels: {argocd.argoproj.io/secret-type: cluster}, annotations: {argocd.argoproj.io/skip-reconcile: "true"}}
stringData: {name: in-cluster, server: %q}`, sandbox.Namespace, sandbox.InCluster)))
	e.Controller.Stop()
	e.Restart()
	run := e.Sync("paused", "")
	run.Until("held", func(status *api.ApplicationSyncStatus) bool {
		return strings.Contains(status.Message, "from the Secret of cluster")
	})
	e.Expect(e.value("paused")).To(BeEmpty())
	e.Kubectl("annotate", "secret", "own", "-n", sandbox.Namespace, "argocd.argoproj.io/skip-reconcile-")
	run.Succeeds()
}

func (e *env) showsAClientCertificate() {
	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	e.Must(err)
	signer, err := keyutil.ParsePrivateKeyPEM(key)
	e.Must(err)
	certificate, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "client"}, signer.(crypto.Signer))
	e.Must(err)
	text, err := cert.EncodeCertificates(certificate)
	e.Must(err)
	certificateFile, keyFile := filepath.Join(e.Cluster.Dir, "client.crt"), filepath.Join(e.Cluster.Dir, "client.key")
	e.Must(errors.Join(os.WriteFile(certificateFile, text, 0o600), os.WriteFile(keyFile, key, 0o600)))
	e.Must(e.argo.RequireClientCertificate(e.Ctx, certificateFile, keyFile))

	e.Expect(e.Sync("app", "").Fails(api.ReasonSyncFailed).Message).To(And(ContainSubstring("asks for a client certificate"), ContainSubstring("argocd-repo-server-mtls")))
	e.Kubectl("create", "secret", "generic", "argocd-repo-server-mtls", "-n", sandbox.Namespace, "--from-file", certificateFile, "--from-file", keyFile)
	e.Sync("app", "").Succeeds()
}

func (e *env) followsArgoCDsSettings() {
	e.configure(`application.resourceTrackingMethod: annotation+label, application.instanceLabelKey: example.com/app,
  resource.exclusions: '[{apiGroups: [""], kinds: [Secret], clusters: ["` + sandbox.InCluster + `"]}]',
  resource.customizations.health.ConfigMap: 'return {status = obj.data.value}'`)
	e.newApp("settings", files{"secret.yaml": secret("excluded", "x"), "a.yaml": configMap("a", "Degraded"), "b.yaml": configMap("b", "Healthy", wave(1))})
	status := e.Sync("settings", "").Fails(api.ReasonSyncFailed)
	e.Expect(status.Resources).To(HaveExactElements(And(HaveField("Name", "a"), HaveField("Result", api.ResourceFailed))))
	e.Expect(e.Kubectl("get", "configmap", "a", "--output=yaml")).To(And(ContainSubstring("example.com/app: "), ContainSubstring("tracking-id: ")))
}

func (e *env) appliesAsAnAccountOfItsOwn() {
	e.configure(`application.sync.impersonation.enabled: "true", resource.customizations.health.ConfigMap: null`)
	e.newApp("limited", simple("limited", "1"))
	e.Expect(e.Sync("limited", "").Fails(api.ReasonSyncRejected).Message).To(ContainSubstring("no entry in destinationServiceAccounts"))
	impersonate := func(account string) {
		e.Kubectl("patch", "appproject", "default", "-n", sandbox.Namespace, "--type=merge", "--patch",
			`spec: {destinationServiceAccounts: [{server: "`+sandbox.InCluster+`", namespace: "*", defaultServiceAccount: `+account+`}]}`)
	}
	impersonate("syncjob-controller")
	e.Expect(e.Sync("limited", "").Fails(api.ReasonSyncRejected).Message).To(ContainSubstring("the verb `control`"))
	impersonate("deployer")
	e.Expect(e.Sync("limited", "").Fails(api.ReasonSyncFailed).Message).To(ContainSubstring(e.Namespace + ":deployer"))
	e.Kubectl("create", "role", "deployer", "--verb=get,create", "--resource=configmaps")
	e.Kubectl("create", "rolebinding", "deployer", "--role=deployer", "--serviceaccount", e.Namespace+":deployer")
	e.Sync("limited", "").Succeeds()

	e.configure(`application.sync.impersonation.enabled: "false"`)
	e.Kubectl("delete", "clusterrolebinding", "syncjob-applier")
	e.Expect(e.Sync("limited", "").Fails(api.ReasonSyncFailed).Message).To(ContainSubstring(sandbox.Namespace + ":syncjob-applier"))
}
