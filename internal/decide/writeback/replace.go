package writeback

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/edit/images"
	"syncjob.argoproj.io/syncjob/internal/edit/yamledit"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// A change with `replaces` is made where Git has that version. An override would leave the old one in Git, and would
// hide the fix that somebody later makes in the usual place.

// replaceImages makes those changes. It returns the others, and those that take the default target after all, because
// the version is in an override or in a file that is not the Application's alone.
func (e editor) replaceImages(changes []v1alpha1.ImageChange) (rest []v1alpha1.ImageChange, _ error) {
	for _, change := range changes {
		if change.Replaces == "" {
			rest = append(rest, change)
			continue
		}
		left, err := e.replace(change)
		if err != nil {
			return nil, err
		}
		rest = append(rest, left...)
	}
	return rest, nil
}

// replaced returns the image that a change expects to find.
func replaced(change v1alpha1.ImageChange) images.Image {
	tag, digest, _ := strings.Cut(change.Replaces, "@")
	return images.Image{Name: string(change.Name), Tag: tag, Digest: digest}
}

func sameVersion(a, b images.Image) bool { return a.Tag == b.Tag && a.Digest == b.Digest }

func (e editor) replace(change v1alpha1.ImageChange) (left []v1alpha1.ImageChange, _ error) {
	settings, err := e.imageSettings(change)
	if err != nil {
		return nil, err
	}
	found, other := false, ""
	for _, setting := range settings {
		switch {
		case setting.by == "":
			change = setting.change
		case sameVersion(setting.image, imageOf(change)):
			found = true
		case !sameVersion(setting.image, replaced(change)):
			other = setting.by
		default:
			found = true
			if done, err := e.replaceSetting(setting); err != nil {
				return nil, err
			} else if !done {
				left = append(left, setting.change)
			}
		}
	}
	switch {
	case found:
		return left, nil
	case other != "":
		return nil, refused("the Application %q no longer has %s, but another version of it in %s, which is not overwritten", e.App.Name, replaced(change), other)
	default:
		return e.replaceInManifests(change, settings)
	}
}

// replaceSetting reports whether the setting is in a file of the Application's own, and so has been changed.
func (e editor) replaceSetting(setting imageSetting) (bool, error) {
	if own, err := e.ownsAlone(setting.file); !own {
		return false, err
	}
	return true, e.edit(setting.file, func(file yamledit.File) ([]byte, error) {
		if setting.change.Helm == nil {
			return images.SetKustomization(file, imageOf(setting.change))
		}
		return images.SetValues(file, imageOf(setting.change), keysOf(setting.change))
	})
}

// replaceInManifests is for an image to which no override, kustomization or values give a version.
func (e editor) replaceInManifests(change v1alpha1.ImageChange, settings []imageSetting) ([]v1alpha1.ImageChange, error) {
	old, wanted := replaced(change), imageOf(change)
	names, err := e.filesWith(old)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		if names, err = e.filesWith(wanted); len(names) > 0 || err != nil {
			return nil, err
		}
		return nil, refused("no file of Application %q has %s; if a newer version has replaced it, that is not overwritten", e.App.Name, old)
	}
	pattern := referencePattern(old)
	for _, name := range names {
		file, readErr := e.read(name)
		own, err := e.ownsAlone(name)
		switch err = errors.Join(readErr, err); {
		case err != nil:
			return nil, err
		case own && pattern.Match(file.Content):
		case len(settings) > 0:
			return []v1alpha1.ImageChange{change}, nil
		default:
			return nil, refused("%s is in %s, which is not for Application %q alone", old, name, e.App.Name)
		}
	}
	for _, name := range names {
		if err := e.edit(name, func(file yamledit.File) ([]byte, error) {
			return pattern.ReplaceAll(file.Content, []byte("${1}"+wanted.String()+"${2}")), nil
		}); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// referencePattern matches a whole reference to an image, with the characters around it as its groups.
func referencePattern(image images.Image) *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|[\s"'=,\[])` + regexp.QuoteMeta(image.String()) + `($|[\s"',\]}])`)
}

var manifestExtensions = []string{".yaml", ".yml", ".json", ".jsonnet", ".libsonnet"}

// filesWith returns the files of the Application's sources that have a version of an image: as a whole reference, in the
// images of a kustomization, or as a chart's appVersion.
func (e editor) filesWith(image images.Image) (names []string, _ error) {
	survey, err := e.survey()
	if err != nil {
		return nil, err
	}
	held, err := survey.allHeld(e.App)
	pattern := referencePattern(image)
	for _, name := range held {
		if !slices.Contains(manifestExtensions, path.Ext(name)) && path.Base(name) != "Kustomization" {
			continue
		}
		file, err := e.read(name)
		if errors.Is(err, vcs.ErrTooLarge) || errors.Is(err, vcs.ErrUnsafePath) {
			continue
		} else if err != nil {
			return nil, err
		}
		if pattern.Match(file.Content) || givesVersion(file, image) {
			names = append(names, name)
		}
	}
	return names, err
}

// givesVersion takes a file that cannot be read to give none.
func givesVersion(file yamledit.File, image images.Image) bool {
	if slices.Contains(kustomizations, path.Base(file.Name)) {
		given, _, _ := images.GetKustomization(file, image.Name)
		return sameVersion(given, image)
	}
	if path.Base(file.Name) != "Chart.yaml" {
		return false
	}
	given, _, _ := images.GetValues(file, image.Name, images.HelmKeys{Tag: "appVersion"})
	return sameVersion(given, image)
}

func (e editor) survey() (*Survey, error) {
	all, err := e.world.Applications()
	if err != nil {
		return nil, err
	}
	return NewSurvey(e.tree, e.Repository, all)
}

// allHeld returns the regular files that an Application's sources hold.
func (s *Survey) allHeld(app *argocd.Application) (names []string, _ error) {
	for _, source := range readBy(app) {
		r := &reach{Survey: s, source: source, seen: map[string]bool{}}
		if r.explore(); r.err != nil {
			return nil, r.err
		}
		for _, entry := range s.files {
			if entry.Link == "" && r.holds(entry.Path) {
				names = append(names, entry.Path)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// ownsAlone reports whether a file is in the Application's own sources, and no other that may follow its branch reads it.
func (e editor) ownsAlone(name string) (bool, error) {
	if name == "" || !Owns(e.App, e.key(), name) {
		return false, nil
	}
	survey, err := e.survey()
	if err != nil {
		return false, err
	}
	for i, app := range survey.apps {
		alongside := survey.targets(survey.apps[i:i+1], func(target string) bool {
			return target == "HEAD" || e.Tracked == "HEAD" || shortRef(target) == shortRef(e.Tracked)
		})
		if !alongside || app.NamespacedName == e.App.NamespacedName {
			continue
		}
		if held, err := survey.held(app, []string{name}); held != "" || err != nil {
			return false, err
		}
	}
	return true, nil
}
