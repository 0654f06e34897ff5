package harness

import (
	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// AwaitDeployment waits until an Application has an ApplicationDeployment whose status matches, and returns that object.
func (e *Env) AwaitDeployment(app string, matchers ...types.GomegaMatcher) *v1alpha1.ApplicationDeployment {
	e.T.Helper()
	var record *v1alpha1.ApplicationDeployment
	e.Eventually(func() (v1alpha1.ApplicationDeploymentStatus, error) {
		record = &v1alpha1.ApplicationDeployment{}
		err := e.Cluster.Client.Get(e.Ctx, e.Key(app), record)
		return record.Status, err
	}).Should(gomega.And(matchers...))
	return record
}
