package deployed

import (
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// Watched returns the deployment of those revisions that a step which ended at that time has judged, or nil.
func Watched(record Record, revisions []string, at time.Time) *v1alpha1.Deployment {
	return Newest(record, func(d *v1alpha1.Deployment) bool { return watched(d, revisions, at) })
}

func watched(d *v1alpha1.Deployment, revisions []string, at time.Time) bool {
	return d.Incomplete == "" && slices.Equal(d.Revisions, revisions) && !d.StartedAt.After(at)
}

// Judge returns the record with a step's verdict on the deployment that it has Watched. A pass adds to what the content
// had passed before. It overrules a failure only if it is more than an approval.
func Judge(record Record, revisions []string, verdict v1alpha1.GateVerdict) Record {
	all := Timeline(record)
	i := slices.IndexFunc(all, func(d v1alpha1.Deployment) bool { return watched(&d, revisions, verdict.At.Time) })
	if i < 0 || (all[i].Gate != nil && all[i].Gate.At.After(verdict.At.Time)) {
		return record
	}
	if earlier := standingVerdict(all, i); earlier != nil && verdict.Failure == "" {
		if earlier.Failure != "" && verdict.Approvals > 0 && verdict.Soak == nil && len(verdict.Checks) == 0 {
			return record
		}
		verdict.Gates = union(verdict.Gates, earlier.Gates)
	}
	all[i].Gate = &verdict
	return withTimeline(record, all)
}

func union(gates, more v1alpha1.Gates) v1alpha1.Gates {
	gates.Approvals, gates.Checks = max(gates.Approvals, more.Approvals), slices.Clone(gates.Checks)
	if more.Soak.Or(0) > gates.Soak.Or(0) {
		gates.Soak = more.Soak
	}
	for _, check := range more.Checks {
		if !slices.Contains(gates.Checks, check) && len(gates.Checks) < v1alpha1.MaxPassedChecks {
			gates.Checks = append(gates.Checks, check)
		}
	}
	return gates
}

// standingVerdict returns the last verdict on the content of a deployment, up to that one and under whichever commit, or
// nil. A rollback ends what an earlier deployment had passed.
func standingVerdict(all []v1alpha1.Deployment, i int) *v1alpha1.GateVerdict {
	n := witnessesOf(all[i:], all[i].Version).gate
	if n < 0 || (n > 0 && all[i+n].Gate.Failure == "" && abandoned(all, i+n)) {
		return nil
	}
	return all[i+n].Gate
}

// Verdict returns the last verdict on a version's content, under whichever commit, or nil.
func Verdict(record Record, version v1alpha1.Version) *v1alpha1.GateVerdict {
	all := Timeline(record)
	if newest := witnessesOf(all, version).newest; newest >= 0 {
		return standingVerdict(all, newest)
	}
	return nil
}

// Passed reports whether a version's content has passed these gates, or stricter ones.
func Passed(record Record, version v1alpha1.Version, gates v1alpha1.Gates) bool {
	var passed v1alpha1.Gates
	if verdict := Verdict(record, version); verdict != nil {
		passed = verdict.Gates
	}
	return passed.Approvals >= gates.Approvals && passed.Soak.Or(0) >= gates.Soak.Or(0) &&
		!slices.ContainsFunc(gates.Checks, func(check string) bool { return !slices.Contains(passed.Checks, check) })
}

// Fallback returns the last good deployment before that of these revisions, if that had failed its health or a gate and
// the good one is known to differ. Otherwise it returns nil.
func Fallback(record Record, revisions []string) *v1alpha1.Deployment {
	all := Timeline(record)
	i := slices.IndexFunc(all, func(d v1alpha1.Deployment) bool { return d.Incomplete == "" && slices.Equal(d.Revisions, revisions) })
	if i < 0 || all[i].ContentDigest == "" {
		return nil
	}
	// That it was rolled back does not count, since the release that is being undone may be what did that.
	against := objection(all[i:], all[i].Version)
	if against == nil || ((against.Gate == nil || against.Gate.Failure == "") && (against.HealthFailure == "" || against.HealthySince != nil)) {
		return nil
	}
	if good, _ := LastGood(Record{Current: &all[i], Previous: all[i+1:]}); good != nil && good.ContentDigest != "" {
		return good
	}
	return nil
}

// Unrendered returns a deployment whose digest the record has yet to get, or nil. Until it has, a rollback by content may
// not show. One whose rendering has Failed counts only if it began at that time or later, and comes last.
func Unrendered(app *argocd.Application, since time.Time) (missing *v1alpha1.Deployment, its content.Content) {
	all := Timeline(app.Deployed)
	for i := range min(len(all), len(app.Deployed.Incomplete)+1+renderedPast) {
		d := &all[i]
		if !renderable(d) {
			continue
		}
		switch answer := app.ContentOf(d.Version); {
		case answer.State == content.Pending, answer.Digest != "": // The answer may have come since the record was read.
			return d, answer
		case answer.State == content.Failed && missing == nil && !d.StartedAt.Time.Before(since):
			missing, its = d, answer
		}
	}
	return missing, its
}
