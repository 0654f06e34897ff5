package sandbox

import (
	"context"
	"strings"

	"sigs.k8s.io/yaml"
)

// InstallEngineRoles installs what config/engine-executor adds to the default install, but for its Deployment.
func (c *Cluster) InstallEngineRoles(ctx context.Context) error {
	return c.installPart(ctx, "engine-executor", func(_, name string) bool {
		return strings.HasPrefix(name, "syncjob-engine") || strings.HasPrefix(name, "syncjob-applier")
	})
}

// InstallWriteBackRoles installs the roles that config/write-back adds. It leaves out their bindings, so that the default
// install of a cluster that tests share keeps its own rights.
func (c *Cluster) InstallWriteBackRoles(ctx context.Context) error {
	return c.installPart(ctx, "write-back", func(kind, name string) bool {
		return strings.HasPrefix(name, "syncjob-write-back") && strings.HasSuffix(kind, "Role")
	})
}

// GrantSecrets lets the account that ServeNamespace has made read the Secrets of its namespace and of Argo CD's.
func (c *Cluster) GrantSecrets(ctx context.Context, namespace string) error {
	const role = "syncjob-write-back-secrets"
	if _, err := c.Kubectl(ctx, "create", "role", role, "--namespace", namespace, "--verb=get", "--resource=secrets"); err != nil {
		return err
	}
	return c.Apply(ctx, strings.TrimPrefix(binding(namespace, namespace, "Role", role)+binding(namespace, Namespace, "Role", role), "\n---\n"))
}

// installPart applies the wanted objects of a folder of config.
func (c *Cluster) installPart(ctx context.Context, folder string, wanted func(kind, name string) bool) error {
	all, err := c.Kubectl(ctx, "kustomize", c.Path("config", folder))
	if err != nil {
		return err
	}
	for document := range strings.SplitSeq(all, "\n---\n") {
		var object struct {
			Kind     string
			Metadata struct{ Name string }
		}
		if err := yaml.Unmarshal([]byte(document), &object); err != nil {
			return err
		}
		if wanted(object.Kind, object.Metadata.Name) {
			if err := c.Apply(ctx, document); err != nil {
				return err
			}
		}
	}
	return nil
}
