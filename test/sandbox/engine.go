package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// GrantEngine adds the engine's rights to the account that ServeNamespace has made.
func (c *Cluster) GrantEngine(ctx context.Context, namespace string) error {
	for _, role := range []string{"syncjob-engine-settings", "syncjob-applier-token"} {
		if err := c.Apply(ctx, strings.TrimPrefix(binding(namespace, Namespace, "Role", role), "\n---\n")); err != nil {
			return err
		}
	}
	return nil
}

// RenderFlags make a controller that ServeNamespace has made an account for render with this Argo CD's repo server.
func (a *ArgoCD) RenderFlags() []string {
	return []string{"--repo-server", a.repoServer, "--render-service-account=syncjob-renderer"}
}

// EngineFlags make a controller apply by itself, with this Argo CD's repo server.
func (a *ArgoCD) EngineFlags() []string {
	return []string{"--executor=engine", "--repo-server", a.repoServer, "--wave-delay=0"}
}

// ReadOnlyArgoCDAccount is the service account, in Namespace, of StartReadOnlyArgoCD.
const ReadOnlyArgoCDAccount = "argocd-application-controller"

// StartReadOnlyArgoCD starts an Argo CD that may write nothing but its Applications and Events.
func (c *Cluster) StartReadOnlyArgoCD(ctx context.Context) (*ArgoCD, error) {
	err := c.Apply(ctx, fmt.Sprintf(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: %[1]s, namespace: %[2]s}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s}
rules:
  - {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}
  - {apiGroups: [argoproj.io], resources: [applications], verbs: [update, patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{kind: ServiceAccount, name: %[1]s, namespace: %[2]s}]`, ReadOnlyArgoCDAccount, Namespace))
	if err != nil {
		return nil, err
	}
	kubeconfig, err := c.ServiceAccountKubeconfig(ctx, Namespace, ReadOnlyArgoCDAccount)
	if err != nil {
		return nil, err
	}
	return c.StartArgoCDWith(ctx, kubeconfig)
}

// RequireClientCertificate restarts Argo CD 3.5 or later with a repo server that serves only clients with this certificate.
func (a *ArgoCD) RequireClientCertificate(ctx context.Context, certificateFile, keyFile string) error {
	a.RepoServerProcess.env = append(a.RepoServerProcess.env, "ARGOCD_REPO_SERVER_CLIENT_CA_PATH="+certificateFile)
	a.ControllerProcess.args = append(a.ControllerProcess.args, "--repo-server-client-cert-path", certificateFile, "--repo-server-client-cert-key-path", keyFile)
	a.ControllerProcess.Kill()
	a.RepoServerProcess.Kill()
	return errors.Join(a.RepoServerProcess.Start(ctx), a.ControllerProcess.Start(ctx))
}

// Module is a Go module on disk.
type Module struct{ Version, Dir string }

// ArgoCDSource returns the source that the sandbox's Argo CD is built from, and fetches it if need be.
func ArgoCDSource(ctx context.Context) (source Module, err error) {
	root, err := Root()
	if err != nil {
		return source, err
	}
	dir := filepath.Join(root, "hack", "tools", "argocd-"+ArgoCDVersion())
	definition, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return source, err
	}
	download := exec.CommandContext(ctx, "go", "-C", dir, "mod", "download", "-json", "github.com/argoproj/argo-cd/v"+ArgoCDVersion()[:1])
	if toolchain := regexp.MustCompile(`(?m)^toolchain (.+)$`).FindSubmatch(definition); toolchain != nil {
		download.Env = append(os.Environ(), "GOTOOLCHAIN="+string(toolchain[1]))
	}
	described, err := download.Output()
	if err != nil {
		return source, fmt.Errorf("fetching the source of Argo CD: %w: %s", err, described)
	}
	err = json.Unmarshal(described, &source)
	return source, err
}
