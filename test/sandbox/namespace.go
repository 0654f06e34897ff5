package sandbox

import (
	"context"
	"fmt"
	"strings"
)

// ServeNamespace creates a namespace with a service account that has the shipped roles there, as an operator would,
// and returns that account's kubeconfig. The rights of the operation executor are included only if asked for.
func (c *Cluster) ServeNamespace(ctx context.Context, namespace string, operationExecutor bool) (string, error) {
	manifests := fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: %[2]s, namespace: %[1]s}}`, namespace, controllerName) +
		binding(namespace, namespace, "ClusterRole", "syncjob-controller") + binding(namespace, Namespace, "Role", "syncjob-key") +
		binding(namespace, Namespace, "Role", "syncjob-renderer-user") +
		strings.Replace(binding(namespace, namespace, "ClusterRole", "syncjob-admission-reader"), "RoleBinding", "ClusterRoleBinding", 1)
	if operationExecutor {
		manifests += binding(namespace, namespace, "ClusterRole", "syncjob-operation") + binding(namespace, Namespace, "Role", "syncjob-operation") +
			binding(namespace, namespace, "ClusterRole", "syncjob-workloads") +
			binding(namespace, namespace, "ClusterRole", "syncjob-write-back-capture") // It has no effect before InstallWriteBackRoles.
	}
	if err := c.Apply(ctx, manifests); err != nil {
		return "", err
	}
	// A controller that has its lease in this namespace looks for its key here too.
	if _, err := c.Kubectl(ctx, "apply", "--namespace", namespace, "-f", "config/rbac/key.yaml"); err != nil {
		return "", err
	}
	return c.ServiceAccountKubeconfig(ctx, namespace, controllerName)
}

// binding is a YAML document that gives a namespace's controller a role in another.
func binding(namespace, in, kind, role string) string {
	return fmt.Sprintf(`
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: %[1]s-%[4]s, namespace: %[2]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %[3]s, name: %[4]s}
subjects: [{kind: ServiceAccount, name: %[5]s, namespace: %[1]s}]`, namespace, in, kind, role, controllerName)
}
