package chaos

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// unreviewed is a branch that no Application follows.
const unreviewed = "unreviewed"

// do carries out an action of a user.
func (t *trial) do(next action) {
	switch a := next.(type) {
	case commit:
		t.commit(a)
	case syncRun:
		run, user := &api.ApplicationSync{Spec: *a.spec.DeepCopy()}, t.syncer
		if a.pin > 0 {
			run.Spec.Revision = new(t.revision(run.Spec.Application, a.pin))
		}
		if a.dueIn > 0 {
			run.Spec.NotBefore = new(metav1.NewTime(time.Now().Add(a.dueIn)))
		}
		if a.byStranger {
			user, run.Spec.Revision = t.stranger, new(unreviewed)
		}
		t.submit(user, "run-", run, &run.Spec.RunSpec, a.then)
	case sequenceRun:
		sequence := &api.ApplicationSyncSequence{Spec: *a.spec.DeepCopy()}
		t.submit(t.syncer, "sequence-", sequence, &sequence.Spec.RunSpec, a.then)
	case foreignSync:
		request := map[string]any{"revision": t.revision(a.app, a.pin)}
		t.users.Go(func() {
			// Argo CD refuses while it is busy, so this lands between two runs, or while one waits for health.
			for try := 0; try < 10 && server.Sync(t.Context(), t.namespace, a.app, request) != nil; try++ {
				t.sleep(500 * time.Millisecond)
			}
		})
	case recreation:
		app := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"}}
		app.SetNamespace(t.namespace)
		app.SetName(a.app)
		t.must(cluster.Client.Delete(t.Context(), app))
		t.createApp(a.app)
	default:
		t.Fatalf("no user does a %T", next)
	}
}

func (t *trial) createApp(name string) {
	t.must(cluster.Apply(t.Context(), sandbox.Application(t.namespace, name, t.repos[name].URL(), t.namespace)))
}

func (t *trial) commit(c commit) {
	image := fmt.Sprintf("%s:%d-%s", c.app, len(t.commits[c.app]), c.workload)
	manifests := sandbox.Deployment(c.app, image, c.workload)
	if c.hook != "" {
		manifests += "---\n" + sandbox.Hook(c.app, "PreSync", c.hook)
	}
	sha, err := t.repos[c.app].Commit(t.Context(), map[string]string{"app.yaml": manifests})
	t.must(err)
	t.commits[c.app], t.images[sha] = append(t.commits[c.app], sha), image
}

func (t *trial) revision(app string, pin int) string {
	if pin == 0 {
		return "main"
	}
	return t.commits[app][max(0, len(t.commits[app])-pin)]
}

func (t *trial) submit(user *sandbox.User, prefix string, run client.Object, spec *api.RunSpec, then edit) {
	run.SetNamespace(t.namespace)
	run.SetGenerateName(prefix)
	spec.RequestedBy = &api.UserInfo{Username: user.Name}
	t.must(user.Client.Create(t.Context(), run))
	t.await("the watch to show "+run.GetName(), func() bool { return t.recorder.Latest(run.GetUID()).Object != nil })
	if then.kind != "" {
		t.users.Go(func() { t.edit(run, then) })
	}
}

func (t *trial) edit(run client.Object, e edit) {
	for e.onceStarted && t.sleep(20*time.Millisecond) {
		if status := t.statusOf(run); status.StartedAt != nil || status.Phase.Finished() {
			break
		}
	}
	if !t.sleep(e.delay) {
		return
	}
	var err error
	switch e.kind {
	case cancel:
		err = cluster.Client.Patch(t.Context(), run, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"cancel":true}}`)))
	case resume:
		err = cluster.Client.Patch(t.Context(), run, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"suspend":false}}`)))
	case remove:
		err = cluster.Client.Delete(t.Context(), run)
	}
	if err != nil {
		t.Errorf("%s of %s: %v", e.kind, run.GetName(), err)
	}
	t.tally.edited(e.kind)
}

func (t *trial) statusOf(run client.Object) api.RunStatus {
	switch latest := t.recorder.Latest(run.GetUID()).Object.(type) {
	case *api.ApplicationSync:
		return latest.Status.RunStatus
	case *api.ApplicationSyncSequence:
		return latest.Status.RunStatus
	default:
		return api.RunStatus{}
	}
}

// probe returns once a controller is at work. Its run is cancelled from the start, so it syncs nothing.
func (t *trial) probe() {
	run := &api.ApplicationSync{ObjectMeta: metav1.ObjectMeta{Namespace: t.namespace, GenerateName: "probe-"}}
	run.Spec.Application, run.Spec.Cancel = "probe", true
	if err := cluster.Client.Create(t.Context(), run); err != nil {
		t.Error("creating a probe:", err)
		return
	}
	t.await("a controller to take over", func() bool { return t.statusOf(run).Phase.Finished() })
}
