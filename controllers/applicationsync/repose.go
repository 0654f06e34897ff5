package applicationsync

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
)

// repose is what a pass has left, if another on the same facts would do nothing. Each of the controller's writes comes
// back through a watch, and that pass would cost a live read.
type repose struct {
	// runs and app are resourceVersions.
	runs  []string
	app   string
	until time.Time
}

// onlyWaits reports whether a run has nothing to do until its Application changes, the engine has news, or a timer fires.
func onlyWaits(status *v1alpha1.ApplicationSyncStatus, step syncrun.Step) bool {
	return step.Action == syncrun.NoAction && status.Stop == nil &&
		(status.Reason == v1alpha1.ReasonSyncing || status.Reason == v1alpha1.ReasonWaitingForHealth)
}

// repose returns nil unless the pass has followed one run, and that only waits.
func (p *pass) repose() *repose {
	if !slices.Equal(p.waits, []bool{true}) || len(p.errs) > 0 || p.app == nil || !p.Executor.Traits().Fenced {
		return nil
	}
	return &repose{runs: versionsOf(p.runs), app: p.app.ResourceVersion, until: p.wake}
}

// lasts reports whether nothing has happened since. news is as in a session.
func (r *repose) lasts(runs []*v1alpha1.ApplicationSync, news []string) bool {
	return r != nil && time.Now().Before(r.until) && slices.Equal(r.runs, versionsOf(runs)) &&
		!slices.ContainsFunc(news, func(version string) bool { return version != r.app })
}

func versionsOf(runs []*v1alpha1.ApplicationSync) (versions []string) {
	for _, run := range runs {
		if openRuns.Includes(run) {
			versions = append(versions, run.ResourceVersion)
		}
	}
	return versions
}
