package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// deployedAt waits until the record has the content of a commit.
func (e *env) deployedAt(app, commit string) *api.ApplicationDeploymentStatus {
	e.T.Helper()
	return &e.AwaitDeployment(app, HaveField("Current", And(
		Not(BeNil()), HaveField("Version.Revisions", ConsistOf(commit)), HaveField("Version.ContentDigest", Not(BeEmpty())),
	))).Status
}

func TestTheRecordKnowsVersionsByTheirContent(t *testing.T) {
	conformance(t, func(e *env) {
		deploy := func(content files) *api.ApplicationDeploymentStatus {
			commit := e.commit("app", content)
			e.Sync("app", "revision: %s", commit).Succeeds()
			return e.deployedAt("app", commit)
		}
		e.newApp("app", web("1", sandbox.Works))
		first := deploy(files{"README.md": "One"}).Current
		e.Expect(first.Images).To(Equal([]string{"web:1"}))
		e.Expect(deploy(files{"README.md": "Two"}).Current.ContentDigest).To(Equal(first.ContentDigest))
		e.Expect(deploy(web("2", sandbox.Works)).Current.ContentDigest).NotTo(Equal(first.ContentDigest))

		reverted := deploy(web("1", sandbox.Works))
		e.Expect(reverted.Current.ContentDigest).To(Equal(first.ContentDigest))
		e.Expect(reverted.Previous).To(HaveExactElements(HaveField("RolledBack", true), HaveField("RolledBack", false), HaveField("RolledBack", false)))
	})
}
