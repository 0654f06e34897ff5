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
	} {
		app := parse(t, "spec: {source: {path: a, "+test.spec+"}}\nstatus: {sync: {comparedTo: {source: {path: a, "+test.compared+"}}}}")
		same := app.SourceDigest() == app.Compared.SourceDigest
		NewWithT(t).Expect(same).To(Equal(test.same), test.spec)
	}
}
