package writeback

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/edit/images"
	"syncjob.argoproj.io/syncjob/internal/edit/yamledit"
)

// stack is everything that can give an image its version when one source is rendered. It may span repositories.
type stack struct {
	here   editor
	change v1alpha1.ImageChange
	// spec is the source as the Application has it, and source the same with its override files laid over it.
	spec, source source
	// own has the source's files, and is empty for a packaged chart.
	own  *workspace
	tool tool
	// renames makes find look for a Helm value with another repository than the change's name, and not for a version.
	renames bool
}

// layer is a kustomization or a file of values, in the repository of a source. It has no name if it is not in Git, or
// if only Argo CD can tell which file it is.
type layer struct {
	in   source
	name string
}

// renderers returns the sources that render with the files of a place.
func (p Place) renderers() []source {
	switch {
	case p.source == nil:
		return nil
	case p.source.renders():
		return []source{*p.source}
	default:
		return slices.DeleteFunc(sourcesOf(p.App), func(s source) bool { return len(s.valueFiles(p.key())) == 0 })
	}
}

// stack also returns its layers.
func (e editor) stack(renderer source, change v1alpha1.ImageChange) (s *stack, _ []layer, err error) {
	s = &stack{here: e, change: change, spec: renderer, source: renderer, own: &workspace{}}
	if renderer.inGit() {
		if s.own, err = e.filesOf(renderer); err != nil {
			return nil, nil, err
		}
		if s.source, err = s.own.withOverrides(renderer); err != nil {
			return nil, nil, err
		}
	}
	s.tool = s.source.tool(s.own.files)
	layers, err := s.layers()
	return s, layers, err
}

// withOverrides does as Argo CD does: it decodes the patched source over the old one, so that a null removes no setting.
func (w *workspace) withOverrides(s source) (source, error) {
	merged, raw := s, []byte(s.Raw)
	merged.settings = settings{} // Decoding would write through the pointers that it shares with s.
	_ = json.Unmarshal(raw, &merged.settings)
	for _, name := range s.overrideFiles() {
		var patch json.RawMessage
		switch _, err := w.decode(name, &patch); {
		case errors.Is(err, errOpaque):
			return s, refused("%v", err)
		case err != nil:
			return s, err
		}
		// With any other file, Argo CD renders nothing.
		if patched, err := jsonpatch.MergePatch(raw, patch); err == nil && bytes.HasPrefix(patch, []byte("{")) {
			raw = patched
			_ = json.Unmarshal(raw, &merged.settings)
		}
	}
	merged.Path = s.Path
	return merged, nil
}

// filesOf takes all sources in one repository to be at one commit, as Argo CD demands of a chart and its values.
func (e editor) filesOf(other source) (*workspace, error) {
	if other.in(e.key()) {
		return e.workspace, nil
	}
	tree, err := e.world.Files(Place{Repository: other.RepoURL, Tracked: other.revision(), App: other.app, source: &other, deployed: e.deployed})
	if err != nil {
		return nil, err
	}
	return newWorkspace(tree)
}

// layers returns what lies beneath the overrides. The first wins.
func (s *stack) layers() (layers []layer, _ error) {
	switch dir := s.source.dir(); {
	case s.tool == kustomize:
		return []layer{{s.source, s.own.files.kustomization(dir)}}, nil
	case s.tool != helm:
		return nil, nil
	case s.source.inGit():
		layers = []layer{{s.source, path.Join(dir, "values.yaml")}}
	}
	for _, file := range s.source.helm().ValueFiles {
		entry := s.source.layer(file)
		if !isPattern(entry.name) {
			layers = append(layers, entry)
			continue
		}
		files, err := s.here.filesOf(entry.in)
		if err != nil {
			return nil, err
		}
		for _, name := range files.files.expand(entry.name, s.source.valueFiles(RepositoryKey(entry.in.RepoURL))) {
			layers = append(layers, layer{entry.in, name})
		}
	}
	slices.Reverse(layers)
	return layers, nil
}

func (s source) layer(file string) layer {
	found := layer{in: s}
	for _, lender := range sourcesOf(s.app) {
		if lender.Ref != "" && strings.HasPrefix(file, "$"+lender.Ref+"/") {
			found.in = lender
		}
	}
	if name := s.locate(file, RepositoryKey(found.in.RepoURL)); found.in.inGit() && !strings.Contains(name, unknownPart) {
		found.name = name
	}
	return found
}

// find returns the version that the overrides or else the layers give the image, and what gives it. That is empty if
// nothing does, down to the first layer without a name.
func (s *stack) find(layers []layer) (image images.Image, by string, _ error) {
	if image, found, err := s.overridden(); found || err != nil {
		return image, "its own spec or an .argocd-source file", err
	}
	for _, layer := range layers {
		if layer.name == "" {
			break
		}
		files, err := s.here.filesOf(layer.in)
		if err != nil {
			return image, "", err
		}
		name := files.files.resolve(layer.name)
		if !files.files.has(name) {
			continue
		}
		file, err := files.read(name)
		if err != nil {
			return image, "", err
		}
		if image, found, err := s.get(file); found || err != nil {
			return image, layer.name, err
		}
	}
	return image, "", nil
}

func (s *stack) get(file yamledit.File) (images.Image, bool, error) {
	if s.tool == kustomize {
		return s.answer(images.GetKustomization(file, string(s.change.Name)))
	}
	return s.answer(images.GetValues(file, string(s.change.Name), keysOf(s.change)))
}

func (s *stack) overridden() (images.Image, bool, error) {
	var files [2]yamledit.File
	for i, name := range s.source.overrideFiles() {
		if files[i].Name = name; s.source.inGit() {
			var err error
			if files[i], err = s.own.read(s.own.files.resolve(name)); err != nil {
				return images.Image{}, false, err
			}
		}
	}
	shared, own, name := files[0], files[1], string(s.change.Name)
	if s.tool == kustomize {
		return s.answer(images.GetKustomizeOverride(own, shared, s.spec.overrides(), name))
	}
	image, found, err := s.answer(images.GetHelmOverride(own, shared, s.spec.overrides(), name, keysOf(s.change)))
	if helm := s.source.Helm; !found && err == nil && helm != nil {
		return s.get(yamledit.File{Name: "helm.values of Application " + s.source.app.Name, Content: []byte(cmp.Or(string(helm.ValuesObject), helm.Values))})
	}
	return image, found, err
}

func (s *stack) answer(image images.Image, found bool, err error) (images.Image, bool, error) {
	switch {
	case err != nil:
		return image, false, refused("%v", err)
	case s.renames:
		return image, image.NewName != "", nil
	default:
		return image, found, nil
	}
}

// overruledBy returns what keeps the change's image from being rendered, among the overrides and some layers.
func (s *stack) overruledBy(layers []layer) (string, error) {
	wanted := imageOf(s.change)
	above, by, err := s.find(layers)
	switch {
	case err != nil, by != "" && (above.Tag != wanted.Tag || above.Digest != wanted.Digest):
		return by, err
	case wanted.NewName == "", s.tool != helm && above.NewName == wanted.NewName:
		return "", nil
	case s.tool != helm:
		return by, nil
	}
	// Helm can take the repository from another layer than the version.
	renamed := *s
	renamed.change.Name, renamed.renames = s.change.NewName, true
	_, by, err = renamed.find(layers)
	return by, err
}

// imageInGit returns the version that an Application's overrides, kustomization or values give an image. With several
// charts, a key does not tell whose image it is.
func (e editor) imageInGit(change v1alpha1.ImageChange) (images.Image, bool, error) {
	renderers := e.renderers()
	if len(renderers) != 1 {
		return images.Image{}, false, nil
	}
	s, layers, err := e.stack(renderers[0], change)
	if err != nil {
		return images.Image{}, false, err
	}
	image, by, err := s.find(layers)
	return image, by != "", err
}

// readsOnlyLayers is false if the source may take values from a file that is none of its layers.
func (s *stack) readsOnlyLayers() bool {
	if s.tool != kustomize {
		return s.tool == helm
	}
	var kustomization struct{ HelmCharts []any }
	read, _ := s.own.decode(s.own.files.kustomization(s.source.dir()), &kustomization) // What cannot be read may have charts.
	return read && len(kustomization.HelmCharts) == 0
}

// checkEffect refuses an image that was written to a file in vain.
func (e editor) checkEffect(change v1alpha1.ImageChange, written string) error {
	image := imageOf(change)
	renderers := slices.DeleteFunc(sourcesOf(e.App), func(s source) bool { return !matchesAny(s.valueFiles(e.key()), written) })
	if only := e.renderers(); len(renderers) == 0 && len(only) == 1 {
		renderers = only
	}
	for _, renderer := range renderers {
		s, layers, err := e.stack(renderer, change)
		if err != nil {
			return err
		}
		layers = slices.DeleteFunc(layers, func(l layer) bool { return l.name == "" })
		i := slices.IndexFunc(layers, func(l layer) bool { return l.in.in(e.key()) && e.files.resolve(l.name) == written })
		if meant := change.File == "" || slices.Contains(e.files.expandAll(renderer.valueFiles(e.key())), written); i < 0 && meant && s.readsOnlyLayers() {
			return refused("writing %s to %s would have no effect, because Application %q does not read that file; it uses %s",
				image, written, e.App.Name, s.tool)
		}
		by, err := s.overruledBy(layers[:max(i, 0)])
		if err != nil {
			return err
		}
		if by != "" {
			return refused("writing %s to %s would have no effect, because Application %q overrides that image in %s; "+
				"remove the image from there", image, written, e.App.Name, by)
		}
	}
	return nil
}
