package writeback

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/edit/yamledit"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// A capture is a three-way merge of each field. The cluster and the branch have both started from the commit that the
// resource was last synced to. The cluster's value is written only if nobody else has changed the field in Git since.

// History is what a capture needs to know of the branch's past.
type History struct {
	// Base is the repository at the commit that was asked for.
	Base Tree
	// Own are the Application's captures since, and the commits of the run's sequence, oldest first.
	Own []Commit
}

// Commit is the repository before and after a commit.
type Commit struct{ Before, After Tree }

// captured marks one of a run's resolved edits as a capture.
type captured struct {
	// Change and Edit are indexes.
	Change int `json:"change"`
	Edit   int `json:"edit"`
	// Base is the commit that the live values have started from.
	Base string `json:"base"`
}

// CapturedTrailer marks a commit that has captured fields of an Application, with its name and UID. It outlives the run.
const CapturedTrailer = "Syncjob-Captured"

// Captures returns the commits with which runs have captured an Application's fields. A squash can drop their trailers.
func Captures(runs []*Run, app *argocd.Application) (commits []v1alpha1.CommitSHA) {
	for _, run := range runs {
		if run.Status.Phase == v1alpha1.PhaseSucceeded && slices.ContainsFunc(run.Spec.AllChanges(), func(changes v1alpha1.ApplicationChanges) bool {
			return changes.Application == app.Name && len(changes.Capture) > 0
		}) {
			commits = append(commits, run.Status.Commit)
		}
	}
	return commits
}

// syncedTo returns the commit of a place that a resource was last synced to, or an empty string if that is unknown.
func syncedTo(place Place, resource v1alpha1.ResourceRef, promotion *v1alpha1.WriteBackPromotion) string {
	revisions, applied := lastApplied(place.App, resource)
	if promoted, current := promotedTo(promotion, place.App), place.App.Deployed.Current; promoted != nil {
		revisions = promoted
	} else if !applied {
		revisions = cmp.Or(current, &v1alpha1.Deployment{}).Revisions
	}
	if s := place.source; s != nil && s.position < len(revisions) && argocd.IsSHA(revisions[s.position]) {
		return revisions[s.position]
	}
	return ""
}

// merge takes out of a captured edit the fields that only Git has changed, and fails for one that both sides have.
func (e editor) merge(edit v1alpha1.Edit, base string) error {
	name, err := e.file(edit.File)
	if err != nil {
		return err
	}
	if _, err := e.open(name); err != nil { // The outcome tells of the file's content.
		return err
	}
	if base == "" {
		return Failf(v1alpha1.ReasonCaptureConflict, "nothing shows which commit Application %q was synced to, so newer changes "+
			"to %s cannot be told from older ones; sync it first, or write the values with edits", e.App.Name, name)
	}
	history, err := e.world.History(e.App, base)
	if errors.Is(err, vcs.ErrNoCommit) {
		return Failf(v1alpha1.ReasonCaptureConflict, "the repository no longer has %s, which Application %q was synced to, so newer changes "+
			"to %s cannot be told from older ones; sync it first", argocd.Abbreviate(base), e.App.Name, name)
	}
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(edit.Set)) {
		parsed, err := parsePath(v1alpha1.ValuePath(path))
		if err != nil {
			return err
		}
		f := field{file: name, doc: document(edit.Document), path: parsed}
		start, inGit, live := f.startingValue(history), f.in(e.tree), rawValue(edit.Set[path])
		switch {
		case f.err != nil:
			return f.err
		case jsonpatch.Equal(inGit, start), jsonpatch.Equal(inGit, live):
		case jsonpatch.Equal(live, start):
			delete(edit.Set, path)
		default:
			return Failf(v1alpha1.ReasonCaptureConflict, "%s of %s has changed both in the cluster and, since %s, in Git; the value in Git stays",
				path, name, argocd.Abbreviate(base))
		}
	}
	return nil
}

// field is a value that is read at several commits. It keeps the first error.
type field struct {
	file string
	doc  yamledit.Document
	path yamledit.Path
	err  error
}

// in returns null where the field is missing or cannot be read.
func (f *field) in(tree Tree) json.RawMessage {
	content, _, err := tree.Read(f.file)
	if f.err == nil {
		f.err = err
	}
	if value, found, _ := yamledit.Get(yamledit.File{Name: f.file, Content: content}, f.doc, f.path); found {
		return value
	}
	return json.RawMessage("null")
}

// startingValue is the last one on which the cluster and Git have agreed.
func (f *field) startingValue(history History) json.RawMessage {
	for _, own := range slices.Backward(history.Own) {
		if after := f.in(own.After); !jsonpatch.Equal(f.in(own.Before), after) {
			return after
		}
	}
	return f.in(history.Base)
}
