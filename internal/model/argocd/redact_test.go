package argocd

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func TestErrorsQuoteNoParameters(t *testing.T) {
	const see = ". Its error can quote parameters, so see Argo CD or its repo server's log."
	const helm, failed = "rpc error: `helm template . --name-template app ", " --include-crds` failed exit status 1: Error: "
	for name, row := range map[string]struct{ message, want string }{
		"a parameter": {
			helm + "--set db.password=hunter2" + failed + "execution error at (app/templates/db.yaml:3:4): no host",
			"rpc error: `helm template` failed at templates/db.yaml:3:4" + see,
		},
		"one that looks like a place": {helm + "--set-string a=` failed\ntemplates/hunter2" + failed + "no", "rpc error: `helm template` failed" + see},
		"inline values": {
			helm + "--values /tmp/0b1c6a52-7a0e-4f0c-9d0a-3c1f6f1f7e11" + failed + "'hunter2' does not match pattern", "rpc error: `helm template` failed" + see,
		},
		"a message that was cut short": {helm + "--set a=hunt", "rpc error: `helm template` failed" + see},
		"Kustomize":                    {"`kustomize edit add annotation a:hunter2` failed exit status 1", "`kustomize edit` failed" + see},
		"only value files":             {message: helm + "--values <path to cached source>/prod.yaml" + failed + "no host"},
		"another command":              {message: "`helm pull --version 9 app` failed exit status 1: version \"9\" not found"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			if row.want == "" {
				row.want = row.message
			}
			quoted, err := json.Marshal(row.message)
			g.Expect(err).NotTo(HaveOccurred())
			app, err := ParseApplication(fmt.Appendf(nil,
				`{"status": {"operationState": {"message": %s}, "conditions": [{"type": "ComparisonError", "message": %[1]s}]}}`, quoted))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect([]string{app.State.Message, app.Compared.Error}).To(HaveEach(row.want))
		})
	}
}
