package sequence

import (
	"fmt"
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

// A record gets the content of a deployment a moment after the deployment itself. Until then, a sync that changed nothing
// looks like a hotfix, and a revert like progress. The sequence then neither ends nor starts anything.

// leftBehind returns the sequence's deployment on an Application if there has been another since, or else nil.
func leftBehind(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, record deployed.Record) *v1alpha1.Deployment {
	if own := ownDeployment(status, entry, record); own != deployed.Latest(record) {
		return own
	}
	return nil
}

// doubtOn says why it is not known yet whether the release still stands on an Application that it has passed, or is
// empty. rendering is true if that is only a matter of time.
func doubtOn(status *v1alpha1.ApplicationSyncSequenceStatus, entry *v1alpha1.ApplicationResult, app *argocd.Application) (doubt string, rendering bool) {
	own := leftBehind(status, entry, app.Deployed)
	if own == nil {
		return "", false
	}
	doubt = fmt.Sprintf("Application %q has been synced since this release passed there, which may have rolled it back.", entry.Name)
	switch d, its := deployed.Unrendered(app, own.StartedAt.Time); {
	case d == nil:
		return "", false
	case its.State == content.Failed:
		return fmt.Sprintf("%s The manifests of %s are not known: %s.", doubt, deployed.Describe(d), its.Why), false
	default:
		return doubt + " Its manifests are being compared.", true
	}
}

// Doubtful names the Applications whose records may yet show that the release has been rolled back or has failed there.
func Doubtful(sequence *Sequence, recordOf func(app string) deployed.Record) (names []string) {
	for step, entry := range concerned(sequence) {
		if step.Phase != v1alpha1.StepSucceeded {
			continue
		}
		record := recordOf(entry.Name)
		if own := leftBehind(&sequence.Status, entry, record); own != nil && (own.ContentDigest == "" || deployed.Latest(record).ContentDigest == "") {
			names = append(names, entry.Name)
		}
	}
	return names
}

// awaitCertainty reports whether a step may go on. While there is a doubt, it starts no sync and no write-back.
func awaitCertainty(p *pass, s activeStep) bool {
	starting := slices.ContainsFunc(s.Applications, func(entry v1alpha1.ApplicationResult) bool {
		return entry.Phase == "" || entry.Phase == v1alpha1.StepPending
	})
	committing := s.WriteBack != nil && s.WriteBack.Phase != v1alpha1.StepPending && s.WriteBack.Phase != v1alpha1.StepSucceeded
	switch {
	case p.doubt == "" || !starting || committing || p.sequence.Spec.Suspend || tooManyFailures(p, s):
		return true
	case s.comparing(p, p.doubt):
		return false
	default:
		return s.fail(v1alpha1.ReasonContentUnknown, "It has waited %s (sync.timeout), and starts nothing more. %s", p.settings(s.index).Timeout, p.doubt)
	}
}
