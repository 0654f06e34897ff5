package images

import (
	"encoding/json"
	"slices"

	"syncjob.argoproj.io/syncjob/internal/yamledit"
)

// Overrides are the lists in an Application's own source.
type Overrides struct {
	// HelmParameters is a JSON list of {name, value, forceString}.
	HelmParameters  json.RawMessage
	KustomizeImages []string
}

// layers are one list as Argo CD stacks it: the Application's, then the shared file's, then the own file's.
// Each is a merge patch, so a list hides the one beneath it. A null hides nothing, because
// Argo CD decodes the patched source over the old one.
type layers[T any] struct {
	path         string
	own, beneath []T
	hasOwn       bool
}

func readLayers[T any](own, shared yamledit.File, app []T, path, expected string) (layers[T], error) {
	l := layers[T]{path: path}
	lower, upper := &draft{file: shared}, &draft{file: own}
	if !lower.read(path, &l.beneath, expected) {
		l.beneath = app
	}
	if lower.err != nil {
		return l, lower.err
	}
	l.hasOwn = upper.read(path, &l.own, expected)
	return l, upper.err
}

func (l layers[T]) inForce() []T {
	if l.hasOwn {
		return l.own
	}
	return l.beneath
}

// complete copies into the own file the entries that its list would hide, and gives that list.
func (l layers[T]) complete(d *draft, same func(a, b T) bool) []T {
	list := slices.Clone(l.own)
	for _, entry := range l.beneath {
		if !slices.ContainsFunc(l.own, func(own T) bool { return same(own, entry) }) {
			list = append(list, entry)
			d.add(l.path, entry)
		}
	}
	return list
}
