package applicationsync

import (
	"context"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// unapproved is syncplan.Unapproved for the Application as this pass has read it, on which a request would be based.
func (p *pass) unapproved(run *v1alpha1.ApplicationSync) *lifecycle.State {
	// Without the admission policies there is no key, and nothing starts.
	if p.app == nil || (p.rights != nil && p.rights.Missing != "") {
		return nil
	}
	return syncplan.Unapproved(run, p.app, p.fingerprintKey)
}

// endUnapproved ends the waiting runs whose Application has changed since their approval. It reports whether none is left.
func (p *pass) endUnapproved(ctx context.Context) bool {
	for _, run := range p.runs {
		if run.Status.Phase.Finished() || !syncplan.Approved(run) || p.underway(run) {
			continue
		}
		if end := p.unapproved(run); end != nil {
			if end.Message += " Nothing was synced."; !p.wait(ctx, queue.Verdict{Run: run}, *end, nil) {
				return false
			}
		}
	}
	return true
}

// unapprovedAttempt returns why a sync whose result has yet to be seen is to stop. Argo CD reads the destination anew for
// each wave, and the source for each retry; 2.14 reads that for each wave too. The engine refuses any change by itself.
func (p *pass) unapprovedAttempt(run *v1alpha1.ApplicationSync) *lifecycle.State {
	if !syncplan.Approved(run) || run.Status.Engine != nil || p.app == nil {
		return nil
	}
	record := p.notes(run).resume(run).Status.Operation
	// An Application that manages itself is changed by the very commit that was approved.
	self := v1alpha1.ResourceRef{Group: "argoproj.io", Kind: "Application", Namespace: p.app.Namespace, Name: p.app.Name}
	if record == nil || record.ResultSeenAt != nil || slices.ContainsFunc(p.app.Resources, func(r argocd.Resource) bool { return r.ResourceRef == self }) {
		return nil
	}
	return p.unapproved(run)
}
