package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/internal/decide/window"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

const fieldClasses = "testdata/argocd-fields.yaml"

// fieldsAt returns the fields of the object, or of the items of the list, at a path in one of the sandbox's CRDs.
func fieldsAt(t *testing.T, crd, path string) map[string]apiextensions.JSONSchemaProps {
	g := NewWithT(t)
	text, err := cluster.Kubectl(t.Context(), "get", "crd", crd, "--output=jsonpath={.spec.versions[0].schema.openAPIV3Schema}")
	g.Expect(err).NotTo(HaveOccurred())
	var schema apiextensions.JSONSchemaProps
	g.Expect(json.Unmarshal([]byte(text), &schema)).To(Succeed())
	for name := range strings.SplitSeq(path, ".") {
		schema = fieldsOf(schema)[name]
	}
	g.Expect(fieldsOf(schema)).NotTo(BeEmpty(), path)
	return fieldsOf(schema)
}

func fieldsOf(schema apiextensions.JSONSchemaProps) map[string]apiextensions.JSONSchemaProps {
	if schema.Items != nil {
		return schema.Items.Schema.Properties
	}
	return schema.Properties
}

func unclassed(path string, fields map[string]apiextensions.JSONSchemaProps, classes map[string]any) (paths []string) {
	for name, schema := range fields {
		class, inner := classes[name], fieldsOf(schema)
		if len(inner) > 0 && class != "refused" {
			nested, _ := class.(map[string]any)
			paths = append(paths, unclassed(path+"."+name, inner, nested)...)
		} else if class != "used" && class != "carried" && class != "refused" {
			paths = append(paths, path+"."+name)
		}
	}
	return paths
}

func TestEveryFieldOfArgoCDIsClassed(t *testing.T) {
	parallel(t, conformanceLabel)
	g := NewWithT(t)
	data, err := os.ReadFile(fieldClasses)
	g.Expect(err).NotTo(HaveOccurred())
	var classes map[string]map[string]map[string]any
	g.Expect(yaml.UnmarshalStrict(data, &classes)).To(Succeed())

	const applications, projects = "applications.argoproj.io", "appprojects.argoproj.io"
	for path, crd := range map[string]string{"spec": applications, "operation": applications, "spec.syncWindows": projects} {
		g.Expect(unclassed(path, fieldsAt(t, crd, path), classes[crd][path])).To(BeEmpty(), "class these fields of %s in %s", crd, fieldClasses)
	}

	// Where the code refuses what it does not know, it must agree with the classes.
	policy, _ := classes[applications]["spec"]["syncPolicy"].(map[string]any)
	for name := range fieldsAt(t, applications, "spec.syncPolicy") {
		app, err := argocd.ParseApplication([]byte(`{"spec": {"syncPolicy": {"` + name + `": null}}}`))
		g.Expect(err).NotTo(HaveOccurred())
		refused := len(app.UnknownPolicy) > 0
		g.Expect(refused).To(Equal(policy[name] == "refused"), "whether spec.syncPolicy.%s is refused", name)
	}
	for name := range fieldsAt(t, projects, "spec.syncWindows") {
		_, err := window.Parse([]json.RawMessage{[]byte(`{"` + name + `": null}`)})
		g.Expect(err != nil).To(Equal(classes[projects]["spec.syncWindows"][name] == "refused"), "whether a window's %s is refused", name)
	}
}
