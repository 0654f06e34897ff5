// Package rollback chooses from an Application's record the deployment to go back to.
package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// ErrNoRecord means that the Application has never been deployed, as far as is known.
var ErrNoRecord = errors.New("no sync of it is on record; use sync --revision")

// Facts are what a target is chosen from.
type Facts struct {
	// Record is up to date.
	Record deployed.Record
	// Recent has at least the runs since the latest deployment. A record omits a sync that is under way or applied nothing.
	Recent []*v1alpha1.ApplicationSync
	// Named is the run that `to` names, if it exists.
	Named *v1alpha1.ApplicationSync
}

// Choose returns the deployment that `to` names: by a run, a revision, or the start of a commit. Without it, that is the
// newest good deployment that the latest sync has replaced.
func Choose(facts Facts, to string) (*v1alpha1.Deployment, error) {
	latest := deployed.Latest(facts.Record)
	switch {
	case latest == nil:
		return nil, ErrNoRecord
	case to != "":
		return named(facts, to)
	}
	record, last := facts.Record, deployed.LastSync(latest)
	for _, run := range facts.Recent {
		brief, operation := summary.OfSync(run), run.Status.Operation
		running := operation != nil && operation.Result == "" && !brief.Phase.Finished()
		failed := (brief.Phase == v1alpha1.PhaseFailed || brief.Phase == v1alpha1.PhaseTimedOut) && !lifecycle.InDoubt(brief.Reason)
		switch {
		case brief.DryRun:
		case running && len(brief.Revisions) == 0:
			return nil, fmt.Errorf("what its latest run, %s, is syncing is not known yet; wait for it, or give --to", run.Name)
		case running:
			// So far it has applied some of its version, as a failed sync has.
			stopped := run.DeepCopy()
			stopped.Status.Operation.Result = string(argocd.OperationFailed)
			record = deployed.CatchUp(record, []*v1alpha1.ApplicationSync{stopped})
		case failed && len(brief.Revisions) == 0 && run.Name != last.Run && !brief.StartedAt.Before(cmp.Or(last.FinishedAt, &last.StartedAt).Time):
			// Whoever rolls back after that failure does not mean to undo the sync before it.
			return nil, fmt.Errorf("its latest run, %s, failed before it applied anything, so there is nothing of it to undo; to go back all the same, give --to", run.Name)
		}
	}
	return previous(record)
}

func previous(record deployed.Record) (*v1alpha1.Deployment, error) {
	all := deployed.Timeline(record)
	if len(all[0].Revisions) == 0 && all[0].Incomplete != v1alpha1.IncompleteLocal {
		return nil, fmt.Errorf("what its latest run, %s, has synced is not known; give --to", all[0].Run)
	}
	for i := 1; i < len(all); i++ {
		// Only a version's newest whole deployment speaks for it. That also rules out the version that is being undone.
		if deployed.Good(&all[i]) && !slices.ContainsFunc(all[:i], func(newer v1alpha1.Deployment) bool { return isWholeOf(newer, all[i]) }) {
			return &all[i], nil
		}
	}
	return nil, fmt.Errorf("no deployment before %s is on record that succeeded and was not rolled back; \"kubectl syncjob status APP\" lists those "+
		"that --to can name, and sync --revision takes any revision", deployed.Describe(&all[0]))
}

func isWholeOf(d, other v1alpha1.Deployment) bool {
	return d.Incomplete == "" && deployed.Same(d.Version, other.Version)
}

// succeeded is true also of a deployment that was rolled back, since to name one is to ask for just that.
func succeeded(d v1alpha1.Deployment) bool {
	d.RolledBack = false
	return deployed.Good(&d)
}

func named(facts Facts, to string) (*v1alpha1.Deployment, error) {
	all := deployed.Timeline(facts.Record)
	if i := indexOfRun(all, facts.Named, to); i >= 0 && succeeded(all[i]) {
		return &all[i], nil
	} else if i >= 0 || facts.Named != nil {
		return nil, fmt.Errorf("run %s is no successful sync of the whole Application, failed its gates, or is older than the record; "+
			"to deploy its revision anyway, use sync --revision", to)
	}

	meant := func(revision string) bool {
		return revision == to || (len(to) >= 7 && argocd.IsCommit(revision) && strings.HasPrefix(revision, strings.ToLower(to)))
	}
	var found *v1alpha1.Deployment
	// The latest comes last, because an earlier deployment of its revision with other parameters is the one that is meant.
	for _, d := range append(all[1:], all[0]) {
		switch {
		case !succeeded(d) || !slices.ContainsFunc(d.Revisions, meant):
		case found == nil:
			found = &d
		case !slices.Equal(found.Revisions, d.Revisions):
			return nil, fmt.Errorf("%s fits both %s and %s; give the name of a run", to, argocd.Abbreviate(found.Revisions...), argocd.Abbreviate(d.Revisions...))
		}
	}
	if found == nil {
		return nil, fmt.Errorf("%s is not the name or the revision of one of its successful syncs (a commit needs 7 digits); for any other revision, use sync --revision", to)
	}
	return found, nil
}

// indexOfRun finds the deployment that a run made or repeated. The record names only its first and its last run.
func indexOfRun(all []v1alpha1.Deployment, run *v1alpha1.ApplicationSync, name string) int {
	i := slices.IndexFunc(all, func(d v1alpha1.Deployment) bool { return d.Run == name || deployed.LastSync(&d).Run == name })
	if i >= 0 || run == nil {
		return i
	}
	brief := summary.OfSync(run)
	if brief.Phase != v1alpha1.PhaseSucceeded || brief.DryRun || brief.Partial {
		return -1
	}
	return slices.IndexFunc(all, func(d v1alpha1.Deployment) bool {
		return slices.Equal(d.Revisions, brief.Revisions) && !d.StartedAt.After(brief.StartedAt)
	})
}

// Obstacle says why a sync of the target's revisions might not bring the target back. It is empty if nothing stands in the way.
func Obstacle(record deployed.Record, target *v1alpha1.Deployment) string {
	differences := deployed.Differences(target.Version, record.Application)
	if target.SourceDigest == "" {
		differences = append(differences, "the parameters that it was synced with are not on record")
	}
	return strings.Join(differences, "; ")
}

// Describe names a target with its origin, as in `39ad733, which run sync-x7k2p synced at 2030-01-31T22:00:00Z`.
func Describe(target *v1alpha1.Deployment) string {
	who := "Argo CD"
	if target.Run != "" {
		who = "run " + target.Run
	}
	return fmt.Sprintf("%s, which %s synced at %s", argocd.Abbreviate(target.Revisions...), who, target.StartedAt.UTC().Format(time.RFC3339))
}
