package writeback

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/edit/images"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// Argo CD lets a list in an override file replace the Application's own. Copying that list into the file would put its
// values, which may be passwords, in Git, and freeze them. So images go elsewhere if the file would hide anything.

// Detour takes an Application's images to its values or its kustomization, in place of its override file.
type Detour struct {
	app *argocd.Application
	// hidden names what the override file would hide.
	hidden []string
	target v1alpha1.ImageTarget
	file   string
}

// tryOverrides writes images to the override file, unless that would hide something. Then it returns the way around.
func (e editor) tryOverrides(changes []v1alpha1.ImageChange) (*Detour, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	before, shared, err := e.openOverrides()
	if err != nil {
		return nil, err
	}
	// An image that is in force is not written. It takes a second round if a later one has started a list that hides it.
	for _, change := range slices.Concat(changes, changes) {
		if err := e.override(change); err != nil {
			return nil, err
		}
	}
	after := before
	if after.Content = e.after[before.Name]; bytes.Equal(after.Content, before.Content) {
		return nil, nil
	}
	hidden, err := images.Hidden(after, shared, e.source.overrides())
	if err != nil {
		return nil, refused("%v", err)
	}
	if len(hidden) == 0 {
		return nil, nil
	}
	e.after[before.Name] = before.Content
	return e.detour(hidden)
}

func (e editor) detour(hidden []string) (*Detour, error) {
	merged, err := e.withOverrides(*e.source)
	if err != nil {
		return nil, err
	}
	d := &Detour{app: e.App, hidden: hidden, target: v1alpha1.TargetValues}
	if merged.tool(e.files) == kustomize {
		d.target = v1alpha1.TargetKustomization
		d.file, err = e.kustomization("")
	} else {
		d.file, err = e.valuesFile("")
	}
	e.detours = append(e.detours, *d)
	return d, d.explain(err)
}

func (d *Detour) refuse(format string, args ...any) error {
	return refused("an override file would hide %s of Application %q. %s",
		lifecycle.Clip(strings.Join(d.hidden, ", "), 200), d.app.Name, fmt.Sprintf(format, args...))
}

// explain adds to a Failure why the run has come to a file that nobody named.
func (d *Detour) explain(err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return d.refuse("The target %s cannot be used instead: %s", d.target, failure.Message)
	}
	return err
}

// CheckDetours refuses a detour to a file that another Application reads. An override would have changed only the one
// that was named.
func (s *Survey) CheckDetours(detours []Detour, refs vcs.Refs, branch string) error {
	for _, d := range detours {
		holders, err := s.Holders([]*argocd.Application{d.app}, refs, branch, []string{d.file})
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(holders, func(h Holder) bool { return h.What == d.file && h.App.NamespacedName != d.app.NamespacedName }); i >= 0 {
			return d.refuse("Its %s is also in the sources of Application %s. Give it a values file or a kustomization of its own, "+
				"or set the target %s to change both", d.file, holders[i].App.NamespacedName, d.target)
		}
	}
	return nil
}
