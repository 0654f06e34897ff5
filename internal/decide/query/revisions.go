package query

import (
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// MayChoose reports whether a requester may have any revision rendered. The verb sync alone does not allow that: a branch
// of one's own could print the Application's parameters.
func MayChoose(spec *v1alpha1.ApplicationQuerySpec, rights *access.Rights) bool {
	return mayAny(spec, rights, "get", v1alpha1.VerbOverride, v1alpha1.VerbPromote, v1alpha1.VerbApprove)
}

// Runs are an Application's syncs, and the sequences of its namespace.
type Runs struct {
	Syncs     []*v1alpha1.ApplicationSync
	Sequences []*v1alpha1.ApplicationSyncSequence
}

// Foreign names a revision that is neither the Application's own nor that of a run which was allowed to have it, as the
// end of a sentence. It is empty if there is none.
func Foreign(versions Versions, app *argocd.Application, runs Runs, rights *access.Rights) string {
	known := slices.Concat(ownRevisions(app), runs.pinned(app.Name))
	for _, question := range []*argocd.Question{versions.From, &versions.To} {
		if question == nil {
			continue
		}
		for i, revision := range question.Revisions {
			has := func(revisions []string) bool { return i < len(revisions) && revisions[i] == revision }
			if !slices.ContainsFunc(known, has) && !slices.ContainsFunc(runs.Syncs, func(run *v1alpha1.ApplicationSync) bool { return vouches(run, app, rights, has) }) {
				return fmt.Sprintf("%s is not its target as Argo CD last saw it, nor the revision of a deployment or a run; "+
					"to name it takes the verb get, override, promote or approve", argocd.Abbreviate(revision))
			}
		}
	}
	return ""
}

func ownRevisions(app *argocd.Application) [][]string {
	var targets []string
	for _, source := range app.Sources {
		targets = append(targets, source.Target)
	}
	own := [][]string{targets, app.Compared.Revisions}
	for _, past := range deployed.Timeline(app.Deployed) {
		own = append(own, past.Revisions)
	}
	return own
}

// pinned returns what sequences have for an Application. One gets its steps only once it has been authorized.
func (r Runs) pinned(app string) (all [][]string) {
	for _, run := range r.Sequences {
		for i := range run.Status.Steps {
			for j := range run.Status.Steps[i].Applications {
				if entry := &run.Status.Steps[i].Applications[j]; entry.Name == app {
					all = append(all, sequence.ShownRevisions(&run.Status, entry))
				}
			}
		}
	}
	return all
}

// vouches reports whether a sync has the revisions, and has started or could. Anybody can create one that will be refused.
func vouches(run *v1alpha1.ApplicationSync, app *argocd.Application, rights *access.Rights, has func([]string) bool) bool {
	switch status := &run.Status; {
	case run.Spec.Observed != nil:
		return has(run.Spec.Observed.Revisions)
	case status.Operation != nil:
		return has(status.Operation.RequestedRevisions) || has(status.Revisions) || has([]string{status.Revision})
	default:
		named, _ := syncplan.NamedRevisions(&run.Spec.SyncParameters, app)
		return status.Admitted && has(named) && rights.MaySync(run.Spec.RequestedBy, app.Name, true)
	}
}
