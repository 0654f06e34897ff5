package engine

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Errors and warnings about a Secret quote its values in more encodings than could be searched for. So nothing of them
// is passed on but phrases that are known to be harmless.
var (
	secretVerb   = regexp.MustCompile(`(?m)^secret/[-.a-z0-9]+ (created|configured|unchanged|replaced|serverside-applied)( \(dry run\))?`)
	secretCauses = regexp.MustCompile(`field is immutable|illegal base64 data|cannot unmarshal|unknown field|Required value|Too long|` +
		`is forbidden|denied the request|denied request|already exists|not found|is invalid|connection refused|deadline exceeded`)
	quotedManifest = regexp.MustCompile(`\{\\*"|map\[|\bstringData\b|\bdata:\s`)
)

func isSecret(object *unstructured.Unstructured) bool {
	kind := object.GroupVersionKind()
	return kind.Group == "" && kind.Kind == kube.SecretKind
}

// secretOutcome is what may be said of writing a Secret.
func secretOutcome(message string, err error) (string, error) {
	if err == nil {
		return secretVerb.FindString(message), nil
	}
	const why = "the cause is withheld, since it may quote the Secret"
	if causes := secretCauses.FindAllString(err.Error(), 3); causes != nil {
		return "", errors.New(strings.Join(causes, ", ") + "; the rest of " + why)
	}
	return "", errors.New(why)
}

// withheld is what may be said of an error about some objects, if one of them is a Secret.
func withheld(err error, objects ...*unstructured.Unstructured) error {
	if slices.ContainsFunc(objects, func(object *unstructured.Unstructured) bool { return object != nil && isSecret(object) }) {
		_, err = secretOutcome("", err)
	}
	return err
}

// withoutManifests cuts an error where it begins to quote a manifest, which may be a Secret's.
func withoutManifests(err error) string {
	text := err.Error()
	if at := quotedManifest.FindStringIndex(text); at != nil {
		return text[:at[0]] + "(a manifest, withheld)"
	}
	return text
}
