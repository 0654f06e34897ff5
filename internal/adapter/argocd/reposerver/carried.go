package reposerver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/argoproj/argo-cd/v2/util/settings"
	"google.golang.org/protobuf/encoding/protowire"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The libraries' request to the repo server lacks some newer fields. Protocol Buffers merges a message that is given twice,
// so this package encodes those fields by itself and appends them.

// fieldPath has the numbers of the nested fields that lead from a ManifestRequest to a value.
type fieldPath []protowire.Number

// carriedFields are the newer fields of a source. Each is a string or a boolean that only the repo server reads.
var carriedFields = []struct {
	name string
	path fieldPath
}{
	{"tagPrefix", fieldPath{10, 15}},
	{"kustomize.ignoreMissingComponents", fieldPath{10, 8, 17}},
	{"kustomize.labelIncludeTemplates", fieldPath{10, 8, 18}},
	{"directory.disableExtensionFilter", fieldPath{10, 10, 5}},
}

// kustomizeVersionsPath leads to kustomizeOptions.versions.
var kustomizeVersionsPath = fieldPath{13, 3}

var sourcePath = regexp.MustCompile(`^spec\.(source|sources\[\d+])\.`)

// Carries reports whether a newer field is passed on. It takes a path in the Application, such as spec.sources[1].tagPrefix.
func Carries(path string) bool {
	for _, field := range carriedFields {
		if source := sourcePath.FindString(path); source != "" && path == source+field.name {
			return true
		}
	}
	return false
}

// EncodeCarried returns the newer fields that a source has set.
func EncodeCarried(source map[string]any) (encoded []byte) {
	for _, field := range carriedFields {
		switch value, _, _ := unstructured.NestedFieldNoCopy(source, strings.Split(field.name, ".")...); value := value.(type) {
		case string:
			if value != "" {
				encoded = append(encoded, field.path.wrap([]byte(value))...)
			}
		case bool:
			if last := len(field.path) - 1; value {
				encoded = append(encoded, field.path[:last].wrap(encodeNumber(field.path[last], "1"))...)
			}
		}
	}
	return encoded
}

// encodeKustomizeVersions lets the repo server choose the program, for which it also reads .argocd-source.yaml.
func encodeKustomizeVersions(versions []settings.KustomizeVersion) (encoded []byte) {
	for _, v := range versions {
		message := slices.Concat(fieldPath{1}.wrap([]byte(v.Name)), fieldPath{2}.wrap([]byte(v.Path)), fieldPath{3}.wrap([]byte(v.BuildOptions)))
		encoded = append(encoded, kustomizeVersionsPath.wrap(message)...)
	}
	return encoded
}

// wrap encodes a string or a message at the path.
func (p fieldPath) wrap(value []byte) []byte {
	for _, field := range slices.Backward(p) {
		value = protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), value)
	}
	return value
}
