package argocd

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheSpecHasTheDigestOfArgoCDsCopy(t *testing.T) {
	for _, test := range []struct {
		spec, compared string
		same           bool
	}{
		{"directory: {recurse: true, exclude: ''}", "directory: {recurse: true}", true},
		{"directory: {recurse: true}", "directory: {recurse: true, jsonnet: {}}", true},
		{"targetRevision: v2, helm: {parameters: [{name: a, value: '1', forceString: false}]}", "helm: {parameters: [{name: a, value: '1'}]}", true},
		{"helm: {parameters: [{name: a, value: ''}]}", "helm: {parameters: [{name: a, value: '1'}]}", false},
		{"directory: {recurse: false}", "directory: {recurse: true}", false},
		{"helm: {valuesObject: {a: 1, b: null}}", "helm: {valuesObject: {a: 1}}", true},
		{"helm: {valuesObject: {a: 1, ingress: {enabled: false}}}", "helm: {valuesObject: {a: 1}}", false},
		{"helm: {valuesObject: {a: 1, replicas: 0}}", "helm: {valuesObject: {a: 1}}", false},
		{"plugin: {}", "", false},
		{"kustomize: {commonLabels: {a: b, c: ''}}", "kustomize: {commonLabels: {a: b}}", false},
	} {
		app := parse(t, "spec: {source: {path: a, "+test.spec+"}}\nstatus: {sync: {comparedTo: {source: {path: a, "+test.compared+"}}}}")
		same := app.SourceDigest() == app.Compared.SourceDigest
		NewWithT(t).Expect(same).To(Equal(test.same), test.spec)
	}
}

func TestTheDigestStaysWhenArgoCDComparesTheSpec(t *testing.T) {
	for spec, recorded := range map[string]string{
		"directory: {recurse: true, exclude: ''}":                                        "directory: {recurse: true, jsonnet: {}}",
		"directory: {recurse: false}, ref: ''":                                           "",
		"directory: {jsonnet: {extVars: [{name: a, value: b, code: false}]}}":            "directory: {jsonnet: {extVars: [{name: a, value: b}]}}",
		"helm: {valueFiles: [], parameters: [{name: a, value: '', forceString: false}]}": "helm: {parameters: [{name: a}]}",
		"helm: {valuesObject: {replicas: 0, resources: {}, tag: ''}}":                    "helm: {valuesObject: {replicas: 0, resources: {}, tag: ''}}",
		"kustomize: {images: [], replicas: [{name: a, count: 0}]}":                       "kustomize: {replicas: [{name: a, count: 0}]}",
		"plugin: {name: ''}":                              "plugin: {}",
		"plugin: {name: '', env: [{name: A, value: ''}]}": "plugin: {env: [{name: A, value: ''}]}",
	} {
		spec := "spec: {source: {path: a, " + spec + "}}"
		compared := parse(t, spec+"\nstatus: {sync: {comparedTo: {source: {path: a, "+recorded+"}}}}")
		NewWithT(t).Expect([]string{parse(t, spec).SourceDigest(), compared.SourceDigest()}).To(HaveEach(compared.Compared.SourceDigest), spec)
	}
}
