package writeback

import (
	"errors"
	"path"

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

// setImage checks the effect only if final is set, since another of the run's changes may yet clear the way.
func (w *Workspace) setImage(place Place, change v1alpha1.ImageChange, world World, final bool) error {
	target := change.Target
	if target == "" && place.source != nil && !place.source.renders() {
		target = v1alpha1.TargetValues // The chart is elsewhere, so there is no path for an override.
	}
	if target == "" || target == v1alpha1.TargetOverride {
		return w.override(place, change, world)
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
	if err := w.edit(name, set); err != nil || !final {
		return err
	}
	return w.checkEffect(place, change, name, world)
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

func (w *Workspace) override(place Place, change v1alpha1.ImageChange, world World) error {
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
		if image.NewName, err = w.newName(place, change, world); err != nil {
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
func (w *Workspace) newName(place Place, change v1alpha1.ImageChange, world World) (string, error) {
	if change.NewName != "" {
		return string(change.NewName), nil
	}
	image, _, err := w.imageInGit(place, change, world)
	return image.NewName, err
}
