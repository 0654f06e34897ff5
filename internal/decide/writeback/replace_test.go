package writeback

import (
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
		kustomizeOverride            = "kustomize:\n  images:\n  - acme/web:v1\n"
		helmOverride                 = "helm:\n  parameters:\n  - name: image.tag\n    value: v1\n    forcestring: true\n"
	)
	chart := func(values, ownValues string) files {
		return files{"c/Chart.yaml": "appVersion: v2", "c/values.yaml": values, own: ownValues}
	}
	for name, c := range map[string]struct {
		tree              files
		source, neighbour string
		want              files
		refusal           string
	}{
		"plain manifests": {
			tree: files{"c/a.yaml": "a: acme/web:v2\nb: acme/web:v22\nc: x/acme/web:v2\nd: 'acme/web:v2'", "d/a.yaml": "a: acme/web:v2"},
			want: files{"c/a.yaml": "a: acme/web:v1\nb: acme/web:v22\nc: x/acme/web:v2\nd: 'acme/web:v1'"},
		},
		"that another reads":       {tree: files{"c/a.yaml": "a: acme/web:v2"}, neighbour: shared, refusal: "not for Application \"web\" alone"},
		"on a branch of its own":   {tree: files{"c/a.yaml": "a: acme/web:v2"}, source: "targetRevision: main", neighbour: shared + ", targetRevision: prod", want: files{"c/a.yaml": "a: acme/web:v1"}},
		"a fix in plain manifests": {tree: files{"c/a.yaml": "a: acme/web:v3"}, refusal: "not overwritten"},

		"a kustomization": {tree: files{kustomization: "images: [{name: acme/web, newTag: v2}]"}, want: files{kustomization: "images: [{name: acme/web, newTag: v1}]"}},
		"that renames": {
			tree: files{kustomization: "images: [{name: IMAGE, newName: acme/web, newTag: v2}]"},
			want: files{kustomization: "images: [{name: IMAGE, newName: acme/web, newTag: v1}]"},
		},
		"that is shared":   {tree: files{kustomization: "images: [{name: acme/web, newTag: v2}]"}, neighbour: shared, want: files{override: kustomizeOverride}},
		"its manifest":     {tree: files{kustomization: "resources: [a.yaml]", "c/a.yaml": "a: acme/web:v2"}, want: files{"c/a.yaml": "a: acme/web:v1"}},
		"its base":         {tree: files{kustomization: "resources: [../b]", "b/a.yaml": "a: acme/web:v2"}, want: files{override: kustomizeOverride}},
		"the base's entry": {tree: files{kustomization: "resources: [../b]", "b/kustomization.yaml": "images: [{name: acme/web, newTag: v2}]"}, want: files{override: kustomizeOverride}},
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
		"a lone tag":        {tree: chart("", "tag: v2\ndb: {tag: v7}"), source: ownValues, want: files{own: "tag: v1\ndb: {tag: v7}"}},
		"two of them":       {tree: chart("", "tag: v2\ndb: {tag: v2}"), source: ownValues, refusal: "could both be"},
		"the chart's own":   {tree: chart("image: {repository: acme/web, tag: v2}", ""), source: ownValues, neighbour: shared, want: files{override: helmOverride}},
		"its appVersion":    {tree: chart("image: {repository: acme/web, tag: ''}", ""), want: files{override: helmOverride}},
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
				return apply(run(1, "images: [{name: acme/web, tag: v1, replaces: v2}]"), web, c.tree, world)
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
