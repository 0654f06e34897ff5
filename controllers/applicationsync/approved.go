package applicationsync

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncplan"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// unapprovedAttempt returns why a sync whose result has yet to be seen is to stop. Argo CD reads the destination anew for
// each wave, and the source for each retry; 2.14 reads that for each wave too. The engine refuses any change by itself.
func (p *pass) unapprovedAttempt(run *v1alpha1.ApplicationSync) *lifecycle.State {
	if run.Status.Engine != nil || p.app == nil {
		return nil
	}
	changed := syncplan.SourcesChanged(run, p.app, p.rights, p.fingerprintKey)
	if changed == nil {
		return nil
	}
	record := p.syncs.Draft(run).Status.Operation
	// An Application that manages itself is changed by the very commit that was approved.
	self := v1alpha1.ResourceRef{Group: "argoproj.io", Kind: "Application", Namespace: p.app.Namespace, Name: p.app.Name}
	if record == nil || record.ResultSeenAt != nil || slices.ContainsFunc(p.app.Resources, func(r argocd.Resource) bool { return r.ResourceRef == self }) {
		return nil
	}
	return changed
}
