package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/argoproj/argo-cd/v2/common"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	argodiff "github.com/argoproj/argo-cd/v2/util/argo/diff"
	"github.com/argoproj/argo-cd/v2/util/argo/normalizers"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"
)

// applyDifferences honours the two options that rest on Argo CD's diff.
func (a *attempt) applyDifferences(ctx context.Context, c *comparison, app *application) error {
	if !a.options.outOfSyncOnly && !a.options.respectIgnored {
		return nil
	}
	config, err := a.diffConfig(ctx, c, app)
	if err != nil {
		return err
	}
	if a.options.outOfSyncOnly {
		if c.diffs, err = argodiff.StateDiffs(c.Live, c.Target, config); err != nil {
			return fmt.Errorf("comparing for ApplyOutOfSyncOnly: %w", withheld(err, slices.Concat(c.Live, c.Target)...))
		}
	}
	if !a.options.respectIgnored {
		return nil
	}
	stripped, err := argodiff.Normalize(c.Live, c.Target, config)
	if err != nil {
		return fmt.Errorf("applying ignoreDifferences: %w", withheld(err, slices.Concat(c.Live, c.Target)...))
	}
	for i, live := range c.Live {
		if live != nil && c.Target[i] != nil {
			restored, err := restoreIgnored(stripped.Targets[i], stripped.Lives[i], live)
			if err != nil {
				return fmt.Errorf("keeping the ignored fields of %s: %w", describe(live), withheld(err, live))
			}
			if a.config.release.has(onlyIgnoredFieldsKept) {
				undoSpill(restored.Object, c.Target[i].Object, stripped.Targets[i].Object, stripped.Lives[i].Object)
			}
			c.Target[i] = restored
		}
	}
	return nil
}

func (a *attempt) diffConfig(ctx context.Context, c *comparison, app *application) (_ argodiff.DiffConfig, err error) {
	if a.schemas == nil {
		if _, a.schemas, err = kubectl.LoadOpenAPISchema(a.cluster.reader); err != nil {
			return nil, fmt.Errorf("reading the schemas of cluster %s: %w", a.cluster.Server, err)
		}
	}
	ignored := slices.Clip(app.Spec.IgnoreDifferences)
	if a.config.ignoreStatus {
		ignored = append(ignored, argov1.ResourceIgnoreDifferences{Group: "*", Kind: "*", JSONPointers: []string{"/status"}})
	}
	if a.config.release.has(ignoreAnnotation) {
		ignored = append(ignored, ignoredByAnnotation(c.Target)...)
	}
	return argodiff.NewDiffConfigBuilder().WithNoCache().WithLogger(logr.Discard()).
		WithDiffSettings(ignored, a.config.overrides, a.config.ignoreAggregatedRoles, normalizers.IgnoreNormalizerOpts{}).
		WithTracking(a.config.labelKey, string(a.config.tracking)).
		WithGVKParser(a.schemas).WithManager(common.ArgoCDSSAManager).WithStructuredMergeDiff(a.options.serverSideApply).
		WithServerSideDiff(a.config.serverSideDiff).WithIgnoreMutationWebhook(false).
		WithServerSideDryRunner(dryRunner{ctx, a.cluster, c.live}).
		Build()
}

// ignoredByAnnotation passes over an annotation that cannot be read, as Argo CD does.
func ignoredByAnnotation(manifests []*unstructured.Unstructured) (ignored []argov1.ResourceIgnoreDifferences) {
	for _, manifest := range manifests {
		var rule struct {
			JSONPointers []string `json:"jsonPointers"`
		}
		if manifest == nil || yaml.Unmarshal([]byte(manifest.GetAnnotations()["argocd.argoproj.io/ignore-differences"]), &rule) != nil || rule.JSONPointers == nil {
			continue
		}
		key := kube.GetResourceKey(manifest)
		ignored = append(ignored, argov1.ResourceIgnoreDifferences{Group: key.Group, Kind: key.Kind, Namespace: key.Namespace, Name: key.Name, JSONPointers: rule.JSONPointers})
	}
	return ignored
}

// restoreIgnored gives a manifest, stripped of its ignored fields, the values that those have in the live object.
func restoreIgnored(strippedManifest, strippedLive, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	manifest, manifestErr := json.Marshal(strippedManifest)
	// Diffs ignore the status, but a server-side apply of the live one would take it from its controller.
	withoutStatus := func(object *unstructured.Unstructured) map[string]any {
		fields := maps.Clone(object.Object)
		delete(fields, "status")
		return fields
	}
	without, withoutErr := json.Marshal(withoutStatus(strippedLive))
	with, withErr := json.Marshal(withoutStatus(live))
	if err := errors.Join(manifestErr, withoutErr, withErr); err != nil {
		return nil, err
	}
	diff, merge := jsonpatch.CreateMergePatch, jsonpatch.MergePatch
	// The lists of a built-in kind merge by key.
	if typed, err := scheme.Scheme.New(live.GroupVersionKind()); err == nil {
		diff = func(from, to []byte) ([]byte, error) { return strategicpatch.CreateTwoWayMergePatch(from, to, typed) }
		merge = func(base, patch []byte) ([]byte, error) {
			return strategicpatch.StrategicMergePatch(base, patch, typed)
		}
	}
	ignored, err := diff(without, with)
	if err != nil {
		return nil, err
	}
	if manifest, err = merge(manifest, ignored); err != nil {
		return nil, err
	}
	restored := &unstructured.Unstructured{}
	return restored, restored.UnmarshalJSON(manifest)
}

// undoSpill takes back from a restored manifest the live values that are not ignored. A patch replaces some lists and maps as
// a whole, so an ignored field can bring its neighbours along, and those would hide a change in Git.
func undoSpill(restored, manifest, strippedManifest, strippedLive map[string]any) {
	for key := range strippedLive {
		if _, wanted := manifest[key]; !wanted {
			delete(restored, key)
		}
	}
	for key, wanted := range manifest {
		inner, isMap := restored[key].(map[string]any)
		innerManifest, _ := wanted.(map[string]any)
		innerStripped, _ := strippedManifest[key].(map[string]any)
		innerLive, _ := strippedLive[key].(map[string]any)
		if isMap && innerManifest != nil && innerStripped != nil {
			undoSpill(inner, innerManifest, innerStripped, innerLive)
		} else if kept, found := strippedManifest[key]; found && reflect.DeepEqual(kept, wanted) {
			restored[key] = wanted
		}
	}
}
