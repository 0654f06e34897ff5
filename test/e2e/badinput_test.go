package e2e

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

func TestRunsThatCannotSyncFailAndOthersGoOn(t *testing.T) {
	conformance(t, func(e *env) {
		// Unlimited retries must not keep an unknown revision from failing at once.
		e.newApp("app", simple("app", "1"), "spec: {syncPolicy: {retry: {limit: -1}}}")
		missing := e.Sync("absent", "")
		branch := e.Sync("app", "revision: no-such-branch")
		commit := e.Sync("app", "revision: %s", strings.Repeat("abcde", 8))
		noRetry := e.Sync("app", "revision: no-such-branch, retry: {limit: 0}")
		filter := e.Sync("app", "resources: [{kind: ConfigMap, name: app}, {kind: ConfigMap, name: typo}]")
		good := e.Sync("app", "")

		e.Expect(missing.Fails(api.ReasonApplicationNotFound).Message).To(And(ContainSubstring(`"absent"`), ContainSubstring("spec.application")))
		e.Expect(branch.Fails(api.ReasonUnknownRevision).Message).To(ContainSubstring("no-such-branch"))
		e.Expect(commit.Fails(api.ReasonUnknownRevision).Revision).To(BeEmpty())
		noRetry.Fails(api.ReasonUnknownRevision)
		status := filter.Fails(api.ReasonNoMatchingResources)
		e.Expect(status.Message).To(ContainSubstring("ConfigMap typo"))
		e.Expect(status.Operation).To(BeNil())
		good.Succeeds()
	})
}

func TestAFilterIsCheckedAgainstTheRevisionThatIsSynced(t *testing.T) {
	conformance(t, func(e *env) {
		old := e.commit("app", simple("app", "1"))
		e.newApp("app", simple("app", "2"))
		e.commit("app", files{"new.yaml": configMap("new", "1")}) // Argo CD has not noticed it.
		e.Sync("app", "resources: [{kind: ConfigMap, name: new}]").Succeeds()
		e.Sync("app", "resources: [{kind: ConfigMap, name: typo}], revision: %q", old).Fails(api.ReasonNoMatchingResources)
		e.Sync("app", "resources: [{kind: ConfigMap, name: new}], syncOptions: [ApplyOutOfSyncOnly=true]").Succeeds()
	})
}

func TestAnApplicationThatIsBeingDeletedIsNotSynced(t *testing.T) {
	conformance(t, func(e *env) {
		e.newApp("app", simple("app", "1"), "metadata: {finalizers: [example.com/hold]}")
		e.DeleteApp("app")
		e.Sync("app", "").Fails(api.ReasonApplicationDeleted)
		e.ExpectSynced()
	})
}

func TestOnlyItsOwnTargetIsSyncedUnderAutoSync(t *testing.T) {
	throughArgoCD(t, func(e *env) {
		old := e.commit("app", simple("app", "old"))
		current := e.newApp("app", simple("app", "current"), "spec: {syncPolicy: {automated: {}}}")
		e.AwaitApp("app", "synced", func(app *argocd.Application) bool { return app.Compared.Synced && app.Requested == nil })

		status := e.Sync("app", "revision: %q", old).Fails(api.ReasonAutoSyncConflict)
		e.Expect(status.Message).To(ContainSubstring("Turn auto-sync off"))
		e.ExpectSynced()
		for _, revision := range []string{"HEAD", current} {
			e.Expect(e.Sync("app", "revision: %q", revision).Succeeds().Revision).To(Equal(current))
		}

		pushed := e.commit("app", simple("app", "pushed")) // Argo CD has not noticed it.
		e.Expect(e.Sync("app", "revision: %q", pushed).Succeeds().Revision).To(Equal(pushed))
	})
}
