package writeback

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/git"
)

// Holder is an Application whose sources hold a file.
type Holder struct {
	App  *argocd.Application
	File string
}

// Holders returns the Applications that a change to the files of a branch can affect.
func (s *Survey) Holders(refs git.Refs, branch string, names []string) (holders []Holder, _ error) {
	for _, app := range s.apps {
		if s.followsAnother(app, refs, branch) {
			continue
		}
		file, err := s.held(app, names)
		if err != nil {
			return nil, err
		}
		if file != "" {
			holders = append(holders, Holder{app, file})
		}
	}
	return holders, nil
}

// Trespass returns a Failure for the first file that is in none of the owners' sources, and has no leave.
func Trespass(owners []*argocd.Application, leave Leave, repoURL string, names []string) error {
	key := RepositoryKey(repoURL)
	for _, name := range names {
		if !leave.Allows(repoURL, name) && !slices.ContainsFunc(owners, func(app *argocd.Application) bool { return Owns(app, key, name) }) {
			return Failf(v1alpha1.ReasonPermissionDenied, "%s is outside the sources of Application %q; the operator can allow it with --write-back-allow", name, owners[0].Name)
		}
	}
	return nil
}

// Foreign returns those of the files that differ from a pin for which the given commits do not account alone.
// log has the commits since the pin.
func Foreign(differing []string, log []git.LogEntry, own []v1alpha1.CommitSHA) []string {
	onlyOwn := map[string]bool{}
	for _, entry := range log {
		for _, name := range entry.Files {
			soFar, seen := onlyOwn[name]
			onlyOwn[name] = (soFar || !seen) && slices.Contains(own, v1alpha1.CommitSHA(entry.SHA))
		}
	}
	return slices.DeleteFunc(slices.Clone(differing), func(name string) bool { return onlyOwn[name] })
}

// Moved returns a Failure if the sources of one of the Applications hold a file that others have changed since a pin.
func (s *Survey) Moved(apps []*argocd.Application, pin v1alpha1.CommitSHA, changed []string) error {
	for _, app := range apps {
		name, err := s.held(app, changed)
		if err != nil {
			return err
		}
		if name != "" {
			return Failf(v1alpha1.ReasonBranchMoved, "others have changed %s of Application %q since the pinned commit %s; "+
				"start again from the branch's tip, or set allowBranchMoved on the step", name, app.Name, argocd.Abbreviate(string(pin)))
		}
	}
	return nil
}
