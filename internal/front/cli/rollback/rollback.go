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
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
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
	// rejected is true if its own sequence has rolled it back, or if its step's soak or checks have failed.
	rejected bool
}

// local reports whether the manifests came from somebody's machine, so that the revisions say nothing.
func (r record) local() bool { return r.run.Spec.Observed != nil && r.run.Spec.Observed.LocalManifests }

func (r record) good() bool {
	return r.Phase == v1alpha1.PhaseSucceeded && len(r.Revisions) > 0 && !r.DryRun && !r.Partial && !r.local() && !r.rejected
}

// mayHaveChanged is false for a run that has not started, or that ended before Argo CD had manifests.
func (r record) mayHaveChanged() bool {
	doubt := !r.Phase.Finished() || lifecycle.InDoubt(r.Reason)
	return len(r.Revisions) > 0 || r.local() || (doubt && r.run.Status.Operation != nil)
}

// failedEmpty reports whether Argo CD took the sync up, and failed before it had manifests.
func (r record) failedEmpty() bool {
	return !r.mayHaveChanged() && !r.StartedAt.IsZero() && (r.Phase == v1alpha1.PhaseFailed || r.Phase == v1alpha1.PhaseTimedOut)
}

func gateFailed(run summary.Run, sequences []*sequence.Sequence) bool {
	return slices.ContainsFunc(sequences, func(s *sequence.Sequence) bool {
		return s.Name == run.Sequence && slices.ContainsFunc(s.Status.Steps, func(step v1alpha1.StepStatus) bool {
			return string(step.Name) == run.Step && sequence.GateFailed(&step)
		})
	})
}

// recordsOf returns the runs that have tried to change the Application, newest first. It refuses a `to` that names an unfit run.
func recordsOf(runs []*v1alpha1.ApplicationSync, sequences []*sequence.Sequence, to string) ([]record, error) {
	rolledBack := map[string]bool{}
	for _, run := range runs {
		if brief := summary.OfSync(run); brief.Role == v1alpha1.RoleRollback {
			rolledBack[brief.Sequence] = true
		}
	}
	var records []record
	for _, run := range runs {
		r := record{Run: summary.OfSync(run), run: run}
		if r.rejected = r.Role == v1alpha1.RoleSync && (rolledBack[r.Sequence] || gateFailed(r.Run, sequences)); r.Name == to && !r.good() {
			return nil, fmt.Errorf("run %s is no successful sync of the whole Application, or was rolled back or failed its gates; to deploy its revision anyway, use sync --revision", to)
		}
		if !r.DryRun && (r.mayHaveChanged() || r.failedEmpty()) {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b record) int {
		return cmp.Or(b.LatestTime().Compare(a.LatestTime()), b.FinishedAt.Compare(a.FinishedAt), queue.Compare(b.run, a.run))
	})
	return records, nil
}

// Choose returns the target that `to` names: a run, a revision, or the start of a commit. Without it, that is the
// newest wholly and successfully synced revision other than the one that the latest sync worked on.
func Choose(runs []*v1alpha1.ApplicationSync, sequences []*sequence.Sequence, to string) (Target, error) {
	records, err := recordsOf(runs, sequences, to)
	if err != nil {
		return Target{}, err
	}
	// Whoever rolls back after that failure does not mean to undo the sync before it.
	if to == "" && len(records) > 0 && records[0].failedEmpty() {
		return Target{}, fmt.Errorf("its latest run, %s, failed before it applied anything, so there is nothing of it to undo; to go back all the same, give --to", records[0].Name)
	}
	records = slices.DeleteFunc(records, record.failedEmpty)
	if len(records) == 0 {
		return Target{}, errors.New("no sync of it is on record; use sync --revision")
	}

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
	for i, r := range records {
		if r.good() {
			all = append(all, r.target())
		}
		// Argo CD's history also knows syncs whose runs are gone or never were. But it counts one that became Degraded,
		// and one of local manifests, so a run has the last word where there is one.
		if len(r.PreviousRevisions) == 0 {
			continue
		}
		older := records[i+1:]
		switch j := slices.IndexFunc(older, func(other record) bool { return !other.Partial && slices.Equal(other.Revisions, r.PreviousRevisions) }); {
		case j < 0:
			all = append(all, Target{r.PreviousRevisions, "which Argo CD had last synced before run " + r.Name})
		case older[j].good():
			all = append(all, older[j].target())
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
