package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/argoproj/argo-cd/v2/common"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	argodiff "github.com/argoproj/argo-cd/v2/util/argo/diff"
	"github.com/argoproj/argo-cd/v2/util/argo/normalizers"
	"github.com/argoproj/gitops-engine/pkg/sync/resource"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
)

// applyDifferences honours the two options that rest on Argo CD's diff.
func (a *attempt) applyDifferences(c *comparison, app *application) error {
	if !a.options.outOfSyncOnly && !a.options.respectIgnored {
		return nil
	}
	config, err := a.diffConfig(app)
	if err != nil {
		return err
	}
	if a.options.outOfSyncOnly {
		if resource.HasAnnotationOption(app, common.AnnotationCompareOptions, "ServerSideDiff=true") {
			return refuse("the engine cannot combine ApplyOutOfSyncOnly=true with ServerSideDiff=true")
		}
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
			if c.Target[i], err = restoreIgnored(stripped.Targets[i], stripped.Lives[i], live); err != nil {
				return fmt.Errorf("keeping the ignored fields of %s: %w", describe(live), withheld(err, live))
			}
		}
	}
	return nil
}

func (a *attempt) diffConfig(app *application) (_ argodiff.DiffConfig, err error) {
	if a.schemas == nil {
		if _, a.schemas, err = kubectl.LoadOpenAPISchema(a.cluster.reader); err != nil {
			return nil, fmt.Errorf("reading the schemas of cluster %s: %w", a.cluster.Server, err)
		}
	}
	ignored := slices.Clip(app.Spec.IgnoreDifferences)
	if a.config.ignoreStatus {
		ignored = append(ignored, argov1.ResourceIgnoreDifferences{Group: "*", Kind: "*", JSONPointers: []string{"/status"}})
	}
	return argodiff.NewDiffConfigBuilder().WithNoCache().WithLogger(logr.Discard()).
		WithDiffSettings(ignored, a.config.overrides, a.config.ignoreAggregatedRoles, normalizers.IgnoreNormalizerOpts{}).
		WithTracking(a.config.labelKey, string(a.config.tracking)).
		WithGVKParser(a.schemas).WithManager(common.ArgoCDSSAManager).WithStructuredMergeDiff(a.options.serverSideApply).
		Build()
}

// restoreIgnored gives a manifest, stripped of its ignored fields, the values that those have in the live object.
func restoreIgnored(strippedManifest, strippedLive, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	manifest, manifestErr := json.Marshal(strippedManifest)
	without, withoutErr := json.Marshal(strippedLive)
	with, withErr := json.Marshal(live)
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
