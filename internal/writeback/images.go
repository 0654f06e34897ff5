package writeback

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/git"
	"syncjob.argoproj.io/syncjob/internal/images"
	"syncjob.argoproj.io/syncjob/internal/yamledit"
)

func imageOf(change v1alpha1.ImageChange) images.Image {
	return images.Image{Name: string(change.Name), NewName: string(change.NewName), Tag: change.Tag, Digest: change.Digest}
}

func keysOf(change v1alpha1.ImageChange) images.HelmKeys {
	keys := ptr.Deref(change.Helm, v1alpha1.HelmImageKeys{})
	return images.HelmKeys{Repository: string(keys.Repository), Tag: string(keys.Tag), Digest: string(keys.Digest), Reference: string(keys.Reference)}
}

func (w *Workspace) setImage(place Place, change v1alpha1.ImageChange) error {
	target := change.Target
	if target == "" && place.source != nil && !place.source.renders() {
		target = v1alpha1.TargetValues // The chart is elsewhere, so there is no path for an override.
	}
	if target == "" || target == v1alpha1.TargetOverride {
		return w.override(place, change)
	}
	image := imageOf(change)
	name, err := place.valuesFile(change.File)
	set := func(file yamledit.File) ([]byte, error) { return images.SetValues(file, image, keysOf(change)) }
	if target == v1alpha1.TargetKustomization {
		name, err = w.kustomization(place, change.File)
		set = func(file yamledit.File) ([]byte, error) { return images.SetKustomization(file, image) }
	}
	if err != nil {
		return err
	}
	if err := w.edit(name, set); err != nil {
		return err
	}
	switch above, found, err := w.overridden(place, change); {
	case err != nil:
		return err
	case found && (above.Tag != image.Tag || above.Digest != image.Digest):
		return Failf(v1alpha1.ReasonEditRefused, "writing %s to %s would have no effect, because Application %q overrides that image "+
			"in its own spec or in an .argocd-source file; remove that, or use the target Override", image, name, place.app.Name)
	default:
		return nil
	}
}

func (w *Workspace) kustomization(place Place, file v1alpha1.File) (string, error) {
	if file != "" {
		return place.file(file)
	}
	if place.source != nil {
		if name := w.files.kustomization(place.source.dir()); name != "" {
			return name, nil
		}
	}
	return "", invalid("the source of Application %q has no kustomization; name a file", place.app.Name)
}

func (w *Workspace) override(place Place, change v1alpha1.ImageChange) error {
	s := place.source
	if s == nil || !s.renders() {
		return invalid("the Application %q renders nothing from this repository, so it reads no override there; set the image's target and file", place.app.Name)
	}
	name, err := git.CleanPath(".", s.overrideFile())
	if err != nil {
		return err
	}
	own, ownErr := w.open(name)
	shared, sharedErr := w.read(path.Join(s.dir(), sharedOverrideFile))
	if err := errors.Join(ownErr, sharedErr); err != nil {
		return err
	}
	var content []byte
	switch tool := s.tool(w.files); {
	case len(w.files.under(s.dir())) == 0:
		return Failf(v1alpha1.ReasonEditRefused, "the branch has no folder %s, which is the path of Application %q", s.dir(), place.app.Name)
	case tool == helm:
		content, err = images.SetHelmOverride(own, shared, s.overrides(), imageOf(change), keysOf(change))
	case tool == kustomize && change.Helm == nil:
		image := imageOf(change)
		if image.NewName, err = w.newName(place, change); err != nil {
			return err
		}
		content, err = images.SetKustomizeOverride(own, shared, s.overrides(), image)
	case tool == kustomize:
		return invalid("the image has helm keys, and Application %q uses Kustomize", place.app.Name)
	default:
		return invalid("the Application %q uses %s, and only Helm and Kustomize take an image override; set the image with edits", place.app.Name, tool)
	}
	if err != nil {
		return Failf(v1alpha1.ReasonEditRefused, "%v", err)
	}
	w.after[name] = content
	return nil
}

// newName keeps the name that the kustomization gives an image: an override replaces its whole entry.
func (w *Workspace) newName(place Place, change v1alpha1.ImageChange) (string, error) {
	if change.NewName != "" {
		return string(change.NewName), nil
	}
	image, _, err := w.imageInGit(place, change)
	return image.NewName, err
}

// renderer returns the source that renders with the files of a place, or nil.
func (p Place) renderer() *source {
	if p.source == nil || p.source.renders() {
		return p.source
	}
	sources := sourcesOf(p.app)
	if i := slices.IndexFunc(sources, func(s source) bool { return len(s.valueFiles(p.key())) > 0 }); i >= 0 {
		return &sources[i]
	}
	return nil
}

// overridden returns the version that an Application gives an image above its kustomization and its values files.
func (w *Workspace) overridden(place Place, change v1alpha1.ImageChange) (images.Image, bool, error) {
	s := place.renderer()
	if s == nil {
		return images.Image{}, false, nil
	}
	own, shared := yamledit.File{Name: s.overrideFile()}, yamledit.File{Name: sharedOverrideFile}
	if s.in(place.key()) {
		var ownErr, sharedErr error
		own, ownErr = w.read(s.overrideFile())
		shared, sharedErr = w.read(path.Join(s.dir(), sharedOverrideFile))
		if err := errors.Join(ownErr, sharedErr); err != nil {
			return images.Image{}, false, err
		}
	}
	if s.tool(w.files) == kustomize {
		return unreadable(images.GetKustomizeOverride(own, shared, s.overrides(), string(change.Name)))
	}
	image, found, err := images.GetHelmOverride(own, shared, s.overrides(), string(change.Name), keysOf(change))
	if !found && err == nil && s.Helm != nil {
		inline := yamledit.File{Name: "helm.values of Application " + s.app.Name, Content: []byte(cmp.Or(string(s.Helm.ValuesObject), s.Helm.Values))}
		image, found, err = images.GetValues(inline, string(change.Name), keysOf(change))
	}
	return unreadable(image, found, err)
}

func unreadable(image images.Image, found bool, err error) (images.Image, bool, error) {
	if err != nil {
		err = Failf(v1alpha1.ReasonEditRefused, "%v", err)
	}
	return image, found, err
}

// imageInGit returns the version that an Application's overrides, kustomization or values give an image.
func (w *Workspace) imageInGit(place Place, change v1alpha1.ImageChange) (images.Image, bool, error) {
	if image, found, err := w.overridden(place, change); found || err != nil {
		return image, found, err
	}
	dir, names := place.source.dir(), place.valueFiles()
	get := func(file yamledit.File) (images.Image, bool, error) {
		return images.GetValues(file, string(change.Name), keysOf(change))
	}
	switch tool := place.source.tool(w.files); {
	case !place.source.renders():
	case tool == helm:
		names = slices.Insert(names, 0, path.Join(dir, "values.yaml"))
	case tool == kustomize:
		names = []string{w.files.kustomization(dir)}
		get = func(file yamledit.File) (images.Image, bool, error) {
			return images.GetKustomization(file, string(change.Name))
		}
	}
	for _, name := range slices.Backward(names) {
		if !w.files.has(name) {
			continue
		}
		file, err := w.read(name)
		if err != nil {
			return images.Image{}, false, err
		}
		if image, found, err := unreadable(get(file)); found || err != nil {
			return image, found, err
		}
	}
	return images.Image{}, false, nil
}
