package runclient

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestAListIsReadToItsLastPage(t *testing.T) {
	const first = "/apis/syncjob.argoproj.io/v1alpha1/applicationwritebacks?"
	pages := map[string]string{
		first + "limit=500&timeout=30s&timeoutSeconds=30":               `{"metadata": {"continue": "more"}, "items": [{"metadata": {"name": "a"}}]}`,
		first + "continue=more&limit=500&timeout=30s&timeoutSeconds=30": `{"metadata": {"resourceVersion": "2"}, "items": [{"metadata": {"name": "b"}}]}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, pages[r.URL.String()])
	}))
	defer server.Close()
	g := NewWithT(t)
	client, err := New(&rest.Config{Host: server.URL})
	g.Expect(err).NotTo(HaveOccurred())
	var names []string
	g.Expect(client.Each(t.Context(), v1alpha1.WriteBackKind, "", metav1.ListOptions{TimeoutSeconds: new(int64(30))}, func(run Run) {
		names = append(names, run.Kind()+"/"+run.Name())
	})).To(Equal("2"))
	g.Expect(names).To(HaveExactElements("ApplicationWriteBack/a", "ApplicationWriteBack/b"))
}
