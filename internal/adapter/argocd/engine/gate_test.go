package engine

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
)

func TestAnApplyDoesNotWriteIfTheLeaseIsLostDuringItsRead(t *testing.T) {
	g, lost := NewWithT(t), errors.New("the lease is lost")
	var reads, writes atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			reads.Add(1)
		} else {
			writes.Add(1)
		}
		http.NotFound(w, r)
	}))
	defer server.Close()
	gate := &gate{ctx: context.Background(), leading: func() error {
		if reads.Load() > 0 {
			return lost
		}
		return nil
	}}
	config := &rest.Config{Host: server.URL}
	w := &writer{gate: gate, compared: &comparison{}, attempt: &attempt{cluster: &cluster{
		writer:    config,
		resources: map[schema.GroupVersionKind]metav1.APIResource{{Version: "v1", Kind: "ConfigMap"}: {Name: "configmaps", Namespaced: true}},
	}}}
	operations, cleanup, err := kubectlWith{kubectl, w}.ManageResources(config, nil)
	g.Expect(err).NotTo(HaveOccurred())
	defer cleanup()

	manifest := object(g, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: b}}")
	_, err = operations.ApplyResource(t.Context(), manifest, cmdutil.DryRunNone, false, false, false, "manager")
	g.Expect(err).To(HaveOccurred())
	g.Expect(writes.Load()).To(BeZero())
	g.Expect(gate.refusal()).To(MatchError(lost), "the failure is not the sync's")
}
