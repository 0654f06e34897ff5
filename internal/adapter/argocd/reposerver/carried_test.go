package reposerver

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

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
	for _, key := range newerKeys {
		g.Expect(strings.ToLower(nameOf(slices.Concat(repositoryPath, fieldPath{key.field})))).To(Equal(strings.ToLower("repo." + key.name)))
	}
	g.Expect(nameOf(append(slices.Clone(kustomizeVersionsPath), 2))).To(Equal("kustomizeOptions.versions.path"))
}

func TestNewerKeysComeFromTheSecretsThatArgoCDWouldUse(t *testing.T) {
	const url = "https://git.example/team/shop"
	secret := func(kind string, pairs ...string) *corev1.Secret {
		s := &corev1.Secret{Data: map[string][]byte{}}
		s.Labels = map[string]string{"argocd.argoproj.io/secret-type": kind}
		for pair := range slices.Chunk(pairs, 2) {
			s.Data[pair[0]] = []byte(pair[1])
		}
		return s
	}
	secrets := []*corev1.Secret{
		secret("repository", "url", url+".git", "project", "a", "bearerToken", "of-a"),
		secret("repository", "url", url, "depth", "1"),
		secret("repo-creds", "url", "https://git.example/team", "bearerToken", "of-team", "depth", "2"),
		secret("repo-creds", "url", "https://git.example", "bearerToken", "of-all"),
	}
	for name, c := range map[string]struct {
		repository argov1.Repository
		want       []byte
	}{
		"a project's own":      {argov1.Repository{Repo: url, Project: "a", InheritedCreds: true}, encodeString(25, "of-a")},
		"the closest template": {argov1.Repository{Repo: url, InheritedCreds: true}, slices.Concat(encodeString(25, "of-team"), encodeNumber(27, "1"))},
		"a password":           {argov1.Repository{Repo: url}, encodeNumber(27, "1")},
		"another host":         {argov1.Repository{Repo: "https://other.example/team/shop", InheritedCreds: true}, nil},
	} {
		NewWithT(t).Expect(encodeNewerKeys(secrets, &c.repository)).To(Equal(c.want), name)
	}
}
