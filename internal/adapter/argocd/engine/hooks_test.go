package engine

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/db"
	"github.com/argoproj/argo-cd/v2/util/settings"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
)

// The step and the sync controller both notice a deleted Application, and the second halts the first.
func TestAStopDoesNotCutShortTheReleaseOfHooks(t *testing.T) {
	g := NewWithT(t)
	const job = `{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "hook", "namespace": "shop",
		"annotations": {"` + hookMark + `": "run/0/0"}, "finalizers": ["argocd.argoproj.io/hook-finalizer"]}}`
	ctx, halt := context.WithCancel(t.Context())
	defer halt()
	writes := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		halt()
		answer := job
		switch {
		case r.URL.Path == "/apis/batch/v1":
			answer = `{"groupVersion": "batch/v1", "resources": [{"name": "jobs", "kind": "Job", "namespaced": true, "verbs": ["get"]}]}`
		case r.Method == http.MethodGet:
			answer = `{"apiVersion": "batch/v1", "kind": "JobList", "items": [` + job + `]}`
		default:
			writes <- r.Method
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, answer)
	}))
	defer server.Close()

	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: "argocd", Name: name, Labels: map[string]string{"app.kubernetes.io/part-of": "argocd"}}
	}
	client := fake.NewClientset(&corev1.ConfigMap{ObjectMeta: named("argocd-cm")},
		&corev1.Secret{ObjectMeta: named("argocd-secret"), Data: map[string][]byte{"server.secretkey": []byte("key")}})
	manager := settings.NewSettingsManager(t.Context(), client, "argocd")
	s := &step{
		Executor: &Executor{
			own: &rest.Config{Host: server.URL}, repos: &reposerver.Client{Settings: manager, DB: db.NewDB("argocd", manager, client)},
			token: expiring[string]{value: "token", fetched: time.Now()}, leading: func() error { return nil },
		},
		run: &v1alpha1.ApplicationSync{ObjectMeta: metav1.ObjectMeta{UID: "run"}},
		progress: &v1alpha1.EngineProgress{Plan: &v1alpha1.EnginePlan{
			Server: argov1.KubernetesInternalAPIServerAddr, Hooks: []v1alpha1.EngineScope{{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop"}},
		}},
	}
	s.handle(ctx, &verdict{v1alpha1.ReasonApplicationDeleted, "It was deleted."})
	g.Expect(s.progress.Message).To(Equal("It was deleted."))
	g.Expect(writes).To(Receive(Equal(http.MethodPut)))
	g.Expect(writes).To(Receive(Equal(http.MethodDelete)))
}
