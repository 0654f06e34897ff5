package integration

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/harness"
)

// endWriteBack writes a final status as the write-back controller would, and returns the run's name.
func (e env) endWriteBack(run client.Object, status string) string {
	GinkgoHelper()
	e.Must(setStatus(e.Env, run, fmt.Sprintf("finishedAt: %q, queue: {ticket: %q}, %s", time.Now().Format(time.RFC3339), run.GetResourceVersion(), status)))
	return run.GetName()
}

func (e env) ownedBy(owner *harness.Sequence, run client.Object) client.Object {
	GinkgoHelper()
	e.Must(e.Patch(run, fmt.Sprintf("metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]}",
		api.GroupVersion, api.SequenceKind, owner.Name, owner.Get().UID)))
	return run
}

func (e env) writeBackNames() []string {
	return strings.Fields(e.Kubectl("get", "appwb", "-o", "jsonpath={.items[*].metadata.name}"))
}

var _ = Describe("Garbage collection", func() {
	var e env
	BeforeEach(func() { e = newEnv() })
	succeeded := func(fields string) *harness.Run {
		return e.complete(e.Sync("app", "%s, %s", noHealth, fields), argocd.OperationSucceeded)
	}
	failed := func() *harness.Run { return e.complete(e.Sync("app", ""), argocd.OperationFailed) }
	onlyRemain := func(runs ...*harness.Run) {
		GinkgoHelper()
		var want []string
		for _, run := range runs {
			want = append(want, run.Name)
		}
		stored := func() []string {
			return strings.Fields(e.Kubectl("get", "appsync", "-o", "jsonpath={.items[*].metadata.name}"))
		}
		Eventually(stored).Should(ConsistOf(want))
		Consistently(stored, "2s").Should(ConsistOf(want))
	}

	It("deletes a run when its time to live ends, which may be changed afterwards", func() {
		e.StartController()
		brief := succeeded("ttlSecondsAfterFinished: 0")
		Eventually(brief.Exists).Should(BeFalse())
		Expect(e.Kubectl("get", "appdeploy", "app", "-o", "jsonpath={.status.current.run}")).To(Equal(brief.Name), "it was recorded first")
		raised, lowered := succeeded("ttlSecondsAfterFinished: 3600"), succeeded("ttlSecondsAfterFinished: 3600")
		unfinished := e.Sync("app", "suspend: true, ttlSecondsAfterFinished: 0")
		raised.Set("ttlSecondsAfterFinished: 7200")
		lowered.Set("ttlSecondsAfterFinished: 2")
		onlyRemain(raised, unfinished)
		// kubectl ignores a condition whose generation is behind.
		e.Kubectl("wait", "--for=condition=Complete", "--timeout=30s", "appsync/"+raised.Name)
	})

	It("limits write-backs apart from syncs, by Application, and honours their time to live", func() {
		e.StartController("--write-back=false", "--keep-succeeded=1", "--keep-unsuccessful=1", "--keep-at-least=0")
		failure, committed := failed(), "phase: Succeeded, commit: "+commit
		owner := e.Promote("suspend: true, %s", toProd)
		child := e.endWriteBack(e.ownedBy(owner, submitWriteBack(e.Env, bumpOfApp)), "phase: Failed")
		end := func(spec, status string) string { return e.endWriteBack(submitWriteBack(e.Env, spec), status) }
		end(bumpOfApp, committed)
		end(bumpOfApp, "phase: Succeeded")
		end(bumpOfApp, "phase: Failed")
		end("application: brief, ttlSecondsAfterFinished: 1, "+newTag, committed)
		kept := []string{
			child, end(bumpOfApp, committed), end(bumpOfApp, committed), end(bumpOfApp, "phase: Succeeded"), end(bumpOfApp, "phase: TimedOut"),
			end("application: other, "+newTag, "phase: Failed"), submitWriteBack(e.Env, bumpOfApp+", ttlSecondsAfterFinished: 0").GetName(),
		}
		Eventually(e.writeBackNames).Should(ConsistOf(kept))
		onlyRemain(failure)
		Expect(e.writeBackNames()).To(ConsistOf(kept))
	})

	It("collects a run that only has Argo CD's label, and spares one that Argo CD has applied", func() {
		create := func(name, manager string) {
			run := e.Object(api.GroupVersion.WithKind(api.SyncKind), name)
			run.SetLabels(map[string]string{"app.kubernetes.io/instance": "shop"})
			run.Object["spec"] = map[string]any{"application": "absent"}
			e.Must(cluster.Client.Create(e.Ctx, run, client.FieldOwner(manager)))
		}
		create("from-git", "argocd-controller")
		create("from-ci", "helm")
		e.StartController("--keep-unsuccessful=0", "--keep-at-least=0")
		stored := func() string {
			return e.Kubectl("get", "appsync", "-o", "jsonpath={.items[*].metadata.name} {.items[*].status.phase}")
		}
		Eventually(stored).Should(Equal("from-git Failed"))
		Consistently(stored, "2s").Should(Equal("from-git Failed"))
		Expect(e.Kubectl("get", "appsync", "from-git", "-o", "jsonpath={.metadata.managedFields[*].fieldsV1}")).
			To(ContainSubstring("f:app.kubernetes.io/instance"), "the controller's writes leave the managed fields whole")
	})
})
