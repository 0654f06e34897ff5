package writeback

import (
	"cmp"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// Apps are Applications by name.
type Apps map[string]*argocd.Application

// Place is where one Application's changes go.
type Place struct {
	// Repository is a URL, and Tracked the revision that the Application follows there.
	Repository, Tracked string
	App                 *argocd.Application
	// source is nil in a repository that is none of the Application's.
	source *source
	// dir is what files are relative to.
	dir string
	// deployed has the revision of each source, for an Application that is copied from.
	deployed []string
}

// Locate returns the place of an Application's changes. repository is the run's own choice, or empty.
func Locate(app *argocd.Application, choice *v1alpha1.SourceRef, repository string) (Place, error) {
	sources := sourcesOf(app)
	if repository != "" && choice == nil {
		place := Place{Repository: repository, Tracked: "HEAD", App: app, dir: "."}
		if i := slices.IndexFunc(sources, func(s source) bool { return len(s.Raw) > 0 && s.in(RepositoryKey(repository)) }); i >= 0 {
			place.source, place.Tracked = &sources[i], sources[i].revision()
		}
		return place, nil
	}
	i, err := syncplan.GitSource(app, choice)
	if err != nil {
		return Place{}, invalid("%v", err)
	}
	place := Place{Repository: sources[i].RepoURL, Tracked: sources[i].revision(), App: app, source: &sources[i], dir: sources[i].dir()}
	if repository != "" {
		if !sources[i].in(RepositoryKey(repository)) {
			return Place{}, invalid("the chosen source of Application %q is not in spec.repository", app.Name)
		}
		place.Repository, place.dir = repository, "."
	}
	return place, nil
}

// Places returns the place of each of a run's changes. All are in one repository.
func Places(spec *v1alpha1.ApplicationWriteBackSpec, apps Apps) ([]Place, error) {
	var places []Place
	for _, changes := range spec.AllChanges() {
		place, err := Locate(apps[changes.Application], changes.Source, spec.Repository)
		if err != nil {
			return nil, err
		}
		if places = append(places, place); place.key() != places[0].key() {
			return nil, invalid("the Applications %q and %q are in different repositories, so they cannot share a commit", spec.Application, changes.Application)
		}
	}
	return places, nil
}

func (p Place) key() string { return RepositoryKey(p.Repository) }

// Remote returns the place's repository, without any password in its URL.
func (p Place) Remote() (vcs.Remote, error) { return vcs.ParseRemote(deployed.PublicURL(p.Repository)) }

// Commit returns the commit at which to read a place that is not written to. For a tag or a range of versions,
// it is empty unless Argo CD has resolved that.
func (p Place) Commit(refs vcs.Refs) string {
	i, compared := p.source.position, p.App.Compared
	switch branch := branchOf(p.Tracked, refs); {
	case i < len(p.deployed):
		return p.deployed[i]
	case branch != "":
		return refs.Branches[branch]
	case argocd.IsCommit(p.Tracked):
		return p.Tracked
	case compared.Failed || i >= min(len(compared.Targets), len(compared.Revisions)) || compared.Targets[i] != p.source.Target:
		return ""
	case p.source.TagPrefix != "" && compared.SourceDigest != p.App.SourceDigest(): // It may have compared with another prefix.
		return ""
	default:
		return compared.Revisions[i]
	}
}

// branchOf returns the branch that a targetRevision follows, or an empty string for a tag or a commit.
func branchOf(target string, refs vcs.Refs) string {
	if target == "HEAD" {
		return refs.Default
	}
	if name := strings.TrimPrefix(target, "refs/heads/"); refs.Branches[name] != "" {
		return name
	}
	return ""
}

// Branch returns the branch to write to, and the one to start from, which differ only while it is to be created.
func Branch(spec *v1alpha1.ApplicationWriteBackSpec, places []Place, refs vcs.Refs) (branch, base string, _ error) {
	if strings.HasPrefix(spec.Branch, ownBranches) {
		return "", "", invalid("the branches under %s belong to the runs that have made them", ownBranches)
	}
	if refs.Branches[spec.Branch] != "" {
		return spec.Branch, spec.Branch, nil
	}
	if spec.Branch != "" && !spec.CreateBranch {
		return "", "", Failf(v1alpha1.ReasonBranchNotFound, "the repository has no branch %q; check spec.branch, or set spec.createBranch", spec.Branch)
	}
	for _, place := range places {
		switch tracked := branchOf(place.Tracked, refs); {
		case tracked == "":
			return "", "", Failf(v1alpha1.ReasonBranchNotFound, "the Application %q follows %q, which is no branch of the repository; set spec.branch to one", place.App.Name, place.Tracked)
		case base != "" && tracked != base:
			return "", "", invalid("the Applications follow the branches %q and %q, so they cannot share a commit", base, tracked)
		default:
			base = tracked
		}
	}
	return cmp.Or(spec.Branch, base), base, nil
}

// file returns the path from the repository's root.
func (p Place) file(name v1alpha1.File) (string, error) { return vcs.CleanPath(p.dir, string(name)) }

// valueFiles are the Helm values files that the Application takes from this place, in Helm's order.
func (p Place) valueFiles() (names []string) {
	if p.source != nil && p.source.renders() {
		return p.source.valueFiles(p.key())
	}
	for _, s := range sourcesOf(p.App) {
		names = append(names, s.valueFiles(p.key())...)
	}
	return names
}

// valuesFile returns the named file, or else the one whose values win.
func (e editor) valuesFile(name v1alpha1.File) (string, error) {
	switch files := e.files.expandAll(e.valueFiles()); {
	case name != "":
		return e.file(name)
	case len(files) > 0 && strings.Contains(files[len(files)-1], unknownPart):
		return "", invalid("the last values file of Application %q has a variable in its name; name a file", e.App.Name)
	case len(files) > 0:
		return vcs.CleanPath(".", files[len(files)-1])
	case e.source != nil && e.source.renders():
		return vcs.CleanPath(e.source.dir(), "values.yaml")
	default:
		return "", invalid("the Application %q has no values file in this repository; name a file", e.App.Name)
	}
}
