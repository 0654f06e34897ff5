package applicationsync

import (
	"context"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/queue"
	"syncjob.argoproj.io/syncjob/internal/syncplan"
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

// unapprovedAttempt returns why a requested sync is to stop. Argo CD reads the Application's spec when it picks the
// operation up, and again for each retry. The engine refuses any change by itself.
func (p *pass) unapprovedAttempt(run *v1alpha1.ApplicationSync) *lifecycle.State {
	if !syncplan.Approved(run) || run.Status.Engine != nil || p.app == nil || !p.app.Requested.MarkedFor(run.UID) {
		return nil
	}
	// A change that is first seen together with the pickup may have come before it.
	record := p.session.of(run).resume(run).Status.Operation
	if record == nil || (record.StartedAt != nil && (p.app.State == nil || !p.app.State.BackingOff())) {
		return nil
	}
	return p.unapproved(run)
}
