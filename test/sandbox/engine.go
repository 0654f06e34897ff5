package sandbox

import (
	"context"
	"fmt"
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
