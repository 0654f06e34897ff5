package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func atRevision(revision string, more ...types.GomegaMatcher) types.GomegaMatcher {
	return And(append([]types.GomegaMatcher{Not(BeNil()), HaveField("Revisions", HaveExactElements(revision))}, more...)...)
}

func TestTheRecordSaysWhatIsDeployed(t *testing.T) {
	conformance(t, func(e *env) {
		first := e.newApp("app", simple("app", "1"))
		e.AwaitDeployment("app", HaveField("Current", BeNil()))
		collected := e.Sync("app", "ttlSecondsAfterFinished: 0")
		e.Eventually(collected.Exists).Should(BeFalse())
		e.AwaitDeployment("app", HaveField("Current", atRevision(first, HaveField("Run", collected.Name), HaveField("HealthySince", Not(BeNil())))))

		second := e.commit("app", simple("app", "2"))
		e.syncElsewhere("app", map[string]any{"revision": second})
		broken := e.commit("app", files{"hook.yaml": sandbox.Hook("hook", "PreSync", sandbox.Fails)})
		e.Expect(e.Sync("app", "revision: %q", broken).Fails(api.ReasonHookFailed).PreviousRevision).To(Equal(second))
		e.AwaitDeployment("app", HaveField("Current", atRevision(second, HaveField("User", "admin"))),
			HaveField("Incomplete", HaveExactElements(atRevision(broken, HaveField("Incomplete", api.IncompleteFailed)))))
		// The health is recorded only once Argo CD is idle again.
		e.Eventually(e.Kubectl).WithArguments("get", "appdeploy").Should(MatchRegexp(`app +%s +\w+ +Failed +\w+ +admin`, second[:7]))

		back := e.Sync("app", "revision: %q", first)
		back.Succeeds()
		rolledBack := HaveField("RolledBack", true)
		record := e.AwaitDeployment("app", HaveField("Current", atRevision(first, HaveField("Run", back.Name))), HaveField("Incomplete", BeEmpty()),
			HaveField("Previous", HaveExactElements(atRevision(broken, rolledBack), atRevision(second, rolledBack), atRevision(first, Not(rolledBack)))))

		e.remove(record)
		record = e.AwaitDeployment("app", HaveField("Current", atRevision(first, HaveField("Run", back.Name))), HaveField("Previous", ContainElement(atRevision(second))))
		e.DeleteApp("app")
		e.Eventually(func() bool { return e.exists("app", record) }).Should(BeFalse())
	})
}
