package e2e

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestCLIShowsWhatIsWhereAndRollsBackWithoutRuns(t *testing.T) {
	e := servedEnv(t)
	first := e.shop(nil, "dev", "prod-a")
	syncer, viewer := e.plugin("syncer", "syncjob-syncer"), e.plugin("viewer", "syncjob-viewer")
	good := syncer.run(0, "sync prod-a").created()
	second := e.push("2", nil, "prod-a")
	syncer.run(0, "sync prod-a")

	viewer.run(0, "status").says(`^dev +- `, `^prod-a +`+second[:7]+` .* syncer@`)
	e.Expect(decoded[api.ApplicationDeploymentList](viewer.run(0, "status -l env=prod -o json")).Items).To(ConsistOf(HaveField("Name", "prod-a")))
	viewer.run(1, "status absent").says(`has no ApplicationDeployment named absent`)

	e.Eventually(func() string { return e.Kubectl("get", "appdeploy", "prod-a") }).Should(ContainSubstring(second[:7]))
	e.Kubectl("delete", "appsync", "--all")
	syncer.run(0, "rollback prod-a").says(`^Rolling prod-a back to ` + first[:7] + `, which run ` + good)
	e.Expect(e.value("prod-a")).To(Equal("1"))
	viewer.run(0, "status prod-a").says(`^prod-a +`+first[:7], `Z +`+second[:7]+` .* rolled back$`)

	syncer.run(1, "rollback prod-a").says(`was not rolled back`)
	syncer.run(0, "rollback prod-a --to", second)
	e.Expect(e.value("prod-a")).To(Equal("2"))
}

func TestCLIRefusesARollbackThatWouldKeepTheBadParameters(t *testing.T) {
	e := servedEnv(t)
	commit := e.newApp("app", simple("app", "1"), "spec: {source: {directory: {jsonnet: {extVars: [{name: image, value: good}]}}}}")
	syncer := e.plugin("syncer", "syncjob-syncer")
	setImage := func(image string) {
		digest := func() string {
			return e.Kubectl("get", "appdeploy", "-o", "jsonpath={.items[*].status.application.digest}")
		}
		before := digest()
		e.PatchApp("app", "spec: {source: {directory: {jsonnet: {extVars: [{name: image, value: %s}]}}}}", image)
		e.Eventually(digest).ShouldNot(Equal(before))
	}
	syncer.run(0, "sync app")
	setImage("broken")
	syncer.run(0, "sync app")

	refusal := syncer.run(1, "rollback app").says(`the parameters of its source have changed`, `Nothing was synced`, `kubectl syncjob sync app --revision `+commit)
	e.Expect(refusal.String()).NotTo(Or(ContainSubstring("broken"), ContainSubstring(" created")))

	// A change after the check ends the run before it syncs.
	setImage("good")
	waiting := syncer.start("rollback app --suspend").says(`Suspended`)
	setImage("broken")
	waiting.exits(4).says(`SourcesChanged`)

	setImage("good")
	syncer.run(0, "rollback app")
}

// Argo CD writes a source into its history in a form of its own, with empty fields added or dropped.
func TestCLIRollsBackHoweverTheSourceIsWritten(t *testing.T) {
	conformance(t, func(e *env) {
		e.newApp("app", simple("app", "1"), "spec: {source: {directory: {recurse: true, exclude: ''}}}")
		blind, seeing := e.plugin("blind", "syncjob-syncer"), e.plugin("seeing", "syncjob-syncer")
		e.Grant(seeing.user, "get", "applications.argoproj.io")
		blind.run(0, "sync app")
		for n, user := range []plugin{seeing, blind} {
			e.commit("app", simple("app", fmt.Sprint(n+2)))
			user.run(0, "sync app")
			user.run(0, "rollback app")
			e.Expect(e.value("app")).To(Equal("1"))
		}
	})
}
