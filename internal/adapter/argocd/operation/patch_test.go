package operation

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestFieldsOfANewerArgoCDAreCarriedOrRefused(t *testing.T) {
	g := NewWithT(t)
	app := fixture.App("spec: {new: 1, sources: [{repoURL: a, newInSource: 1}], syncPolicy: {automated: {new: 1}, retry: {backoff: {newInRetry: 1}}}}")
	for _, rename := range []bool{false, true} {
		operation, err := newOperation(app, argocd.Request{Retry: app.Retry, RenameSources: rename})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(json.Marshal(operation)).To(And(ContainSubstring(`"newInSource":1`), ContainSubstring(`"newInRetry":1`)))
	}

	_, err := (&Executor{}).Start(t.Context(), fixture.App("spec: {syncPolicy: {fromTheFuture: false}}"), argocd.Request{})
	g.Expect(err).To(And(MatchError(argocd.ErrRejected), MatchError(ContainSubstring("spec.syncPolicy has fromTheFuture"))))
}
