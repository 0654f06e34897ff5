package engine

import (
	"fmt"
	"slices"

	"github.com/argoproj/argo-cd/v2/util/settings"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"
)

const selectorsKey = "resource.selectors"

// selectorRule lets Argo CD see only those objects of some kinds that have certain labels.
type selectorRule struct {
	settings.FilteredResource
	Selector string `json:"selector"`

	parsed labels.Selector
}

type selectorRules []selectorRule

func parseSelectors(text string) (rules selectorRules, err error) {
	if err := yaml.Unmarshal([]byte(text), &rules); err != nil {
		return nil, fmt.Errorf("%s: %w", selectorsKey, err)
	}
	for i := range rules {
		if rules[i].parsed, err = labels.Parse(rules[i].Selector); err != nil {
			return nil, fmt.Errorf("%s: %w", selectorsKey, err)
		}
	}
	return rules, nil
}

// hide reports whether Argo CD would neither apply nor prune an object.
func (rules selectorRules) hide(object *unstructured.Unstructured, server string) bool {
	kind := object.GroupVersionKind()
	return slices.ContainsFunc(rules, func(rule selectorRule) bool {
		return rule.Match(kind.Group, kind.Kind, server) && !rule.parsed.Matches(labels.Set(object.GetLabels()))
	})
}
