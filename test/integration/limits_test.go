package integration

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

var _ = Describe("The limit for each cluster", func() {
	var e env
	started := func(status *api.ApplicationSyncStatus) bool { return status.Phase == api.PhaseRunning }
	BeforeEach(func() {
		e = newEnv()
		e.PatchApp("app", "spec: {destination: {server: 'https://%s-eu.example'}}", e.Namespace)
		for _, region := range []string{"eu", "us"} {
			name := e.Namespace + "-" + region
			e.Must(cluster.Apply(e.Ctx, fmt.Sprintf(`{apiVersion: v1, kind: Secret, stringData: {name: %[2]s, server: 'https://%[2]s.example'},
  metadata: {namespace: %[1]s, name: %[2]s, labels: {argocd.argoproj.io/secret-type: cluster}}}`, sandbox.Namespace, name)))
			e.Must(cluster.Apply(e.Ctx, sandbox.Application(e.Namespace, region, "https://git.example/app", e.Namespace)))
			e.PatchApp(region, "spec: {destination: {server: null, name: %s}}", name)
		}
	})

	It("holds across a server and a name, without the right to read Secrets", func() {
		e.StartController("--max-syncs-per-cluster=1")
		first := e.Sync("app", noHealth)
		e.requested(first)
		named := e.Sync("eu", "")
		Expect(named.Stays(api.PhaseQueued, api.ReasonConcurrencyLimit).Message).To(ContainSubstring("cannot tell from cluster https://"))
		e.complete(first, argocd.OperationSucceeded)
		named.Until("started", started)
	})

	It("tells the clusters apart by their Secrets", func() {
		e.Must(cluster.InstallWriteBackRoles(e.Ctx))
		e.Must(cluster.GrantSecrets(e.Ctx, e.Namespace))
		Eventually(func() (string, error) {
			return cluster.Kubectl(e.Ctx, "auth", "can-i", "list", "secrets", "-n", sandbox.Namespace, "--as=system:serviceaccount:"+e.Namespace+":syncjob-controller")
		}).Should(HavePrefix("yes"))
		e.StartController("--max-syncs-per-cluster=1")
		e.requested(e.Sync("app", ""))
		Expect(e.Sync("eu", "").Stays(api.PhaseQueued, api.ReasonConcurrencyLimit).Message).To(HaveSuffix("for cluster https://%s-eu.example.", e.Namespace))
		e.Sync("us", "").Until("started", started)
	})
})
