package integration

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/harness"
)

var _ = Describe("A run that is restored from a backup", func() {
	const kinds = "appsync,appseq,appwb"
	var e env
	BeforeEach(func() {
		e = newEnv()
		e.StartController()
	})
	backUp := func() []unstructured.Unstructured {
		list := &unstructured.UnstructuredList{}
		e.Must(json.Unmarshal([]byte(e.Kubectl("get", kinds, "-o", "json")), list))
		return list.Items
	}
	// restore leaves out the owners as Velero does, and its labels as kubectl does.
	restore := func(as *harness.Env, backup []unstructured.Unstructured) {
		GinkgoHelper()
		e.Kubectl("delete", kinds, "--all")
		for _, run := range backup {
			run.SetResourceVersion("")
			run.SetOwnerReferences(nil)
			e.Must(as.Client().Create(e.Ctx, &run))
		}
		Eventually(backUp).Should(And(HaveLen(len(backup)), HaveEach(HaveField("Object", HaveKeyWithValue("status", And(
			HaveKeyWithValue("reason", string(api.ReasonRestored)), HaveKeyWithValue("message", ContainSubstring("restored from a backup")),
		))))))
	}

	It("does nothing, of whatever kind it is and however far it had come", func() {
		synced := e.complete(e.Sync("app", noHealth), argocd.OperationSucceeded)
		s := e.Promote("%s, steps: [{name: a, applications: [app]}]", pinned)
		child := e.complete(s.Child("app"), argocd.OperationSucceeded)
		s.Succeeds()
		e.Sync("absent", "").Fails(api.ReasonApplicationNotFound)
		e.Promote("steps: [{name: a, applications: [absent]}]").Fails(api.ReasonApplicationNotFound)
		e.Write("absent", "images: [{name: web, tag: v2}]").Fails(api.ReasonApplicationNotFound)
		waiting, write := e.Sync("app", "notBefore: '2999-01-01T00:00:00Z'"), e.Write("app", "suspend: true, images: [{name: web, tag: v2}]")
		Eventually(waiting.Get).Should(HaveField("Annotations", HaveKey(api.UIDAnnotation)))
		Eventually(write.Get).Should(HaveField("Annotations", HaveKey(api.UIDAnnotation)))

		restore(e.Env, backUp())
		e.ExpectSynced(synced, child)
	})

	It("does nothing if it had finished under a release that left no mark", func() {
		e.Sync("absent", "").Fails(api.ReasonApplicationNotFound)
		e.Promote("steps: [{name: a, applications: [absent]}]").Fails(api.ReasonApplicationNotFound)
		e.Write("absent", "images: [{name: web, tag: v2}]").Fails(api.ReasonApplicationNotFound)
		e.Controller.Kill()
		e.Kubectl("annotate", kinds, "--all", api.UIDAnnotation+"-")
		e.Restart()
		Eventually(backUp).Should(HaveEach(HaveField("Object", HaveKeyWithValue("metadata", HaveKey("annotations")))))
		restore(e.Env, backUp())
	})

	It("can be restored by its requester, who can also create it anew from its manifest", func() {
		user := e.User("user", "syncjob-syncer")
		own := e.As(user)
		create := func() *harness.Run {
			run, err := own.TryCreate("release", "{application: app, "+noHealth+"}")
			e.Must(err)
			return e.complete(run, argocd.OperationSucceeded)
		}
		first := create()
		Eventually(first.Get).Should(HaveField("Finalizers", BeEmpty()))
		Expect(own.Patch(first.Object(), "metadata: {annotations: {"+api.UIDAnnotation+": other}}")).To(refused("belong to syncjob's controller"))
		Expect(own.Patch(first.Object(), "metadata: {annotations: null}")).To(Succeed(), "as kubectl replace does")
		Eventually(first.Get).Should(HaveField("Annotations", HaveKey(api.UIDAnnotation)))

		backup := backUp()
		restore(own, backup)
		Expect(own.Patch(first.Object(), "metadata: {annotations: null}")).To(refused("belong to syncjob's controller"))
		e.Kubectl("delete", "appsync", "release")
		backup[0].SetResourceVersion("")
		Expect(cluster.Client.Create(e.Ctx, &backup[0])).To(refused("a copy, as from a backup"))
		e.ExpectSynced(first, create())
	})
})
