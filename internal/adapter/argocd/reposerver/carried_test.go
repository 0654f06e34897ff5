package reposerver

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func TestTheCarriedFieldsHaveArgoCDsNumbers(t *testing.T) {
	t.Setenv("ARGOCD_VERSION", "") // Only the newest release has them all.
	g := NewWithT(t)
	module, err := sandbox.ArgoCDSource(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	var definitions string
	for _, file := range []string{"reposerver/repository/repository.proto", "pkg/apis/application/v1alpha1/generated.proto"} {
		text, err := os.ReadFile(filepath.Join(module.Dir, file))
		g.Expect(err).NotTo(HaveOccurred())
		definitions += string(text)
	}
	nameOf := func(numbers fieldPath) string {
		var names []string
		message := "ManifestRequest"
		for _, field := range numbers {
			_, body, _ := strings.Cut(definitions, "message "+message+" {")
			body, _, _ = strings.Cut(body, "\n}")
			match := regexp.MustCompile(`(\w+) (\w+) = ` + strconv.Itoa(int(field)) + ";").FindStringSubmatch(body)
			g.Expect(match).NotTo(BeNil(), "field %d of %s", field, message)
			message, names = match[1], append(names, match[2])
		}
		return strings.Join(names, ".")
	}
	for _, field := range carriedFields {
		g.Expect(nameOf(field.path)).To(Equal("applicationSource." + field.name))
	}
	g.Expect(nameOf(append(slices.Clone(kustomizeVersionsPath), 2))).To(Equal("kustomizeOptions.versions.path"))
}
