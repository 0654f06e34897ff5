package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/argoproj/argo-cd/v2/common"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
)

// Argo CD's libraries pass over a setting that they do not know. This file finds those that the installed Argo CD may obey.

var (
	// syncSetting matches the families of keys in argocd-cm that can bear on a sync.
	syncSetting = regexp.MustCompile(`^(application|cluster|helm|jsonnet|kustomize|resource|sync)\.`)
	// knownSetting matches those of them that the engine honours, refuses where they apply, or knows to have no such bearing.
	knownSetting = regexp.MustCompile(`^(` + strings.Join([]string{
		`application\.(allowedNodeLabels|instanceLabelKey|links|resourceTrackingMethod)`,
		`application\.sync\.(impersonation\.(enabled|enforced)|requireOverridePrivilegeForRevisionSync)`,
		`cluster\.inClusterEnabled`,
		`helm\.(enabled?|repositories|valuesFileSchemes)`,
		`jsonnet\.enabled?`, // The example of Argo CD 2 says "enabled" for all three tools, which no release reads.
		`kustomize\.(enabled?|(buildOptions|path|version)(\..+)?)`,
		`resource\.(compareoptions|exclusions|inclusions|respectRBAC|selectors)`,
		`resource\.customizations(\.(actions|health|ignoreDifferences|ignoreResourceUpdates|knownTypeFields|useOpenLibs)\..+)?`,
		`resource\.(customLabels|(ex|in)cludeEventLabelKeys|ignoreResourceUpdatesEnabled|links|sensitive\.mask\.annotations)`,
		`resource\.manifest\.(compression(\.enabled)?|storage)`,
	}, "|") + `)$`)

	clusterKeys = []string{"clusterResources", "config", "name", "namespaces", "project", "server", "shard"}
	// repositoryKeys are passed on to the repo server, as are some newer ones, but for the last, which changes nothing that it renders.
	repositoryKeys = []string{
		"enableLfs", "enableOCI", "forceHttpBasicAuth", "gcpServiceAccountKey", "githubAppEnterpriseBaseUrl", "githubAppID",
		"githubAppInstallationID", "githubAppPrivateKey", "insecure", "insecureIgnoreHostKey", "name", "noProxy", "password", "project",
		"proxy", "sshPrivateKey", "tlsClientCertData", "tlsClientCertKey", "type", "url", "username",
		"webhookManifestCacheWarmDisabled",
	}
)

// checkSettings takes the data of argocd-cm.
func (r release) checkSettings(data map[string]string) error {
	if !r.mayReadUnknownSettings() {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if data[key] != "" && syncSetting.MatchString(key) && !knownSetting.MatchString(key) {
			return refuse("%s has the key %s, which the engine does not know", common.ArgoCDConfigMapName, key)
		}
	}
	for _, key := range []string{"resource.exclusions", "resource.inclusions", selectorsKey} {
		if err := yaml.UnmarshalStrict([]byte(data[key]), &[]selectorRule{}); err != nil {
			return refuse("the engine does not understand %s in %s: %v", key, common.ArgoCDConfigMapName, err)
		}
	}
	return nil
}

// checkSecrets looks at the Secrets of the destination and of the sources' repositories.
func (r release) checkSecrets(secrets []*corev1.Secret, server string, sources argov1.ApplicationSources) error {
	for _, secret := range secrets {
		var known []string
		switch {
		case secret.Labels[common.LabelKeySecretType] == common.LabelValueSecretTypeCluster && strings.TrimRight(string(secret.Data["server"]), "/") == server:
			if err := r.checkClusterConfig(secret); err != nil {
				return err
			}
			known = clusterKeys
		case slices.ContainsFunc(sources, func(source argov1.ApplicationSource) bool { return reposerver.IsSecretOf(secret, source.RepoURL) }):
			known = repositoryKeys
		default:
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			if r.mayReadUnknownSettings() && len(secret.Data[key]) > 0 && !slices.Contains(known, key) && !reposerver.CarriesKey(key) {
				return refuse("Argo CD's Secret %q has the key %s, which the engine does not know", secret.Name, key)
			}
		}
	}
	return nil
}

func (r release) checkClusterConfig(secret *corev1.Secret) error {
	// A config that cannot be read at all has already been reported by the libraries.
	unknown, _ := unknownFields(secret.Data["config"], &argov1.ClusterConfig{})
	for _, field := range unknown {
		// Releases that the engine knows have added fields to execProviderConfig, and nowhere else.
		if r.mayReadUnknownSettings() || strings.HasPrefix(field, "execProviderConfig.") {
			return refuse("the config in Argo CD's Secret %q has %s, which the engine does not know", secret.Name, field)
		}
	}
	return nil
}
