package engine

import (
	"testing"

	"github.com/argoproj/argo-cd/v2/common"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func argoCDSecret(kind string, pairs ...string) []*corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "team", Labels: map[string]string{common.LabelKeySecretType: kind}}, Data: map[string][]byte{}}
	for i := 0; i < len(pairs); i += 2 {
		secret.Data[pairs[i]] = []byte(pairs[i+1])
	}
	return []*corev1.Secret{secret}
}

func expectRefusal(g *WithT, err error, cause string) {
	g.THelper()
	if cause == "" {
		g.Expect(err).To(Succeed())
	} else {
		g.Expect(err).To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("hunter2")))))
	}
}

func TestAnUnknownKeyOfArgoCDsConfigMapIsRefusedIfTheReleaseMayReadIt(t *testing.T) {
	g := NewWithT(t)
	for _, c := range []struct{ key, value, cause string }{
		{"resource.teleport", "a", "resource.teleport"},
		{"resource.teleport", "", ""},
		{"application.sync.teleport", "a", "application.sync.teleport"},
		{"resource.customizations.teleport.apps_Deployment", "a", "resource.customizations.teleport"},
		{"resource.exclusions", "[{kinds: [Secret], namespaces: [a]}]", `"namespaces"`},
		{"resource.selectors", "[{kinds: [Secret], selector: a}]", ""},
		{"ui.teleport", "a", ""},
	} {
		expectRefusal(g, future.checkSettings(map[string]string{c.key: c.value}), c.cause)
		expectRefusal(g, newest.checkSettings(map[string]string{c.key: c.value}), "")
	}
}

func TestAnUnknownKeyOfASecretIsRefusedIfTheReleaseMayReadIt(t *testing.T) {
	g := NewWithT(t)
	const server, team = "https://prod.invalid", "https://example.invalid/team"
	sources := argov1.ApplicationSources{{RepoURL: team + "/a.git"}}
	for _, c := range []struct {
		secrets        []*corev1.Secret
		newest, future string
	}{
		{argoCDSecret("cluster", "server", server+"/", "teleport", "hunter2"), "", "teleport"},
		{argoCDSecret("cluster", "server", "https://other.invalid", "teleport", "a"), "", ""},
		{argoCDSecret("cluster", "server", server, "config", `{"bearerToken": "hunter2", "tlsClientConfig": {"teleport": "hunter2"}}`), "", "tlsClientConfig.teleport"},
		{argoCDSecret("cluster", "server", server, "config", `{"execProviderConfig": {"provideClusterInfo": true}}`), "provideClusterInfo", "provideClusterInfo"},
		{argoCDSecret("repository", "url", team+"/a", "depth", "1", "bearerToken", "hunter2"), "", ""},
		{argoCDSecret("repository", "url", team+"/a", "teleport", "hunter2"), "", "teleport"},
		{argoCDSecret("repository", "url", team+"/b", "teleport", "a"), "", ""},
		{argoCDSecret("repo-creds", "url", team, "teleport", "a"), "", "teleport"},
	} {
		expectRefusal(g, newest.checkSecrets(c.secrets, server, sources), c.newest)
		expectRefusal(g, future.checkSecrets(c.secrets, server, sources), c.future)
	}
}

func TestAllSelectorsOfAKindMustMatch(t *testing.T) {
	g := NewWithT(t)
	rules, err := parseSelectors(`[{kinds: [Secret], selector: "team in (a, b)"}, {apiGroups: [""], selector: "!hidden"},
  {clusters: ["https://other"], selector: never}, {kinds: [Secret]}]`)
	g.Expect(err).NotTo(HaveOccurred())
	for manifest, want := range map[string]bool{
		"{apiVersion: v1, kind: Secret, metadata: {labels: {team: a}}}":            false,
		"{apiVersion: v1, kind: Secret, metadata: {labels: {team: a, hidden: a}}}": true,
		"{apiVersion: v1, kind: Secret}":                                           true,
		"{apiVersion: apps/v1, kind: Deployment, metadata: {labels: {hidden: a}}}": false,
	} {
		g.Expect(rules.hide(object(g, manifest), "https://prod")).To(Equal(want), manifest)
	}
	g.Expect(parseSelectors("[{selector: 'a in'}]")).Error().To(MatchError(ContainSubstring("resource.selectors")))
	g.Expect(parseSelectors("selector: a")).Error().To(MatchError(ContainSubstring("resource.selectors")))
}
