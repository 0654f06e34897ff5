package images

import (
	"cmp"
	"encoding/json"
	"slices"

	"syncjob.argoproj.io/syncjob/internal/edit/yamledit"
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
	// own is nil if the own file has no list.
	own, beneath []T
}

func readLayers[T any](own, shared yamledit.File, app []T, path, expected string) (l layers[T], _ error) {
	lower, upper := &draft{file: shared}, &draft{file: own}
	if !lower.read(path, &l.beneath, expected) {
		l.beneath = app
	}
	upper.read(path, &l.own, expected)
	return l, cmp.Or(lower.err, upper.err)
}

func (l layers[T]) inForce() []T {
	if l.own != nil {
		return l.own
	}
	return l.beneath
}

// hidden returns the entries beneath that the own file's list lacks, and so keeps from having any effect.
func (l layers[T]) hidden(name func(T) string) []T {
	return slices.DeleteFunc(slices.Clone(l.beneath), func(entry T) bool {
		return slices.ContainsFunc(l.own, func(own T) bool { return name(own) == name(entry) })
	})
}

func (l layers[T]) hiddenNames(name func(T) string) (names []string) {
	if l.own != nil {
		for _, entry := range l.hidden(name) {
			names = append(names, name(entry))
		}
	}
	return names
}

// Hidden names the Helm parameters and Kustomize images, of the Application or else of the shared file, that the own
// override file switches off. Values are left out, since they may be secret.
func Hidden(own, shared yamledit.File, app Overrides) ([]string, error) {
	parameters, _, parametersErr := readParameters(own, shared, app, HelmKeys{})
	images, imagesErr := readImages(own, shared, app)
	return append(parameters.hiddenNames(parameterName), images.hiddenNames(refName)...), cmp.Or(parametersErr, imagesErr)
}
