package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

func TestOnlyTheHolderOfTheLeaseWrites(t *testing.T) {
	g := NewWithT(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
		_, _ = w.Write(body)
	}))
	defer server.Close()
	config := &rest.Config{Host: server.URL}
	o, err := parseOptions([]string{"--leader-elect"})
	g.Expect(err).NotTo(HaveOccurred())
	manager, err := managerOptions(config, o)
	g.Expect(err).NotTo(HaveOccurred())
	_, err = electLeader(config, o, &manager)
	g.Expect(err).NotTo(HaveOccurred())
	executors, err := rest.HTTPClientFor(config)
	g.Expect(err).NotTo(HaveOccurred())

	expect := func(method string, outcome OmegaMatcher) {
		t.Helper()
		for _, client := range []*http.Client{manager.Client.HTTPClient, executors} {
			request, err := http.NewRequestWithContext(t.Context(), method, server.URL, nil)
			g.Expect(err).NotTo(HaveOccurred())
			response, err := client.Do(request)
			if err == nil {
				err = response.Body.Close()
			}
			g.Expect(err).To(outcome)
		}
	}
	refused, lock := MatchError(ContainSubstring("no longer be the leader")), manager.LeaderElectionResourceLockInterface
	expect(http.MethodGet, Succeed())
	expect(http.MethodPatch, refused)
	g.Expect(lock.Create(t.Context(), resourcelock.LeaderElectionRecord{HolderIdentity: lock.Identity()})).To(Succeed())
	expect(http.MethodPatch, Succeed())
	g.Expect(lock.Update(t.Context(), resourcelock.LeaderElectionRecord{})).To(Succeed())
	expect(http.MethodPost, refused)
}
