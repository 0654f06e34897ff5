package sandbox

import (
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// InstallEngineRoles installs what config/engine-executor adds to the default install, but for its Deployment.
func (c *Cluster) InstallEngineRoles(ctx context.Context) error {
	return c.installRoles(ctx, "engine-executor", "syncjob-engine", "syncjob-applier")
}

// InstallWriteBackRoles installs what config/write-back adds to the default install.
func (c *Cluster) InstallWriteBackRoles(ctx context.Context) error {
	return c.installRoles(ctx, "write-back", "syncjob-write-back")
}

// GrantSecrets lets the account that ServeNamespace has made read the Secrets of its namespace and of Argo CD's.
func (c *Cluster) GrantSecrets(ctx context.Context, namespace string) error {
	const role = "syncjob-write-back-secrets"
	if _, err := c.Kubectl(ctx, "create", "role", role, "--namespace", namespace, "--verb=get", "--resource=secrets"); err != nil {
		return err
	}
	return c.Apply(ctx, strings.TrimPrefix(binding(namespace, namespace, "Role", role)+binding(namespace, Namespace, "Role", role), "\n---\n"))
}

// installRoles applies those objects of a folder of config whose names have one of the prefixes.
func (c *Cluster) installRoles(ctx context.Context, folder string, prefixes ...string) error {
	all, err := c.Kubectl(ctx, "kustomize", c.Path("config", folder))
	if err != nil {
		return err
	}
	for document := range strings.SplitSeq(all, "\n---\n") {
		var object struct{ Metadata struct{ Name string } }
		if err := yaml.Unmarshal([]byte(document), &object); err != nil {
			return err
		}
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(object.Metadata.Name, prefix) }) {
			if err := c.Apply(ctx, document); err != nil {
				return err
			}
		}
	}
	return nil
}
