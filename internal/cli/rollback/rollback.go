// Package rollback finds in an Application's runs the revision to go back to.
package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/queue"
	"syncjob.argoproj.io/syncjob/internal/summary"
)

// Target is where a rollback goes.
type Target struct {
	// Revisions has one for each source.
	Revisions []string
	// Source says how they are known, as a clause.
	Source string
}

// record is a run that was not a dry run.
type record struct {
	summary.Run
	run *v1alpha1.ApplicationSync
}

// local reports whether the manifests came from somebody's machine, so that the revisions say nothing.
func (r record) local() bool { return r.run.Spec.Observed != nil && r.run.Spec.Observed.LocalManifests }

func (r record) whole() bool { return !r.Partial && !r.local() && len(r.Revisions) > 0 }

func (r record) good() bool { return r.whole() && r.Phase == v1alpha1.PhaseSucceeded }

// mayHaveChanged is false for a run that has not started, or that ended before Argo CD had manifests.
func (r record) mayHaveChanged() bool {
	doubt := !r.Phase.Finished() || r.Reason == v1alpha1.ReasonOutcomeUnknown || r.Reason == v1alpha1.ReasonTerminationUnconfirmed
	return len(r.Revisions) > 0 || r.local() || (doubt && r.run.Status.Operation != nil)
}

// Choose returns the target that `to` names: a run, a revision, or the start of a commit. Without it, that is the
// newest wholly and successfully synced revision other than the one that the latest sync worked on.
func Choose(runs []*v1alpha1.ApplicationSync, to string) (Target, error) {
	var records []record
	for _, run := range runs {
		r := record{summary.OfSync(run), run}
		if r.Name == to && (r.DryRun || !r.good()) {
			return Target{}, fmt.Errorf("run %s is no successful sync of the whole Application; to deploy its revision anyway, use sync --revision", to)
		}
		if !r.DryRun && r.mayHaveChanged() {
			records = append(records, r)
		}
	}
	if len(records) == 0 {
		return Target{}, errors.New("no sync of it is on record; use sync --revision")
	}
	slices.SortFunc(records, func(a, b record) int {
		return cmp.Or(b.Time().Compare(a.Time()), b.FinishedAt.Compare(a.FinishedAt), queue.Compare(b.run, a.run))
	})

	latest := records[0]
	target, err := previous(records)
	if to != "" {
		target, err = named(records, to)
	}
	if err == nil && len(latest.Revisions) > 0 && len(target.Revisions) != len(latest.Revisions) {
		err = fmt.Errorf("it had %d sources at %s, and has %d now; use sync --revisions",
			len(target.Revisions), argocd.Abbreviate(target.Revisions...), len(latest.Revisions))
	}
	return target, err
}

// targets returns all that could be gone back to, newest first.
func targets(records []record) (all []Target) {
	recorded := map[string]bool{}
	for _, r := range records {
		if key := strings.Join(r.Revisions, " "); r.whole() {
			recorded[key] = recorded[key] || r.good()
		}
	}
	for i, r := range records {
		if r.good() {
			all = append(all, r.target())
		}
		// Argo CD's history also knows syncs whose runs are gone or never were. But it counts one that became Degraded,
		// and one of local manifests.
		succeeded, known := recorded[strings.Join(r.PreviousRevisions, " ")]
		explained := i+1 < len(records) && slices.Equal(records[i+1].Revisions, r.PreviousRevisions)
		if len(r.PreviousRevisions) > 0 && !explained && (succeeded || !known) {
			all = append(all, Target{r.PreviousRevisions, "which Argo CD had last synced before run " + r.Name})
		}
	}
	return all
}

func (r record) target() Target {
	return Target{r.Revisions, fmt.Sprintf("which run %s synced at %s", r.Name, r.Time().Format(time.RFC3339))}
}

func previous(records []record) (Target, error) {
	latest := records[0]
	if len(latest.Revisions) == 0 && !latest.local() {
		return Target{}, fmt.Errorf("what its latest run, %s, has synced is not known (%s, %s); give --to", latest.Name, latest.Phase, latest.Reason)
	}
	for _, target := range targets(records) {
		if latest.local() || !slices.Equal(target.Revisions, latest.Revisions) {
			return target, nil
		}
	}
	return Target{}, fmt.Errorf("no successful sync to another revision than %s is on record; use sync --revision", argocd.Abbreviate(latest.Revisions...))
}

func named(records []record, to string) (Target, error) {
	if i := slices.IndexFunc(records, func(r record) bool { return r.Name == to }); i >= 0 {
		return records[i].target(), nil
	}
	meant := func(revision string) bool {
		return revision == to || (len(to) >= 7 && argocd.IsCommit(revision) && strings.HasPrefix(revision, strings.ToLower(to)))
	}
	var found *Target
	for _, target := range targets(records) {
		switch {
		case !slices.ContainsFunc(target.Revisions, meant):
		case found == nil:
			found = &target
		case !slices.Equal(found.Revisions, target.Revisions):
			return Target{}, fmt.Errorf("%s fits both %s and %s; give the name of a run", to, argocd.Abbreviate(found.Revisions...), argocd.Abbreviate(target.Revisions...))
		}
	}
	if found == nil {
		return Target{}, fmt.Errorf("%s is not the name or the revision of one of its successful syncs (a commit needs 7 digits); for any other revision, use sync --revision", to)
	}
	return *found, nil
}
