package argocd

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// quoter answers with the source that it is asked about.
type quoter struct{ Renderer }

func (quoter) Content(_ *Application, question Question) content.Content {
	return content.Content{Why: string(question.Sources[0].Raw)}
}

func TestWhichSourcesAreRendered(t *testing.T) {
	past := func(a *Application) content.Content {
		return a.ContentOf(v1alpha1.Version{Revisions: []string{"a"}, SourceDigest: a.History[0].SourceDigest})
	}
	for name, c := range map[string]struct {
		app, want string
		ask       func(*Application) content.Content
	}{
		"the target has the nulls of the spec": {`{spec: {source: {helm: {valuesObject: {a: 1, probe: null}}}},
			status: {sync: {revision: b, comparedTo: {source: {helm: {valuesObject: {a: 1}}}}}}}`, `"probe":null`, (*Application).TargetContent},
		"the target is what was compared": {`{spec: {source: {path: new}}, status: {sync: {revision: b, comparedTo: {source: {path: old}}}}}`,
			`"old"`, (*Application).TargetContent},
		"a hydrator has the hydrated branch": {`{spec: {sourceHydrator: {drySource: {path: dry}, syncSource: {targetBranch: env, path: wet}}},
			status: {sync: {revision: b, comparedTo: {source: {path: wet, targetRevision: env}}}}}`, `"wet"`,
			func(a *Application) content.Content { return a.ContentAt([]string{"c"}) }},
		"a past version has its own path": {`{spec: {source: {path: new}}, status: {history: [{revision: a, source: {path: old}}]}}`, `"old"`, past},
		"a past version has its own targetRevision": {`{spec: {source: {targetRevision: v2}},
			status: {sync: {revision: b}, history: [{revision: a, source: {targetRevision: v1}}]}}`, `"v1"`, past},
	} {
		g := NewWithT(t)
		data, err := yaml.YAMLToJSON([]byte(c.app))
		g.Expect(err).NotTo(HaveOccurred())
		app, err := ParseApplication(data)
		g.Expect(err).NotTo(HaveOccurred())
		app.WithKey(NewKey([]byte("key"))).Renderer = quoter{}
		g.Expect(c.ask(app).Why).To(ContainSubstring(c.want), name)
	}
}
