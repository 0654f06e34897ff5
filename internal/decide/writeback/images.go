package writeback

import (
	"errors"
	"path"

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
func (e editor) imageSteps(changes []v1alpha1.ImageChange) ([]step, error) {
	changes, err := e.replaceImages(changes)
	if err != nil {
		return nil, err
	}
	var overrides []v1alpha1.ImageChange
	for i := range changes {
		if changes[i].Target == "" && e.source != nil && !e.source.renders() {
			changes[i].Target = v1alpha1.TargetValues // The chart is elsewhere, so there is no path for an override.
		}
		if overriding(changes[i]) {
			overrides = append(overrides, changes[i])
		}
	}
	detour, err := e.tryOverrides(overrides)
	if err != nil {
		return nil, err
	}
	steps := make([]step, len(changes))
	for i, change := range changes {
		switch {
		case !overriding(change):
			steps[i] = func(final bool) error { return e.setImage(change, final) }
		case detour == nil:
			steps[i] = func(bool) error { return e.override(change) }
		case change.Target == v1alpha1.TargetOverride:
			return nil, detour.refuse("Leave the target out, or set it to %s", detour.target)
		default:
			change.Target = detour.target
			steps[i] = func(final bool) error { return detour.explain(e.setImage(change, final)) }
		}
	}
	return steps, nil
}

func overriding(change v1alpha1.ImageChange) bool {
	return change.Target == "" || change.Target == v1alpha1.TargetOverride
}

// setImage writes to values or a kustomization. It checks the effect only if final is set, since another of the run's
// changes may yet clear the way.
func (e editor) setImage(change v1alpha1.ImageChange, final bool) error {
	image := imageOf(change)
	name, err := e.valuesFile(change.File)
	set := func(file yamledit.File) ([]byte, error) { return images.SetValues(file, image, keysOf(change)) }
	if change.Target == v1alpha1.TargetKustomization {
		name, err = e.kustomization(change.File)
		set = func(file yamledit.File) ([]byte, error) { return images.SetKustomization(file, image) }
	}
	if err != nil {
		return err
	}
	if err := e.edit(name, set); err != nil || !final {
		return err
	}
	return e.checkEffect(change, name)
}

func (e editor) kustomization(file v1alpha1.File) (string, error) {
	if file != "" {
		return e.file(file)
	}
	if e.source != nil {
		if name := e.files.kustomization(e.source.dir()); name != "" {
			return name, nil
		}
	}
	return "", invalid("the source of Application %q has no kustomization; name a file", e.App.Name)
}

// openOverrides opens the Application's own override file, and reads the one that it shares with others at its path.
func (e editor) openOverrides() (own, shared yamledit.File, _ error) {
	s := e.source
	if s == nil || !s.renders() {
		return own, shared, invalid("the Application %q renders nothing from this repository, so it reads no override there; set the image's target and file", e.App.Name)
	}
	name, err := vcs.CleanPath(".", s.overrideFile())
	if err != nil {
		return own, shared, err
	}
	own, ownErr := e.open(name)
	shared, sharedErr := e.read(path.Join(s.dir(), sharedOverrideFile))
	return own, shared, errors.Join(ownErr, sharedErr)
}

func (e editor) override(change v1alpha1.ImageChange) error {
	own, shared, err := e.openOverrides()
	if err != nil {
		return err
	}
	s := e.source
	merged, err := e.withOverrides(*s)
	if err != nil {
		return err
	}
	var content []byte
	switch tool := merged.tool(e.files); {
	case len(e.files.under(s.dir())) == 0:
		return refused("the branch has no folder %s, which is the path of Application %q", s.dir(), e.App.Name)
	case tool == helm:
		content, err = images.SetHelmOverride(own, shared, s.overrides(), imageOf(change), keysOf(change))
	case tool == kustomize && change.Helm == nil:
		image := imageOf(change)
		if image.NewName == "" { // An override replaces the kustomization's whole entry, and must keep the name in it.
			inGit, _, err := e.imageInGit(change)
			if err != nil {
				return err
			}
			image.NewName = inGit.NewName
		}
		content, err = images.SetKustomizeOverride(own, shared, s.overrides(), image)
	case tool == kustomize:
		return invalid("the image has helm keys, and Application %q uses Kustomize", e.App.Name)
	default:
		return invalid("the Application %q uses %s, and only Helm and Kustomize take an image override; set the image with edits", e.App.Name, tool)
	}
	if err != nil {
		return refused("%v", err)
	}
	e.after[own.Name] = content
	return nil
}
