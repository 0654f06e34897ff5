package writeback

import (
	"errors"
	"path"
	"slices"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/edit/images"
	"syncjob.argoproj.io/syncjob/internal/edit/yamledit"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func imageOf(change v1alpha1.ImageChange) images.Image {
	return images.Image{Name: string(change.Name), NewName: string(change.NewName), Tag: change.Tag, Digest: change.Digest}
}

func keysOf(change v1alpha1.ImageChange) images.HelmKeys {
	keys := ptr.Deref(change.Helm, v1alpha1.HelmImageKeys{})
	return images.HelmKeys{Repository: string(keys.Repository), Tag: string(keys.Tag), Digest: string(keys.Digest), Reference: string(keys.Reference)}
}

// imageSteps returns the steps that set an Application's images.
func (w *Workspace) imageSteps(place Place, changes []v1alpha1.ImageChange, world World) ([]step, error) {
	changes = slices.Clone(changes)
	var overrides []v1alpha1.ImageChange
	for i := range changes {
		if changes[i].Target == "" && place.source != nil && !place.source.renders() {
			changes[i].Target = v1alpha1.TargetValues // The chart is elsewhere, so there is no path for an override.
		}
		if overriding(changes[i]) {
			overrides = append(overrides, changes[i])
		}
	}
	detour, err := w.tryOverrides(place, overrides, world)
	if err != nil {
		return nil, err
	}
	steps := make([]step, len(changes))
	for i, change := range changes {
		switch {
		case !overriding(change):
			steps[i] = func(final bool) error { return w.setImage(place, change, world, final) }
		case detour == nil:
			steps[i] = func(bool) error { return w.override(place, change, world) }
		case change.Target == v1alpha1.TargetOverride:
			return nil, detour.refuse("Leave the target out, or set it to %s", detour.target)
		default:
			change.Target = detour.target
			steps[i] = func(final bool) error { return detour.explain(w.setImage(place, change, world, final)) }
		}
	}
	return steps, nil
}

func overriding(change v1alpha1.ImageChange) bool {
	return change.Target == "" || change.Target == v1alpha1.TargetOverride
}

// setImage writes to values or a kustomization. It checks the effect only if final is set, since another of the run's
// changes may yet clear the way.
func (w *Workspace) setImage(place Place, change v1alpha1.ImageChange, world World, final bool) error {
	image := imageOf(change)
	name, err := w.valuesFile(place, change.File)
	set := func(file yamledit.File) ([]byte, error) { return images.SetValues(file, image, keysOf(change)) }
	if change.Target == v1alpha1.TargetKustomization {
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

// openOverrides opens the Application's own override file, and reads the one that it shares with others at its path.
func (w *Workspace) openOverrides(place Place) (own, shared yamledit.File, _ error) {
	s := place.source
	if s == nil || !s.renders() {
		return own, shared, invalid("the Application %q renders nothing from this repository, so it reads no override there; set the image's target and file", place.app.Name)
	}
	name, err := vcs.CleanPath(".", s.overrideFile())
	if err != nil {
		return own, shared, err
	}
	own, ownErr := w.open(name)
	shared, sharedErr := w.read(path.Join(s.dir(), sharedOverrideFile))
	return own, shared, errors.Join(ownErr, sharedErr)
}

func (w *Workspace) override(place Place, change v1alpha1.ImageChange, world World) error {
	own, shared, err := w.openOverrides(place)
	if err != nil {
		return err
	}
	s := place.source
	merged, err := w.withOverrides(*s)
	if err != nil {
		return err
	}
	var content []byte
	switch tool := merged.tool(w.files); {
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
	w.after[own.Name] = content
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
