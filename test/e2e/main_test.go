// Package e2e tests the controller's binary, under its shipped RBAC, against real Argo CD.
package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

var (
	controllerBinary string
	cluster          *sandbox.Cluster
	argo             *sandbox.ArgoCD
	server           *sandbox.Server
	workloads        *sandbox.Workloads
	syncToken        string
)

var (
	onlyLabel     = flag.String("label", "", "run only the tests with this label: conformance or gitea")
	onlyExecutors = flag.String("executors", "operation api engine", "the executors for the tests that run once for each")
)

// label names a set of tests that a make target runs.
type label string

// conformanceLabel is on the tests that all executors share, and on the one that holds our fields against Argo CD's.
const conformanceLabel label = "conformance"

// choose begins every test, and leaves it out if -label asks for others. A subtest goes with its parent.
func choose(t *testing.T, labels ...label) {
	if *onlyLabel != "" && !strings.Contains(t.Name(), "/") && !slices.Contains(labels, label(*onlyLabel)) {
		t.Skipf("it lacks the label %s", *onlyLabel)
	}
}

// parallel is choose for a test that may run beside others.
func parallel(t *testing.T, labels ...label) {
	choose(t, labels...)
	t.Parallel()
}

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	exit := func(code int) {
		if cluster != nil {
			cluster.Stop()
		}
		os.Exit(code)
	}
	if err := start(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "starting the sandbox:", err)
		exit(1)
	}
	context.AfterFunc(ctx, func() { exit(130) })
	exit(m.Run())
}

func start(ctx context.Context) (err error) {
	if controllerBinary, err = sandbox.Build(ctx, "syncjob-controller"); err != nil {
		return err
	}
	if cluster, err = sandbox.StartCluster(ctx); err != nil {
		return err
	}
	for _, tool := range []string{"helm", "kustomize"} {
		if _, err := cluster.Tool(tool); err != nil {
			return err
		}
	}
	if argo, err = cluster.StartArgoCD(ctx); err != nil {
		return err
	}
	if err := cluster.InstallEngineRoles(ctx); err != nil {
		return err
	}
	if err := cluster.InstallWriteBackRoles(ctx); err != nil {
		return err
	}
	if server, err = argo.StartServer(ctx, false); err != nil {
		return err
	}
	if syncToken, err = server.Token(ctx, sandbox.SyncAccount, 0); err != nil {
		return err
	}
	workloads, err = cluster.StartWorkloads(ctx)
	return err
}
