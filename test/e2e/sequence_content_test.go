package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func TestSequenceSkipsWhatIsUnchangedAndHasPassed(t *testing.T) {
	conformance(t, func(e *env) {
		const pipeline = "sync: {skipIfUnchanged: true}, steps: [{name: staging, applications: [staging], soak: 1}, " +
			"{name: prod, applications: [eu, us], approval: {}, soak: 1}]"
		e.shop(nil, "staging", "eu", "us")
		first := e.Promote(pipeline)
		first.Approve("prod", "boss")
		first.Succeeds()
		for _, app := range []string{"eu", "us"} {
			e.AwaitDeployment(app, HaveField("Current", And(Not(BeNil()), HaveField("Gate", And(Not(BeNil()), HaveField("Gates.Approvals", int32(1)))))))
		}

		e.commit("shop", files{"README.md": "Shop"})
		idle := e.Promote(pipeline)
		idle.Await(api.PhaseSucceeded, api.ReasonUnchanged)
		e.Expect(idle.Children()).To(BeEmpty())

		e.push("2", nil, "eu")
		partial := e.Promote(pipeline)
		e.Expect(partial.Await(api.PhaseRunning, api.ReasonWaitingForApproval).Steps[0].Reason).To(Equal(api.ReasonUnchanged))
		partial.Approve("prod", "chief")
		e.Expect(partial.Succeeds().Steps[1].Applications[1].Reason).To(Equal(api.ReasonUnchanged))
		e.Expect(partial.Children()).To(HaveExactElements(HaveField("Spec.Application", "eu")))
		e.Expect(e.values("staging", "eu", "us")).To(Equal("1 2 1"))
	})
}

func TestSequenceOutlastsOtherCommitsButNotARevert(t *testing.T) {
	e := newEnv(t, "operation")
	e.start()
	e.shop(nil, "staging", "prod")
	e.Sync("staging", "").Succeeds()
	e.Sync("prod", "").Succeeds()
	e.push("2", nil, "staging")
	release := e.Promote("%s", steps("staging soak: 8", "prod approval: {}"))
	release.Await(api.PhaseRunning, api.ReasonSoaking)

	readme := e.commit("shop", files{"README.md": "Shop"})
	e.Sync("staging", "revision: %s", readme).Succeeds()
	e.Sync("prod", "revision: %s", readme).Succeeds()
	release.Stays(api.PhaseRunning, api.ReasonWaitingForApproval)

	revert := e.push("1", nil, "staging")
	e.Sync("staging", "revision: %s, health: {wait: false}", revert)
	e.Expect(release.Await(api.PhaseCancelled, api.ReasonRolledBack).Message).To(ContainSubstring(revert[:7]))
}

func TestSequenceRollsBackNeitherAMigrationNorWhatItLeftAsItWas(t *testing.T) {
	e := newEnv(t, "operation")
	e.start()
	version := func(tag string, behavior sandbox.Behavior) files {
		return files{"web/web.yaml": sandbox.Deployment("web", "web:"+tag, behavior)}
	}
	e.shop(version("1", sandbox.Works), "db", "cache", "web")
	e.Promote("steps: [{name: all, applications: [db, cache, web]}]").Succeeds()
	before := len(e.Synced())

	e.push("2", version("2", sandbox.Fails), "db")
	status := e.Promote("onFailure: Rollback, sync: {health: {degradedGrace: 1}}, %s", steps("db skipRollback: true", "cache", "web")).Fails(api.ReasonApplicationFailed)
	e.Expect(status.Rollback).To(Equal(api.RollbackComplete))
	e.Expect(status.Message).To(HaveSuffix("Kept by skipRollback: db. Rolled back: web. Restored images: web:1."))
	e.Expect(status.Steps[1].Applications[0].Rollback).To(Equal(api.RollbackOfAppUnchanged))
	e.Expect(e.Synced()[before:]).To(Equal([]string{"db", "cache", "web", "rollback:web"}))
	e.Expect(e.value("db")).To(Equal("2"))
}
