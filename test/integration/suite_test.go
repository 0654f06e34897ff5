// Package integration tests the CRD, the install and the controller's binary on a real API server. Argo CD does not
// run here: Applications are scripted, for races that the real one cannot be made to lose, and where it plays no part.
package integration

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/harness"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

var (
	controllerBinary string
	cluster          *sandbox.Cluster
	commit           = strings.Repeat("a", 40)
)

func TestIntegration(t *testing.T) {
	log.SetLogger(logr.Discard())
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	SetDefaultConsistentlyDuration(time.Second)
	RunSpecs(t, "Integration")
}

var _ = BeforeSuite(func(ctx context.Context) {
	var err error
	controllerBinary, err = sandbox.Build(ctx, "syncjob-controller")
	Expect(err).NotTo(HaveOccurred())
	cluster, err = sandbox.StartCluster(ctx)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cluster.Stop)
})

// env has one Application, "app", whose status the test writes as Argo CD would.
type env struct{ *harness.Env }

func newEnv() env {
	e := env{harness.New(GinkgoTB(), cluster, controllerBinary, true)}
	e.Must(cluster.Apply(e.Ctx, sandbox.Application(e.Namespace, "app", "https://git.example/app", e.Namespace)))
	return e
}

const source = "{repoURL: 'https://git.example/app', path: ., targetRevision: main}"

func (e env) requested(run *harness.Run) *argocd.Application {
	GinkgoHelper()
	return e.AwaitApp("app", "asked to sync", func(app *argocd.Application) bool { return app.Requested.MarkedFor(run.UID) })
}

func (e env) pickUp(run *harness.Run) {
	GinkgoHelper()
	e.PatchApp("app", "status: {operationState: {phase: Running, startedAt: %q, operation: %s}}",
		time.Now().Format(time.RFC3339), e.requested(run).Requested.Raw)
}

// finish ends the operation. status is merged into the Application's in the same write.
func (e env) finish(phase argocd.OperationPhase, status string) {
	GinkgoHelper()
	e.PatchApp("app", "{operation: null, status: {operationState: {phase: %s, finishedAt: %q, syncResult: {revision: %s, source: %s}}, %s}}",
		phase, time.Now().Format(time.RFC3339), commit, source, status)
}

var syncedAndHealthy = fmt.Sprintf(
	"health: {status: Healthy}, sync: {status: Synced, revision: %s, comparedTo: {destination: {}, source: %s}}", commit, source)

// complete takes a run's operation from pickup to its end, and waits for the run's.
func (e env) complete(run *harness.Run, phase argocd.OperationPhase) *harness.Run {
	GinkgoHelper()
	e.pickUp(run)
	e.finish(phase, "")
	Eventually(func() bool { return run.Last().Phase.Finished() }).Should(BeTrue())
	return run
}

const noHealth = "health: {wait: false}"
