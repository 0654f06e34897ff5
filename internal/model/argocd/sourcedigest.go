package argocd

import (
	"encoding/json"
	"reflect"
	"slices"
)

// SourceDigest is that of the Content which the Application's sources give. Argo CD drops or adds empty fields when it
// records a source, so its own copy is used wherever that says the same as the spec.
func (a *Application) SourceDigest() string {
	sources := a.Sources
	if slices.EqualFunc(sources, a.Compared.sources, func(x, y Source) bool { return reflect.DeepEqual(x.settings(), y.settings()) }) {
		sources = a.Compared.sources
	}
	var content wireContent
	for _, source := range sources {
		content.Sources = append(content.Sources, source.Raw)
	}
	return content.content().SourceDigest
}

// settings returns the fields of a source that are not empty, but for its targetRevision.
func (s Source) settings() map[string]any {
	var fields map[string]any
	_ = json.Unmarshal(s.Raw, &fields) // It has been parsed before, or is empty.
	delete(fields, "targetRevision")
	dropEmpty(fields)
	return fields
}

// dropEmpty removes the empty fields from decoded JSON, and reports whether nothing is left.
func dropEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if dropEmpty(field) {
				delete(value, key)
			}
		}
		return len(value) == 0
	case []any:
		for _, item := range value {
			dropEmpty(item)
		}
		return len(value) == 0
	default:
		return value == nil || reflect.ValueOf(value).IsZero()
	}
}
