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

// replaceImages makes those changes. It returns the others.
func (e editor) replaceImages(changes []v1alpha1.ImageChange) (rest []v1alpha1.ImageChange, _ error) {
	for _, change := range changes {
		if change.Replaces == "" {
			rest = append(rest, change)
		} else if err := e.replace(change); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// replaced returns the image that a change expects to find.
func replaced(change v1alpha1.ImageChange) images.Image {
	tag, digest, _ := strings.Cut(change.Replaces, "@")
	return images.Image{Name: string(change.Name), Tag: tag, Digest: digest}
}

func sameVersion(a, b images.Image) bool { return a.Tag == b.Tag && a.Digest == b.Digest }

func (e editor) replace(change v1alpha1.ImageChange) error {
	settings, err := e.imageSettings(change)
	if err != nil {
		return err
	}
	found, other := false, ""
	for _, setting := range settings {
		switch {
		case setting.by == "":
		case sameVersion(setting.image, imageOf(change)):
			found = true
		case !sameVersion(setting.image, replaced(change)):
			other = setting.by
		default:
			found = true
			if err := e.replaceSetting(change, setting); err != nil {
				return err
			}
		}
	}
	switch {
	case found:
		return nil
	case other != "":
		return refused("the Application %q no longer has %s, but another version of it in %s, which is not overwritten", e.App.Name, replaced(change), other)
	default:
		return e.replaceInManifests(change)
	}
}

func (e editor) replaceSetting(change v1alpha1.ImageChange, setting imageSetting) error {
	if setting.file == "" {
		return e.replaceOverride(change, setting)
	}
	return e.replaceIn(setting.file, change, func(file yamledit.File) ([]byte, error) {
		if setting.change.Helm == nil {
			return images.SetKustomization(file, imageOf(setting.change))
		}
		return images.SetValues(file, imageOf(setting.change), keysOf(setting.change))
	})
}

// replaceOverride changes the override file that has the version already.
func (e editor) replaceOverride(change v1alpha1.ImageChange, setting imageSetting) error {
	var names []string
	if e.source.renders() {
		names = e.source.overrideFiles()
	}
	wanted, keys, isHelm := imageOf(setting.change), keysOf(setting.change), setting.change.Helm != nil
	for _, name := range slices.Backward(names) {
		file, err := e.read(e.files.resolve(name))
		if err != nil {
			return err
		}
		// A file that cannot be read has been refused by now.
		given, _, _ := images.GetKustomizeOverride(file, yamledit.File{}, images.Overrides{}, wanted.Name)
		if isHelm {
			given, _, _ = images.GetHelmOverride(file, yamledit.File{}, images.Overrides{}, wanted.Name, keys)
		}
		if !sameVersion(given, setting.image) {
			continue
		}
		return e.replaceIn(file.Name, change, func(file yamledit.File) ([]byte, error) {
			if isHelm {
				return images.SetHelmOverride(file, yamledit.File{}, images.Overrides{}, wanted, keys)
			}
			wanted.NewName = given.NewName
			return images.SetKustomizeOverride(file, yamledit.File{}, images.Overrides{}, wanted)
		})
	}
	return refused("%s is in the spec of Application %q, or in another repository, so it has to be changed there", replaced(change), e.App.Name)
}

// replaceInManifests is for an image to which no override, kustomization or values give a version.
func (e editor) replaceInManifests(change v1alpha1.ImageChange) error {
	old, wanted := replaced(change), imageOf(change)
	names, err := e.filesWith(old)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		if names, err = e.filesWith(wanted); len(names) > 0 || err != nil {
			return err
		}
		return refused("no file of Application %q has %s; if a newer version has replaced it, that is not overwritten", e.App.Name, old)
	}
	if charts := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return path.Base(name) != chartFile }); len(charts) > 1 {
		return refused("%s and %s could both give the tag of %s", charts[0], charts[1], old)
	}
	for _, name := range names {
		if err := e.replaceIn(name, change, func(file yamledit.File) ([]byte, error) {
			file.Content = referencePattern(old).ReplaceAll(file.Content, []byte("${1}"+wanted.String()+"${2}"))
			switch {
			case !givesVersion(file, old):
				return file.Content, nil
			case path.Base(name) == chartFile:
				return images.SetValues(file, wanted, images.HelmKeys{Tag: "appVersion"})
			default:
				return images.SetKustomization(file, wanted)
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// replaceIn edits a file, unless that would change the version of an Application that has not asked for it.
func (e editor) replaceIn(name string, change v1alpha1.ImageChange, edit func(yamledit.File) ([]byte, error)) error {
	others, err := e.bystanders(name, change)
	if err != nil {
		return err
	}
	if len(others) == 0 {
		return e.edit(name, edit)
	}
	var names []string
	for _, app := range others {
		if app.Namespace != e.App.Namespace {
			return refused("%s is in %s, which also feeds Applications in other namespaces; use git revert", replaced(change), name)
		}
		names = append(names, app.Name)
	}
	slices.Sort(names)
	const most = 10
	if len(names) > most {
		return refused("%s is in %s, which also feeds %s and %d more; roll them all back together, or use git revert",
			replaced(change), name, strings.Join(names[:most], ", "), len(names)-most)
	}
	all := names
	for _, changes := range e.changes {
		all = append(slices.Clip(all), changes.Application)
	}
	return refused("%s is in %s, which also feeds %s. If they are all to go back to %s, run: kubectl syncjob rollback %s --revert -n %s",
		replaced(change), name, strings.Join(names, ", "), imageOf(change), strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), " "), e.App.Namespace)
}

const chartFile = "Chart.yaml"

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
	if path.Base(file.Name) != chartFile {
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

// bystanders returns the other Applications that may follow the branch and take the image from a file, and for which the
// run does not make the same change.
func (e editor) bystanders(name string, change v1alpha1.ImageChange) (others []*argocd.Application, _ error) {
	survey, err := e.survey()
	if err != nil {
		return nil, err
	}
	for i, app := range survey.apps {
		alongside := survey.targets(survey.apps[i:i+1], func(target string) bool {
			return target == "HEAD" || e.Tracked == "HEAD" || shortRef(target) == shortRef(e.Tracked)
		})
		if !alongside || app.NamespacedName == e.App.NamespacedName || e.asksFor(app, change) {
			continue
		}
		held, err := survey.held(app, []string{name})
		if err != nil {
			return nil, err
		}
		if held != "" && !e.setsElsewhere(app, name, change) {
			others = append(others, app)
		}
	}
	return others, nil
}

func (e editor) asksFor(app *argocd.Application, change v1alpha1.ImageChange) bool {
	return app.Namespace == e.App.Namespace && slices.ContainsFunc(e.changes, func(changes v1alpha1.ApplicationChanges) bool {
		return changes.Application == app.Name && slices.Contains(changes.Images, change)
	})
}

// setsElsewhere reports whether an Application certainly has the image's version from another file than this one.
func (e editor) setsElsewhere(app *argocd.Application, name string, change v1alpha1.ImageChange) bool {
	place, err := Locate(app, nil, "")
	if err != nil || len(app.Sources) != 1 || place.key() != e.key() || path.Base(name) == sharedOverrideFile {
		return false
	}
	settings, err := editor{e.workspace, place, e.world}.imageSettings(change)
	return err == nil && len(settings) > 0 && !slices.ContainsFunc(settings, func(s imageSetting) bool { return s.by == "" || s.file == name })
}
