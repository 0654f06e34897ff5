package writeback

import (
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func TestOnlyTheImageIsCommittedAndNothingIsHidden(t *testing.T) {
	const (
		override      = "c/.argocd-source-web.yaml"
		password, tag = "{name: db.password, value: hunter2}", "{name: image.tag, value: v1}"
		web           = "{name: web, tag: v2}"
		inValues      = "image: {tag: v2}\n"
		inOverride    = "helm:\n  parameters:\n  - name: image.tag\n    value: v2\n    forcestring: true\n"
	)
	chart := files{"c/Chart.yaml": "", "c/values.yaml": "image: {tag: v1}\n", "c/own.yaml": "image: {tag: v1}\n"}
	overlay := files{"c/kustomization.yaml": "images: [{name: web, newTag: v1}]\n"}
	with := func(tree files, name, content string) files {
		tree = maps.Clone(tree)
		tree[name] = content
		return tree
	}
	parameters := func(list ...string) string { return "helm: {parameters: [" + strings.Join(list, ", ") + "]}" }
	for name, c := range map[string]struct {
		tree           files
		source, images string
		want           files
		refusal        string
	}{
		"no parameters":      {chart, "", web, files{override: inOverride}, ""},
		"only the image's":   {chart, parameters(tag), web, files{override: inOverride}, ""},
		"a password":         {chart, parameters(password), web, files{"c/values.yaml": inValues}, ""},
		"with a values file": {chart, "helm: {valueFiles: [own.yaml], parameters: [" + password + "]}", web, files{"c/own.yaml": inValues}, ""},
		"in the shared file": {with(chart, "c/.argocd-source.yaml", parameters(password)), "", web, files{"c/values.yaml": inValues}, ""},
		"in force already":   {chart, parameters(password, tag), "{name: web, tag: v1}", files{}, ""},
		"a file that has the names": {
			with(chart, override, parameters("{name: db.password, value: old}", tag)), parameters(password), web,
			files{override: parameters("{name: db.password, value: old}", "{name: image.tag, value: v2}")}, "",
		},
		"a file that lacks one":  {with(chart, override, parameters(tag)), parameters(password), web, nil, "would hide db.password"},
		"an override is named":   {chart, parameters(password), "{name: web, tag: v2, target: Override}", nil, "set it to Values"},
		"the tag is a parameter": {chart, parameters(password, tag), web, nil, "remove the image from there"},
		"so is the repository":   {chart, parameters(password, "{name: image.repository, value: web}"), "{name: web, newName: other, tag: v2}", nil, "no effect"},
		"no values":              {files{"c/Chart.yaml": ""}, parameters(password), web, nil, "no file c/values.yaml"},

		"another image":  {overlay, "kustomize: {images: ['db:hunter2']}", web, files{"c/kustomization.yaml": "images: [{name: web, newTag: v2}]\n"}, ""},
		"and this image": {overlay, "kustomize: {images: ['db:hunter2', 'web:v1']}", web, nil, "would hide db of"},
		"all are set": {
			overlay, "kustomize: {images: ['db:v1', 'web:v1']}", "{name: db, tag: v1}, " + web, files{override: "kustomize:\n  images:\n  - web:v2\n  - db:v1\n"}, "",
		},

		"a kustomization beside a chart": {with(chart, "c/kustomization.yaml", "resources: []"), "", web, files{override: "kustomize:\n  images:\n  - web:v2\n"}, ""},
		"does not read its values":       {with(chart, "c/kustomization.yaml", "resources: []"), "", "{name: web, tag: v2, target: Values}", nil, "it uses Kustomize"},
		"unless it inflates charts": {
			with(chart, "c/kustomization.yaml", "helmCharts: [{name: c}]"), "", "{name: web, tag: v2, target: Values}", files{"c/values.yaml": inValues}, "",
		},
		"or a shared file chooses Helm": {
			with(with(chart, "c/kustomization.yaml", ""), "c/.argocd-source.yaml", "helm: {releaseName: a}"), "", web, files{override: inOverride}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			written, err := apply(run(1, "images: ["+c.images+"]"), app("web", "path: c, "+c.source), c.tree, nil)
			if c.refusal == "" {
				g.Expect(written, err).To(Equal(c.want))
				return
			}
			g.Expect(err).To(failure(v1alpha1.ReasonEditRefused, c.refusal))
			g.Expect(err.Error()).NotTo(ContainSubstring("hunter2"))
		})
	}
}

func TestADetourChangesNoOtherApplication(t *testing.T) {
	tree, refs := files{"c/Chart.yaml": "", "c/values.yaml": "", "c/dev.yaml": ""}, vcs.Refs{Branches: map[string]string{"main": "1", "prod": "2"}}
	for name, c := range map[string]struct {
		devValues, prodBranch string
		want                  OmegaMatcher
	}{
		"the chart's values":     {"", "main", failure(v1alpha1.ReasonEditRefused, "c/values.yaml is also in the sources of Application ns/prod")},
		"values of its own":      {"dev.yaml", "main", Succeed()},
		"a branch of prod's own": {"", "prod", Succeed()},
	} {
		g := NewWithT(t)
		dev := app("dev", "path: c, helm: {parameters: [{name: a, value: b}], valueFiles: ["+c.devValues+"]}")
		place, _ := Locate(dev, nil, "")
		draft, err := NewDraft(run(1, "images: [{name: web, tag: v2}]"), []Place{place}, tree, nil)
		g.Expect(err).NotTo(HaveOccurred())
		survey, _ := NewSurvey(tree, repoURL, []*argocd.Application{dev, app("prod", "path: c, targetRevision: "+c.prodBranch)})
		g.Expect(survey.CheckDetours(draft.Detours, refs, "main")).To(c.want, name)
	}
}

func TestValuesFilesMayBeGlobs(t *testing.T) {
	const old = "image: {tag: v1}\n"
	tree := files{"c/Chart.yaml": "", "c/values.yaml": old, "c/env/a.yaml": old, "c/env/z.yaml": old, "c/env/sub/b.yaml": old, "c/link": "->env/sub"}
	for name, c := range map[string]struct{ valueFiles, file, want, refusal string }{
		"the last match":               {"'env/*.yaml'", "", "c/env/z.yaml", ""},
		"a folder's files come first":  {"'env/**/*.yaml'", "", "c/env/sub/b.yaml", ""},
		"a named file keeps its place": {"env/z.yaml, 'env/*.yaml'", "", "c/env/a.yaml", ""},
		"so does an earlier match":     {"'env/z*', '/c/env/*.yaml'", "", "c/env/a.yaml", ""},
		"no match":                     {"env/a.yaml, 'none/*.yaml'", "", "c/env/a.yaml", ""},
		"beneath a later match":        {"'env/*.yaml'", "env/a.yaml", "", "c/env/z.yaml"},
		"beneath a glob":               {"'env/[a-b].yaml'", "values.yaml", "", "c/env/a.yaml"},
		"beneath a symlinked folder":   {"'link/*.yaml'", "values.yaml", "", "c/link/b.yaml"},
		"a variable is no glob":        {"'env/$ARGOCD_APP_REVISION.yaml'", "", "", "name a file"},
		"and hides nothing":            {"'env/$ARGOCD_APP_REVISION.yaml'", "env/a.yaml", "c/env/a.yaml", ""},
	} {
		r := run(1, "images: [{name: web, tag: v2, target: Values, file: '"+c.file+"'}]")
		if written, err := apply(r, app("web", "path: c, helm: {valueFiles: ["+c.valueFiles+"]}"), tree, nil); c.refusal == "" {
			NewWithT(t).Expect(written, err).To(Equal(files{c.want: "image: {tag: v2}\n"}), name)
		} else {
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.refusal)), name)
		}
	}
}

func TestAnImageIsCopiedThroughAGlob(t *testing.T) {
	trees := map[string]files{repoURL: {"a.yaml": "image: {tag: a}", "b.yaml": "image: {tag: b}"}, chartURL: {"c/Chart.yaml": ""}}
	change := v1alpha1.ImageChange{Name: "web", From: "dev"}
	err := copyImage(&change, &v1alpha1.SourceRef{Position: 1}, world{dev: syncedWith(chartWith("'$values/*.yaml'"), lendsValues), tree: trees[chartURL], elsewhere: trees})
	NewWithT(t).Expect(change.Tag, err).To(Equal("b"))
}
