// Package chaos breaks everything around the controller while it works, and has the checker judge what happened.
package chaos

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// The defaults are the short run of CI.
var (
	seed      = flag.Uint64("seed", 1, "Decides the work and the faults.")
	runs      = flag.Int("runs", 16, "Runs for each executor, besides those of sequences.")
	sequences = flag.Int("sequences", 1, "Sequences for each executor.")
	apps      = flag.Int("apps", 4, "Applications for each executor, from 3 to 100.")
	rounds    = flag.Int("rounds", 1, "How often each fault of a process strikes.")
	executors = flag.String("executors", "operation,api,engine", "The executors, which run side by side.")
	histories = flag.String("histories", "", "A folder to write each executor's history to, as JSON lines.")
)

var (
	controllerBinary string
	// The cluster's own API server is never disturbed. It serves the users, the workloads and the checker.
	cluster *sandbox.Cluster
	// apiServer serves Argo CD and the controllers.
	apiServer *sandbox.APIServer
	argo      *sandbox.ArgoCD
	server    *sandbox.Server
	tokenFile string
)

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
	// A dozen Go programs share the machine, and have less need of memory than of time.
	_ = os.Setenv("GOGC", "400")
	var starting errgroup.Group
	starting.Go(func() error { return start(ctx) })
	starting.Go(func() (err error) {
		controllerBinary, err = sandbox.Build(ctx, "syncjob-controller")
		return err
	})
	if err := starting.Wait(); err != nil {
		fmt.Fprintln(os.Stderr, "starting the sandbox:", err)
		exit(1)
	}
	context.AfterFunc(ctx, func() { exit(130) })
	exit(m.Run())
}

func start(ctx context.Context) (err error) {
	if cluster, err = sandbox.StartCluster(ctx); err != nil {
		return err
	}
	if err := cluster.InstallEngineRoles(ctx); err != nil {
		return err
	}
	if apiServer, err = cluster.StartAPIServer(ctx); err != nil {
		return err
	}
	kubeconfig, err := cluster.Redirect(cluster.Kubeconfig, apiServer.URL, cluster.Config.CAData)
	if err != nil {
		return err
	}
	if argo, err = cluster.StartArgoCDWith(ctx, kubeconfig); err != nil {
		return err
	}
	if server, err = argo.StartServer(ctx, true); err != nil {
		return err
	}
	token, err := server.Token(ctx, sandbox.SyncAccount, 0)
	if err != nil {
		return err
	}
	tokenFile = filepath.Join(cluster.Dir, "argocd.token")
	if err := os.WriteFile(tokenFile, []byte(token), 0o600); err != nil {
		return err
	}
	_, err = cluster.StartWorkloads(ctx)
	return err
}
