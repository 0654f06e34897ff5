package writeback

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/edit/images"
)

// imageSetting is a Kustomize image or a Helm value through which a rendered image can be given its version.
type imageSetting struct {
	// change has that image's name or that value's keys.
	change v1alpha1.ImageChange
	// image is the version in force, and by says what gives it. Both are empty if nothing does.
	image images.Image
	by    string
	// file is that of by, if it is in the repository that is written to and is no override.
	file string
}

// imageSettings finds the settings of an image that is named as it is rendered. Only Helm and Kustomize have any.
func (e editor) imageSettings(change v1alpha1.ImageChange) (all []imageSetting, _ error) {
	for _, renderer := range e.renderers() {
		s, layers, err := e.stack(renderer, change)
		if err != nil {
			return nil, err
		}
		var found []imageSetting
		switch s.tool {
		case helm:
			found, err = s.helmSettings(layers)
		case kustomize:
			found, err = s.kustomizeSettings(layers)
		case directory, plugin:
		}
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (s stack) setting(change v1alpha1.ImageChange, layers []layer) (imageSetting, error) {
	s.change = change
	image, by, err := s.find(layers)
	if image.Tag+image.Digest == "" {
		return imageSetting{change: change}, err
	}
	setting := imageSetting{change: change, image: image, by: by}
	if slices.ContainsFunc(layers, func(l layer) bool { return l.name == by && l.in.in(s.here.key()) }) {
		setting.file = s.here.files.resolve(by)
	}
	return setting, err
}

// kustomizeSettings follows a newName back to the name in the manifests.
func (s *stack) kustomizeSettings(layers []layer) ([]imageSetting, error) {
	var kustomization struct {
		Images []struct{ Name, NewName string }
	}
	if _, err := s.own.decode(layers[0].name, &kustomization); err != nil {
		return nil, refused("%v", err)
	}
	change := s.change
	follow := func(name, newName string) {
		if newName != "" && images.Same(newName, string(s.change.Name)) {
			change.Name = v1alpha1.ImageName(name)
		}
	}
	for _, entry := range kustomization.Images {
		follow(entry.Name, entry.NewName)
	}
	for _, entry := range s.source.overrides().KustomizeImages {
		image, _ := images.Parse(entry) // What is no image renames none.
		follow(image.Name, image.NewName)
	}
	setting, err := s.setting(change, layers)
	return []imageSetting{setting}, err
}

// helmSettings finds the values that hold a whole reference to the image, or a tag beside its name. If there are none,
// the name is in a template or a packaged chart. Then the only tag with one of the change's versions is meant.
func (s *stack) helmSettings(layers []layer) (named []imageSetting, _ error) {
	values, err := s.values(layers)
	if err != nil {
		return nil, err
	}
	var unnamed []imageSetting
	for _, key := range slices.Sorted(maps.Keys(values)) {
		change := s.change
		keys, certain := values.keysAt(key, string(change.Name))
		if change.Helm = keys; keys == nil {
			continue
		}
		switch setting, err := s.setting(change, layers); {
		case certain && err != nil:
			return nil, err
		case certain:
			named = append(named, setting)
		case err == nil && (sameVersion(setting.image, replaced(change)) || sameVersion(setting.image, imageOf(change))):
			unnamed = append(unnamed, setting)
		}
	}
	switch {
	case len(named) > 0:
		return named, nil
	case len(unnamed) > 1:
		return nil, refused("the Helm values %s and %s could both be the tag of %s", unnamed[0].change.Helm.Tag, unnamed[1].change.Helm.Tag, s.change.Name)
	default:
		return unnamed, nil
	}
}

// helmValues has, by its key, the winning text of each scalar value.
type helmValues map[string]string

func (s *stack) values(layers []layer) (helmValues, error) {
	values := helmValues{}
	for _, layer := range slices.Backward(layers) {
		if layer.name == "" {
			continue
		}
		files, err := s.here.filesOf(layer.in)
		if err != nil {
			return nil, err
		}
		var content any
		if _, err := files.decode(layer.name, &content); err != nil {
			return nil, refused("%v", err)
		}
		values.add("", content)
	}
	var parameters []struct{ Name, Value string }
	_ = json.Unmarshal(s.source.helm().Parameters, &parameters) // Any fault comes again when the version is read.
	for _, parameter := range parameters {
		values[parameter.Name] = parameter.Value
	}
	return values, nil
}

// add leaves out lists, which Helm does not merge, and keys with dots, which are labels and annotations.
func (v helmValues) add(key string, value any) {
	switch value := value.(type) {
	case []any:
	case map[string]any:
		for name, inner := range value {
			if !strings.ContainsAny(name, `.[]\=,`) {
				v.add(strings.TrimPrefix(key+"."+name, "."), inner)
			}
		}
	default:
		v[key] = fmt.Sprint(value)
	}
}

// keysAt returns the keys of an image's version if this value may hold it, and whether the values name the image there.
func (v helmValues) keysAt(key, name string) (keys *v1alpha1.HelmImageKeys, certain bool) {
	if image, err := images.Parse(v[key]); err == nil && image.Tag+image.Digest != "" && images.Same(image.Name, name) {
		return &v1alpha1.HelmImageKeys{Reference: v1alpha1.ValuePath(key)}, true
	}
	if !strings.HasSuffix(strings.ToLower(key), "tag") {
		return nil, false
	}
	parent := key[:strings.LastIndex(key, ".")+1]
	keys = &v1alpha1.HelmImageKeys{Tag: v1alpha1.ValuePath(key)}
	if _, separate := v[parent+"digest"]; separate {
		keys.Digest = v1alpha1.ValuePath(parent + "digest")
	}
	// The registry may be a value of its own.
	for _, sibling := range []string{parent + "repository", parent + "name", parent + "image", key[:len(key)-len("tag")]} {
		if value := v[sibling]; value != "" && (images.Same(value, name) || strings.HasSuffix(name, "/"+value)) {
			return keys, true
		}
	}
	if v[parent+"repository"] != "" {
		return nil, false
	}
	return keys, false
}
