package engine

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

func object(g *WithT, manifest string) *unstructured.Unstructured {
	parsed := &unstructured.Unstructured{}
	g.Expect(yaml.Unmarshal([]byte(manifest), &parsed.Object)).To(Succeed())
	return parsed
}

func TestAnOptionIsHonouredOrRefused(t *testing.T) {
	g := NewWithT(t)
	options, err := parseOptions([]string{"Replace=true", "Validate=false", "PrunePropagationPolicy=orphan", "Delete=confirm"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(options).To(Equal(syncOptions{replace: true, migrateFields: true, propagation: metav1.DeletePropagationOrphan}))
	for _, option := range []string{"Prune=false", "Prune=confirm", "Replace=yes", "Replace", "PrunePropagationPolicy=Orphan", "Force=true"} {
		g.Expect(parseOptions([]string{option})).Error().To(MatchError(ContainSubstring(option)))
	}
	g.Expect(parseOptions([]string{"Replace=true", "Replace=false"})).Error().To(MatchError(ContainSubstring("both")))

	exempt := object(g, "{kind: ConfigMap, metadata: {name: a, annotations: {argocd.argoproj.io/sync-options: 'Prune=false,Replace=false'}}}")
	g.Expect(syncOptions{}.checkResource(exempt, false)).To(Succeed())
	g.Expect(options.checkResource(exempt, false)).To(MatchError(ContainSubstring(`"Replace=false"`)))
}

func TestNewerFieldsAreNamed(t *testing.T) {
	g := NewWithT(t)
	g.Expect(decode(object(g, `spec: {sources: [{repoURL: a, tagPrefix: b, tagSuffix: c, helm: {tagPrefix: d}}], syncPolicy: {automated: {enabled: false}, retry: {refresh: true}}}`),
		&metav1.ObjectMeta{}, &argov1.ApplicationSpec{})).To(ConsistOf("spec.sources[0].tagSuffix", "spec.sources[0].helm.tagPrefix"))
	g.Expect(decode(object(g, `spec: {sourceIntegrity: {}, clusterResourceWhitelist: [{group: a, kind: b, name: c}],
  syncWindows: [{andOperator: true, description: d, syncOverrun: true}]}`), &metav1.ObjectMeta{}, &argov1.AppProjectSpec{})).
		To(ConsistOf("spec.sourceIntegrity", "spec.clusterResourceWhitelist[0].name", "spec.syncWindows[0].syncOverrun"))
}

func TestAnEditOfACarriedFieldChangesTheDigest(t *testing.T) {
	g := NewWithT(t)
	digest := func(source string) string {
		return (&application{view: &argocd.Application{}, carried: [][]byte{reposerver.EncodeCarried(object(g, source).Object)}}).specDigest()
	}
	g.Expect(digest("tagPrefix: prod/")).NotTo(Equal(digest("tagPrefix: dev/")))
	g.Expect(digest("kustomize: {ignoreMissingComponents: true}")).NotTo(Equal(digest("{}")))
	g.Expect(digest("{tagPrefix: '', kustomize: {ignoreMissingComponents: false}}")).To(Equal(digest("{}")))
}

func TestOnlyIgnoredFieldsKeepTheirLiveValues(t *testing.T) {
	g := NewWithT(t)
	budget := func(labels, rest string) *unstructured.Unstructured {
		return object(g, "{apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {selector: {matchLabels: {"+labels+"}}}"+rest+"}")
	}
	// A patch replaces the selector as a whole.
	manifest, stripped := budget("ignored: git, app: new", ""), budget("app: new", "")
	live, strippedLive := budget("ignored: live, app: old, dropped: a", ", status: {expectedPods: 1}"), budget("app: old, dropped: a", "")
	restored, err := restoreIgnored(stripped, strippedLive, live)
	g.Expect(err).NotTo(HaveOccurred())
	undoSpill(restored.Object, manifest.Object, stripped.Object, strippedLive.Object)
	g.Expect(restored).To(Equal(budget("ignored: live, app: new", "")))
}

func TestWhatCannotBeHonouredIsRefusedByName(t *testing.T) {
	g := NewWithT(t)
	for cause, app := range map[string]*application{
		"spec.sourceHydrator": {view: &argocd.Application{}, Application: argov1.Application{Spec: argov1.ApplicationSpec{SourceHydrator: &argov1.SourceHydrator{}}}},
		"oci://":              {view: &argocd.Application{}, Application: argov1.Application{Spec: argov1.ApplicationSpec{Source: &argov1.ApplicationSource{RepoURL: "oci://example.invalid/a"}}}},
		`namespace "other"`:   {view: &argocd.Application{ControllerNamespace: "other"}},
	} {
		g.Expect(checkSupported(app, "argocd")).To(MatchError(ContainSubstring(cause)))
	}

	a := &attempt{targets: slices.Repeat([]*unstructured.Unstructured{object(g, "{kind: ConfigMap}")}, v1alpha1.MaxEngineTasks-1)}
	g.Expect(checkPlanFits(&v1alpha1.EnginePlan{}, a)).To(Succeed())
	a.tracked = []reference{{name: "leftover"}}
	g.Expect(checkPlanFits(&v1alpha1.EnginePlan{}, a)).To(MatchError(ContainSubstring("more than 2999")))
}

func TestARetryKeepsItsRevisionUnlessItIsToRefresh(t *testing.T) {
	g := NewWithT(t)
	for refresh, want := range map[string]v1alpha1.Revisions{"false": {"abc"}, "true": nil} {
		s := step{progress: &v1alpha1.EngineProgress{Revisions: v1alpha1.Revisions{"abc"}, Plan: &v1alpha1.EnginePlan{}, Tasks: []v1alpha1.EngineTask{{}}}}
		s.progress.Request.Retry = `{"limit": 1, "backoff": {"duration": "0"}, "refresh": ` + refresh + "}"
		s.endAttempt(argocd.OperationFailed, "first")
		g.Expect(s.retryIfDue()).To(Succeed())
		g.Expect(s.progress).To(Equal(&v1alpha1.EngineProgress{Phase: "Running", Retries: 1, Revisions: want, Request: s.progress.Request}))
		s.endAttempt(argocd.OperationFailed, "second")
		g.Expect(s.progress.Phase).To(Equal("Failed"))
	}
}

func TestOnlyWhatTheApplicationOwnsIsPruned(t *testing.T) {
	g := NewWithT(t)
	const id = "annotations: {argocd.argoproj.io/tracking-id: "
	for _, c := range []struct {
		tracking argov1.TrackingMethod
		metadata string
		want     bool
	}{
		{argo.TrackingMethodLabel, "labels: {key: app}", true},
		{argo.TrackingMethodLabel, "labels: {key: other}", false},
		{argo.TrackingMethodLabel, "labels: {key: app}, ownerReferences: [{name: parent}]", false},
		{argo.TrackingMethodAnnotation, "labels: {key: app}", false},
		{argo.TrackingMethodAnnotation, id + "'app:/ConfigMap:ns/a'}", true},
		{argo.TrackingMethodAnnotation, id + "'app:/ConfigMap:copied-from/a'}", false},
		{argo.TrackingMethodAnnotation, id + "'app:/Secret:ns/a'}", false},
		{argo.TrackingMethodAnnotation, id + "'app:/ConfigMap:ns/a', argocd.argoproj.io/installation-id: other}", false},
	} {
		config := configuration{instance: "app", labelKey: "key", tracking: c.tracking}
		g.Expect(config.owns(object(g, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: ns, "+c.metadata+"}}"))).To(Equal(c.want), "%v", c)
	}
}

func TestAHookIsKnownByItsUse(t *testing.T) {
	g := NewWithT(t)
	ran := v1alpha1.EngineTask{EngineScope: v1alpha1.EngineScope{APIVersion: "batch/v1", Kind: "Job", Namespace: "ns"}, Name: "a", Hook: true}
	for _, c := range []struct {
		mark       string
		tasks      []v1alpha1.EngineTask
		unrecorded bool
	}{
		{"run/1/0", nil, true},
		{"run/1/0", []v1alpha1.EngineTask{ran}, false},
		{"run/1/1", []v1alpha1.EngineTask{ran}, true},
		{"run/0/0", nil, false},
		{"earlier/1/0", nil, false},
	} {
		job := object(g, "{apiVersion: batch/v1, kind: Job, metadata: {name: a, namespace: ns, annotations: {argocd.argoproj.io/hook: Sync, "+hookMark+": "+c.mark+"}}}")
		s := step{run: &v1alpha1.ApplicationSync{ObjectMeta: metav1.ObjectMeta{UID: "run"}}, progress: &v1alpha1.EngineProgress{Retries: 1, Tasks: c.tasks}}
		key := kube.GetResourceKey(job)
		live := liveObjects{key: job}
		g.Expect(s.markHooks(nil, live)[key] != nil).To(Equal(c.unrecorded), "%v", c)
		g.Expect(live[key] == nil).To(Equal(c.unrecorded), "%v", c)
	}
}

func TestAForeignSyncIsNoticedWhateverIsLeftOfIt(t *testing.T) {
	g := NewWithT(t)
	old, dry := &argocd.OperationState{Phase: argocd.OperationFailed}, &argocd.OperationState{Operation: argocd.Operation{DryRun: true}}
	for want, app := range map[string]argocd.Application{
		"":           {State: old, Requested: &dry.Operation, History: []argocd.Deployment{{ID: 3}}},
		"auto-sync":  {State: old, Requested: &argocd.Operation{Automated: true}},
		`user "ann"`: {State: &argocd.OperationState{Operation: argocd.Operation{Initiator: "ann"}}},
		`user "bob"`: {State: dry, History: []argocd.Deployment{{ID: 4, Initiator: "bob"}}},
	} {
		g.Expect(foreignSync(&app, v1alpha1.EngineRequest{ArgoCDOperation: old.Digest(), ArgoCDHistoryID: 4})).To(Equal(want))
	}
}

func TestNothingIsWrittenWithoutTheLease(t *testing.T) {
	g := NewWithT(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	lost := errors.New("not the leader")
	var lease error
	gate := &gate{ctx: t.Context(), leading: func() error { return lease }}
	client, err := rest.HTTPClientFor(gate.guard(&rest.Config{Host: server.URL}))
	g.Expect(err).NotTo(HaveOccurred())
	send := func(method string) error {
		request, err := http.NewRequestWithContext(t.Context(), method, server.URL, nil)
		g.Expect(err).NotTo(HaveOccurred())
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	g.Expect(send(http.MethodDelete)).To(Succeed())
	lease = lost
	g.Expect(send(http.MethodDelete)).To(MatchError(lost))
	g.Expect(send(http.MethodGet)).To(Succeed())

	// It stays closed, so that no SyncFail hook follows the failure that it has caused.
	lease = nil
	writes, manifest := &writer{gate: gate, compared: &comparison{}}, object(g, "{kind: ConfigMap}")
	g.Expect(writes.ApplyResource(context.Background(), manifest, 0, false, false, false, "")).Error().To(MatchError(lost))
	g.Expect(writes.ReplaceResource(context.Background(), manifest, 0, false)).Error().To(MatchError(lost))
	g.Expect(writes.CreateResource(context.Background(), manifest, 0, false)).Error().To(MatchError(lost))
	g.Expect(writes.UpdateResource(context.Background(), manifest, 0)).Error().To(MatchError(lost))
}

func TestAHaltedStepKeepsOnlyWhatItWrote(t *testing.T) {
	stored := []v1alpha1.EngineTask{{Name: "hook", State: "Succeeded"}}
	all := []v1alpha1.EngineTask{{Name: "hook", State: "Error"}, {Name: "a", Write: "Synced"}, {Name: "b", Write: "SyncFailed"}}
	NewWithT(t).Expect(withWritten(stored, all)).To(Equal([]v1alpha1.EngineTask{stored[0], {Name: "a", Write: "Synced"}}))
}

func TestASyncThatPrunesSearchesEveryKind(t *testing.T) {
	g := NewWithT(t)
	var all []kube.APIResourceInfo
	for _, kind := range []string{"ConfigMap", "Secret", "Job.batch"} {
		all = append(all, kube.APIResourceInfo{GroupKind: schema.ParseGroupKind(kind)})
	}
	hooks := []*unstructured.Unstructured{object(g, "{apiVersion: batch/v1, kind: Job, metadata: {generateName: hook-}}")}
	search := func(prune bool, change func(*argocd.Application)) []kube.APIResourceInfo {
		app := &argocd.Application{Resources: []argocd.Resource{{ResourceRef: v1alpha1.ResourceRef{Kind: "Secret"}}}}
		app.Compared.Revisions = []string{"a"}
		change(app)
		s := &step{run: &v1alpha1.ApplicationSync{}}
		s.run.Spec.Prune = &prune
		return s.kindsToSearch(all, app, hooks)
	}
	g.Expect(search(false, func(*argocd.Application) {})).To(Equal(all[1:]))
	g.Expect(search(true, func(*argocd.Application) {})).To(Equal(all))
	g.Expect(search(false, func(app *argocd.Application) { app.RefreshPending = true })).To(Equal(all))
	g.Expect(search(false, func(app *argocd.Application) { app.Compared.Failed = true })).To(Equal(all))
	g.Expect(search(false, func(app *argocd.Application) { app.Compared.Revisions = nil })).To(Equal(all))
}
