package writeback

import (
	"fmt"
	"maps"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// neighbours is a World that only knows the Applications.
type neighbours struct {
	World
	all []*argocd.Application
}

func (n neighbours) Applications() ([]*argocd.Application, error) { return n.all, nil }

func TestAVersionIsReplacedWhereGitHasIt(t *testing.T) {
	const (
		override, kustomization, own = "c/.argocd-source-web.yaml", "c/kustomization.yaml", "c/own.yaml"
		ownValues, shared            = "helm: {valueFiles: [own.yaml]}", "path: c"
		helmOverride                 = "helm:\n  parameters:\n  - name: image.tag\n    value: %s\n    forcestring: true\n"
		bad, good                    = "image: {repository: acme/web, tag: v2}", "image: {repository: acme/web, tag: v1}"
	)
	chart := func(values, ownValues string) files {
		return files{"c/Chart.yaml": "appVersion: v2", "c/values.yaml": values, own: ownValues}
	}
	for name, c := range map[string]struct {
		tree              files
		source, neighbour string
		// additional is the tag that the run gives the neighbour.
		additional string
		want       files
		refusal    string
	}{
		"plain manifests": {
			tree: files{"c/a.yaml": "a: acme/web:v2\nb: acme/web:v22\nc: x/acme/web:v2\nd: 'acme/web:v2'", "d/a.yaml": "a: acme/web:v2"},
			want: files{"c/a.yaml": "a: acme/web:v1\nb: acme/web:v22\nc: x/acme/web:v2\nd: 'acme/web:v1'"},
		},
		"that another reads":       {tree: files{"c/a.yaml": "a: acme/web:v2"}, neighbour: shared, refusal: "c/a.yaml, which also feeds other"},
		"on a branch of its own":   {tree: files{"c/a.yaml": "a: acme/web:v2"}, source: "targetRevision: main", neighbour: shared + ", targetRevision: prod", want: files{"c/a.yaml": "a: acme/web:v1"}},
		"a fix in plain manifests": {tree: files{"c/a.yaml": "a: acme/web:v3"}, refusal: "not overwritten"},

		"a kustomization": {tree: files{kustomization: "images: [{name: acme/web, newTag: v2}]"}, want: files{kustomization: "images: [{name: acme/web, newTag: v1}]"}},
		"that renames": {
			tree: files{kustomization: "images: [{name: IMAGE, newName: acme/web, newTag: v2}]"},
			want: files{kustomization: "images: [{name: IMAGE, newName: acme/web, newTag: v1}]"},
		},
		"that is shared":   {tree: files{kustomization: "images: [{name: acme/web, newTag: v2}]"}, neighbour: shared, refusal: "also feeds other"},
		"its manifest":     {tree: files{kustomization: "resources: [a.yaml]", "c/a.yaml": "a: acme/web:v2"}, want: files{"c/a.yaml": "a: acme/web:v1"}},
		"its base":         {tree: files{kustomization: "resources: [../b]", "b/a.yaml": "a: acme/web:v2"}, want: files{"b/a.yaml": "a: acme/web:v1"}},
		"the base's entry": {tree: files{kustomization: "resources: [../b]", "b/kustomization.yaml": "images: [{name: acme/web, newTag: v2}]"}, want: files{"b/kustomization.yaml": "images: [{name: acme/web, newTag: v1}]"}},
		"an override":      {tree: files{kustomization: "", override: "kustomize: {images: ['acme/web:v2']}"}, want: files{override: "kustomize: {images: ['acme/web:v1']}"}},
		"a fix above it":   {tree: files{kustomization: "images: [{name: acme/web, newTag: v3}]", "c/a.yaml": "a: acme/web:v2"}, refusal: "another version of it in c/kustomization.yaml"},

		"values": {
			tree:   chart("a: {image: {repository: web, tag: v0}}\nb: {image: {repository: db, tag: v2}}", "a: {image: {tag: v2}}"),
			source: ownValues, want: files{own: "a: {image: {tag: v1}}"},
		},
		"two containers": {
			tree:   chart("", "a: {image: acme/web, imageTag: v2}\nb: acme/web:v2\nc: acme/web:v0"),
			source: ownValues, want: files{own: "a: {image: acme/web, imageTag: v1}\nb: acme/web:v1\nc: acme/web:v0"},
		},
		"a lone tag":               {tree: chart("", "tag: v2\ndb: {tag: v7}"), source: ownValues, want: files{own: "tag: v1\ndb: {tag: v7}"}},
		"two of them":              {tree: chart("", "tag: v2\ndb: {tag: v2}"), source: ownValues, refusal: "could both be"},
		"the chart's own":          {tree: chart("image: {repository: acme/web, tag: v2}", ""), source: ownValues, neighbour: shared, refusal: "rollback other web --revert"},
		"with the other's consent": {tree: chart(bad, ""), neighbour: shared, additional: "v1", want: files{"c/values.yaml": good}},
		"to another version":       {tree: chart(bad, ""), neighbour: shared, additional: "v0", refusal: "c/values.yaml, which also feeds other"},
		"that the other hides":     {tree: chart(bad, "image: {tag: v7}"), neighbour: shared + ", " + ownValues, want: files{"c/values.yaml": good}},
		"a parameter":              {tree: chart(good, ""), source: "helm: {parameters: [{name: image.tag, value: v2}]}", refusal: "in the spec of"},
		"a parameter in an override": {
			tree:      files{"c/Chart.yaml": "", "c/values.yaml": good, override: fmt.Sprintf(helmOverride, "v2")},
			neighbour: shared, want: files{override: fmt.Sprintf(helmOverride, "v1")},
		},
		"in a shared one": {
			tree:      files{"c/Chart.yaml": "", "c/values.yaml": good, "c/.argocd-source.yaml": fmt.Sprintf(helmOverride, "v2")},
			neighbour: shared, refusal: "c/.argocd-source.yaml, which also feeds other",
		},
		"its appVersion":    {tree: chart("image: {repository: acme/web, tag: ''}", ""), want: files{"c/Chart.yaml": "appVersion: v1"}},
		"a fix in values":   {tree: chart("image: {repository: acme/web, tag: v2}", "image: {tag: v3}"), source: ownValues, refusal: "another version of it in c/own.yaml"},
		"already as wanted": {tree: chart("image: {repository: acme/web, tag: v1}", ""), want: files{}},
	} {
		t.Run(name, func(t *testing.T) {
			g, web := NewWithT(t), app("web", "path: c, "+c.source)
			world := neighbours{all: []*argocd.Application{web}}
			if c.neighbour != "" {
				world.all = append(world.all, app("other", c.neighbour))
			}
			replace := func() (files, error) {
				const change = "images: [{name: acme/web, tag: %s, replaces: v2}]"
				r := run(1, "application: web, "+fmt.Sprintf(change, "v1"))
				if c.additional != "" {
					r.Spec.Additional = []v1alpha1.ApplicationChanges{run(1, "application: other, "+fmt.Sprintf(change, c.additional)).Spec.ApplicationChanges}
				}
				places, err := Places(&r.Spec, Apps{"web": web, "other": world.all[len(world.all)-1]})
				g.Expect(err).NotTo(HaveOccurred())
				draft, err := NewDraft(r, places, c.tree, world)
				written := files{}
				for _, change := range draft.Changes {
					written[change.Path] = string(change.Content)
				}
				return written, err
			}
			written, err := replace()
			if c.refusal != "" {
				g.Expect(err).To(failure(v1alpha1.ReasonEditRefused, c.refusal))
				return
			}
			g.Expect(written, err).To(Equal(c.want))
			maps.Copy(c.tree, written)
			g.Expect(replace()).To(BeEmpty(), "a merge is verified by making the change again")
		})
	}
}
