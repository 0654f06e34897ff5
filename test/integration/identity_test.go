package integration

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

var _ = Describe("An identity with long extras, as on GKE", func() {
	const assertionKey = "iam.gke.io/user-assertion"
	var e env
	var user *sandbox.User
	assertion := strings.Repeat("A", 4000)
	whole := HaveField("Extra", Equal(map[string]api.ExtraValue{assertionKey: {assertion}}))
	BeforeEach(func() {
		e = newEnv()
		user = e.User("user", "syncjob-syncer")
		user.Config = rest.CopyConfig(cluster.Config)
		user.Config.Impersonate = rest.ImpersonationConfig{
			UserName: user.Name, Extra: map[string][]string{assertionKey: {assertion}, "too-long": {strings.Repeat("B", 16385)}},
		}
		var err error
		user.Client, err = client.New(user.Config, client.Options{Scheme: cluster.Client.Scheme()})
		e.Must(err)
	})

	It("is kept whole by the plugin", func() {
		runs, err := runclient.New(user.Config)
		e.Must(err)
		run := &api.ApplicationSync{Spec: api.ApplicationSyncSpec{Application: "app"}}
		run.Namespace, run.Name = e.Namespace, "run"
		run.Spec.RequestedBy, err = runs.WhoAmI(e.Ctx)
		e.Must(err)
		e.Must(user.Client.Create(e.Ctx, run))
		Expect(run.Spec.RequestedBy).To(whole)
	})

	It("is kept whole by the mutating policy", func() {
		e.Must(cluster.FillRequesters(e.Ctx, e.Namespace))
		Expect(e.As(user).Sync("app", "requestedBy: null").Get().Spec.RequestedBy).To(whole)
	})
})

var _ = Describe("The mutating policy", func() {
	It("notes who last changed a policy's spec", func() {
		e := newEnv()
		e.Must(cluster.FillRequesters(e.Ctx, e.Namespace))
		alice, bob := e.User("alice", "syncjob-admin"), e.User("bob", "syncjob-admin")
		const spec = onCommit + ", sequence: {steps: [{name: prod, applications: [app]}]}"
		Expect(e.As(bob).Policy("restored", spec+", changedBy: %s", alice.Name).Get().Spec.ChangedBy).To(BeEmpty())
		p := e.As(alice).Policy("p", spec)
		Expect(p.Get().Spec.ChangedBy).To(Equal(alice.Name))
		e.Must(e.As(bob).Patch(p.Get(), "metadata: {labels: {team: shop}}"))
		Expect(p.Get().Spec.ChangedBy).To(Equal(alice.Name))
		e.Must(e.As(bob).Patch(p.Get(), "spec: {suspend: true}"))
		Expect(p.Get().Spec.ChangedBy).To(Equal(bob.Name))
	})
})
