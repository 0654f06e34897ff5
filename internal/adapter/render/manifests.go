package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/sync/hook"
	"github.com/argoproj/gitops-engine/pkg/sync/ignore"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// Manifest is a resource with its text, which can hold a Secret's values.
type Manifest struct {
	content.Resource
	// Objects has one entry, but for hooks that share a generateName.
	Objects []map[string]any
	sum     [sha256.Size]byte
}

// sorted identifies and orders what was rendered. As in Argo CD, the last definition of a resource counts.
func sorted(objects []*unstructured.Unstructured, destination string) []Manifest {
	byResource := map[content.Resource][]map[string]any{}
	for _, object := range objects {
		// Argo CD never applies Helm's tests, which often have random names.
		if object.GetAnnotations()[common.AnnotationKeyHook] == "" && ignore.Ignore(object) {
			continue
		}
		// To name the namespace that a resource gets anyway changes nothing.
		if object.GetNamespace() == destination {
			object.SetNamespace("")
		}
		resource := content.Resource{Hook: hook.IsHook(object), ResourceRef: v1alpha1.ResourceRef{
			Group: object.GroupVersionKind().Group, Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: cmp.Or(object.GetName(), object.GetGenerateName()),
		}}
		if object.GetName() != "" {
			delete(byResource, resource)
		}
		byResource[resource] = append(byResource[resource], object.Object)
	}
	manifests := make([]Manifest, 0, len(byResource))
	for resource, objects := range byResource {
		text, _ := json.Marshal(objects) // They were decoded from JSON, and their keys are written in order.
		sum := sha256.Sum256(text)
		resource.Digest = binary.BigEndian.Uint64(sum[:])
		manifests = append(manifests, Manifest{resource, objects, sum})
	}
	slices.SortFunc(manifests, func(a, b Manifest) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Digest, b.Digest))
	})
	return manifests
}

// sumOf must be keyed before it is shown.
func sumOf(manifests []Manifest) []byte {
	all := sha256.New()
	for _, manifest := range manifests {
		all.Write(manifest.sum[:])
	}
	return all.Sum(nil)
}

// holdData are the kinds in which a field that is named image runs nothing, and can be secret. Other objects can embed them.
var holdData = []string{"ConfigMap", "Secret", "SealedSecret", "CustomResourceDefinition", "Application", "ApplicationSet", "HelmRelease"}

// imagesOf finds images by the field's name, so that it knows those of custom resources too.
func imagesOf(manifests []Manifest) []string {
	images := sets.New[string]()
	var search func(value any)
	search = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				search(item)
			}
		case map[string]any:
			if kind, _ := value["kind"].(string); slices.Contains(holdData, kind) {
				return
			}
			image, _ := value["image"].(string)
			reference, _, _ := unstructured.NestedString(value, "image", "reference") // Of a volume.
			if image = cmp.Or(image, reference); image != "" && !strings.ContainsFunc(image, unicode.IsSpace) && !strings.ContainsAny(image, "{$*") {
				images.Insert(image)
			}
			for name, field := range value {
				if name != "metadata" && name != "matchLabels" && name != "selector" && name != "nodeSelector" {
					search(field)
				}
			}
		}
	}
	for _, manifest := range manifests {
		for _, object := range manifest.Objects {
			search(object)
		}
	}
	return slices.Sorted(maps.Keys(images))
}
