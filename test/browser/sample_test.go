package browser

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// The records in this file are made up, for the pictures.

func commitOf(seed any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, seed)))[:40] }

// sampleDay returns a day of finished runs.
func sampleDay() (runs []*api.ApplicationSync) {
	random := rand.New(rand.NewPCG(4, 9))
	for _, service := range []string{"checkout", "search", "payments", "catalog"} {
		for stage, count := range []int{24, 12, 5, 5} {
			app := service + "-" + []string{"dev", "staging", "prod-eu", "prod-us"}[stage]
			for range count {
				ago := 50*time.Minute + time.Duration(random.Int64N(int64(23*time.Hour)))
				run := ended(app+"-"+commitOf(ago)[:5], app, ago, api.PhaseSucceeded, api.ReasonHealthy)
				run.Status.Revision = commitOf(len(runs))
				switch status, luck := &run.Status, random.IntN(100); {
				case luck < 5:
					status.Phase, status.Reason, status.Message = api.PhaseFailed, api.ReasonDegraded, "Deployment "+service+" stayed Degraded."
				case luck < 7:
					status.Phase, status.Reason, status.Message = api.PhaseTimedOut, api.ReasonHealthTimeout, "It was not Healthy within 10m."
				case luck < 10:
					status.Phase, status.Reason, status.Message = api.PhaseCancelled, api.ReasonReplaced, "A later run has replaced it."
				case luck < 14:
					run.Spec.DryRun, status.Reason = new(true), api.ReasonDryRunSucceeded
				case stage == 0 && luck < 50:
					status.Reason, run.Spec.RequestedBy = api.ReasonSynced, nil
					run.Spec.Observed = &api.ObservedSync{Initiator: "auto-sync", Automated: true, Result: "Succeeded", Reason: status.Reason,
						Message: status.Message, StartedAt: *status.StartedAt, FinishedAt: *status.FinishedAt}
				}
				runs = append(runs, run)
			}
		}
	}
	return runs
}

func (e *env) recordSampleSyncs() {
	e.writeAll(sampleDay())
	const bot, oncall = "requestedBy: {username: release-bot}", "requestedBy: {username: oncall}"
	const failure = `PreSync hook Job migrate-schema failed: Job has reached the specified backoff limit.`
	e.record("payments-staging-x7k2p", "application: payments-staging, revision: main, prune: true, timeout: 600, reason: Add the refunds table, "+bot, `
		phase: Failed, reason: HookFailed, message: '`+failure+`', admitted: true, attempts: 2,
		startedAt: `+before(22*time.Minute)+`, finishedAt: `+before(19*time.Minute)+`, revision: `+commitOf("refunds")+`, previousRevision: `+commitOf("old")+`,
		resourceTotals: {total: 4, failed: 1, synced: 3},
		resources: [
		  {group: batch, kind: Job, namespace: payments, name: migrate-schema, hook: PreSync, result: Failed, message: Job has reached the specified backoff limit},
		  {kind: ServiceAccount, namespace: payments, name: migrator, hook: PreSync, result: Synced, message: serviceaccount/migrator unchanged},
		  {kind: ConfigMap, namespace: payments, name: migrations, hook: PreSync, result: Synced, message: configmap/migrations configured},
		  {kind: Namespace, name: payments, result: Synced}],
		history: [
		  {time: `+before(1362*time.Second)+`, phase: Queued, reason: WaitingForTurn, message: One run is ahead.},
		  {time: `+before(22*time.Minute)+`, phase: Running, reason: Syncing, attempt: 1, message: Waiting for the PreSync hook Job migrate-schema.},
		  {time: `+before(1235*time.Second)+`, phase: Running, reason: Retrying, attempt: 2, message: The first attempt failed.},
		  {time: `+before(19*time.Minute)+`, phase: Failed, reason: HookFailed, message: '`+failure+`'}]`)
	e.record("search-dev-m4qzt", "application: search-dev, "+bot, "admitted: true, phase: Running, reason: WaitingForHealth, "+
		"resources: [{kind: Deployment, name: indexer, result: Synced}], unhealthyResources: [{kind: Deployment, name: indexer, health: Progressing}], "+
		"message: 'Deployment indexer is Progressing: 2 of 3 replicas are updated.', revision: "+commitOf("index")+", startedAt: "+before(74*time.Second))
	e.record("search-dev-p9wd2", "application: search-dev, "+oncall,
		"admitted: true, phase: Queued, reason: WaitingForTurn, message: One run is ahead., queue: {ticket: '1', behind: search-dev-m4qzt}")
	e.record("search-dev-t2hc8", "application: search-dev, dryRun: true, "+bot,
		"admitted: true, phase: Queued, reason: WaitingForTurn, message: Two runs are ahead., queue: {ticket: '2', behind: search-dev-p9wd2}")
	e.record("catalog-prod-us-b6r4n", "application: catalog-prod-us, "+oncall,
		"admitted: true, phase: Queued, reason: SyncWindowClosed, message: A sync window of the project shop denies syncs.")
}

func (e *env) recordSampleSequences() {
	bot, err := cluster.AddUser("release-bot", "system:masters")
	e.Must(err)
	pinned := func(service string) string {
		return fmt.Sprintf("admitted: true, digest: 'sha256:%x', pins: [{repoURL: 'https://git.example/shop/%s', name: main, revision: %s}], ",
			sha256.Sum256([]byte(service)), service, commitOf(service))
	}
	apps := func(result string, names ...string) string {
		return "applications: [{pins: [0], " + result + "name: " + strings.Join(names, "}, {pins: [0], "+result+"name: ") + "}]"
	}
	synced := "phase: Succeeded, reason: Healthy, previous: [" + commitOf("old") + "], "
	soaked := "soak: {healthy: true, passed: true, since: " + before(30*time.Minute) + "}, "

	e.recordSequence(e.request(bot.Kubeconfig, "catalog-release-d8vjs", `onFailure: Rollback, steps: [
		{name: dev, applications: [catalog-dev]}, {name: staging, applications: [catalog-staging], soak: 10m},
		{name: prod, applications: [catalog-prod-eu, catalog-prod-us], approval: {}}]`),
		pinned("catalog")+`phase: Failed, reason: Degraded, rollback: Complete, currentStep: staging,
		message: 'Step staging: Application "catalog-staging" stayed Degraded during the soak.',
		startedAt: `+before(3*time.Hour)+`, finishedAt: `+before(171*time.Minute)+`, steps: [
		{name: dev, phase: Succeeded, reason: Completed, `+apps(synced+"rollback: RolledBack, ", "catalog-dev")+`},
		{name: staging, phase: Failed, reason: Degraded, message: 'Application "catalog-staging" stayed Degraded during the soak.',
		 soak: {healthy: false, since: `+before(175*time.Minute)+`}, `+apps(synced+"rollback: RolledBack, unhealthyResources: [{group: apps, kind: Deployment, namespace: catalog, "+
			"name: indexer, health: Degraded, message: It exceeded its progress deadline.}], ", "catalog-staging")+`},
		{name: prod, phase: Skipped, reason: DependencyFailed, `+apps("", "catalog-prod-eu", "catalog-prod-us")+`}]`)

	e.recordSequence(e.request(bot.Kubeconfig, "checkout-release-k5f7w", `reason: One-page checkout, onFailure: Rollback, sync: {prune: true}, steps: [
		{name: dev, applications: [checkout-dev]},
		{name: staging, applications: [checkout-staging], soak: 10m, verify: [{name: smoke, http: {url: 'https://checks.example/smoke'}}]},
		{name: load-test, applications: [checkout-load], dependsOn: [dev]},
		{name: prod-eu, applications: [checkout-prod-eu, checkout-worker-eu], dependsOn: [staging, load-test], approval: {required: 2}, soak: 30m},
		{name: docs, applications: [checkout-docs], dependsOn: [dev]},
		{name: prod-us, applications: [checkout-prod-us, checkout-worker-us], dependsOn: [prod-eu, docs], approval: {}}]`),
		pinned("checkout")+`phase: Running, reason: WaitingForApproval, currentStep: prod-eu, message: 'Step prod-eu: It has 1 of 2 approvals.',
		startedAt: `+before(34*time.Minute)+`, history: [
		{time: `+before(34*time.Minute)+`, phase: Running, reason: Syncing, message: 'Step dev: 0 of 1 synced.'},
		{time: `+before(30*time.Minute)+`, phase: Running, reason: Soaking, message: 'Step staging: All are Healthy.'},
		{time: `+before(19*time.Minute)+`, phase: Running, reason: WaitingForApproval, message: 'Step prod-eu: It has 0 of 2 approvals.'}], steps: [
		{name: dev, phase: Succeeded, reason: Completed, `+apps(synced, "checkout-dev")+`},
		{name: staging, phase: Succeeded, reason: Completed, `+soaked+apps(synced+"verified: 1, ", "checkout-staging")+`},
		{name: load-test, phase: Succeeded, reason: Completed, `+apps(synced, "checkout-load")+`},
		{name: prod-eu, phase: Pending, reason: WaitingForApproval, message: It has 1 of 2 approvals., approvedBy: [release-manager],
		 `+apps("", "checkout-prod-eu", "checkout-worker-eu")+`},
		{name: docs, phase: Succeeded, reason: Completed, `+apps(synced, "checkout-docs")+`},
		{name: prod-us, phase: Pending, reason: WaitingForDependencies, `+apps("", "checkout-prod-us", "checkout-worker-us")+`}]`)
}
