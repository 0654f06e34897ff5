package argocd

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

const password = "helm: {parameters: [{name: password, value: hunter2}]}"

func TestSourcesThatMayHoldASecretHaveNoDigestWithoutTheKey(t *testing.T) {
	for source, secret := range map[string]bool{
		"repoURL: 'https://git.example/a', path: a, targetRevision: v1":             false,
		"repoURL: 'git@git.example:a', directory: {recurse: true, jsonnet: {}}":     false,
		"repoURL: 'ssh://git@git.example:22/a', ref: values, name: a":               false,
		"chart: a, helm: {valueFiles: [$values/a.yaml], releaseName: a}":            false,
		"repoURL: 'https://token@git.example/a'":                                    true,
		"repoURL: 'ssh://git:hunter2@git.example/a'":                                true,
		"helm: {valueFiles: [a.yaml, 'https://files.example/a.yaml?token=secret']}": true,
		password:                                              true,
		"helm: {values: 'a: b'}":                              true,
		"helm: {valuesObject: {path: b}}":                     true,
		"kustomize: {patches: [{patch: a}]}":                  true,
		"plugin: {env: [{name: A}]}":                          true,
		"directory: {jsonnet: {tlas: [{name: a, value: b}]}}": true,
		"fieldOfTheFuture: 1":                                 true,
	} {
		digests := func(key Key) []string {
			app := parse(t, fmt.Sprintf(`{spec: {source: {%[1]s}}, status: {sync: {revision: a, comparedTo: {source: {%[1]s}}},
				operationState: {syncResult: {source: {%[1]s}}}, history: [{source: {%[1]s}}]}}`, source)).WithKey(key)
			return []string{app.SourceDigest(), app.Compared.SourceDigest, app.State.Content.SourceDigest, app.History[0].SourceDigest, app.TargetDigest()}
		}
		g, one, other, none := NewWithT(t), digests(NewKey([]byte("one"))), digests(NewKey([]byte("other"))), digests(Key{})
		g.Expect(one[:4]).To(HaveEach(one[0]), source)
		for i := range one {
			g.Expect([]bool{one[i] != other[i], none[i] == ""}).To(HaveEach(secret), source)
		}
	}
}

func TestAGuessCannotBeTriedInAnotherApplication(t *testing.T) {
	digest := func(uid string) string {
		return parse(t, "{metadata: {uid: "+uid+"}, spec: {source: {"+password+"}}}").SourceDigest()
	}
	NewWithT(t).Expect(digest("a")).NotTo(Equal(digest("b")))
}

func TestStoredDigestsAreTranslated(t *testing.T) {
	const text = "{spec: {source: {" + password + "}}, status: {history: [{source: {" + password + "}}, {source: {path: a}}]}}"
	app := parse(t, text)
	secret, open := app.History[0].Content, app.History[1].SourceDigest
	for name, c := range map[string]struct{ stored, want string }{
		"none":                          {"", ""},
		"today's":                       {secret.SourceDigest, secret.SourceDigest},
		"an earlier release's":          {secret.PlainDigest(), secret.SourceDigest},
		"of sources without secrets":    {open, open},
		"of sources that are gone":      {"0123456789abcdef", app.Seal("0123456789abcdef")},
		"of sources that have returned": {app.Seal(open), open},
		"another key's":                 {parse(t, text).WithKey(NewKey([]byte("lost"))).SourceDigest(), ""},
	} {
		NewWithT(t).Expect(app.Digests().Translate(c.stored)).To(Equal(c.want), name)
	}
	keyless := parse(t, text).WithKey(Key{}).Digests()
	NewWithT(t).Expect(keyless.Translate(secret.SourceDigest)).To(Equal(secret.SourceDigest), "the plugin takes the record's word")
}
