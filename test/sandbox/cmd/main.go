// Command sandbox is behind `make demo` and `make sandbox`.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/test/sandbox"
	"syncjob.argoproj.io/syncjob/test/sandbox/demo"
)

func main() {
	if len(os.Args) != 2 || (os.Args[1] != "demo" && os.Args[1] != "play") {
		fmt.Fprintln(os.Stderr, "usage: sandbox demo|play")
		os.Exit(2)
	}
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	// The signals stay caught to the end, so that a second Ctrl-C cannot cut the clean-up short.
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	switch err := run(ctx, os.Args[1] == "play"); {
	case err != nil && ctx.Err() != nil:
		os.Exit(130)
	case err != nil:
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, play bool) error {
	demo.Say(os.Stdout, "Starting a real kube-apiserver and etcd, and installing config/default.")
	cluster, err := sandbox.StartCluster(ctx)
	if err != nil {
		return err
	}
	defer func() {
		demo.Say(os.Stdout, "Cleaning up.")
		cluster.Stop()
	}()

	if cluster.MutatingPolicies {
		if err := cluster.FillRequesters(ctx, sandbox.Namespace); err != nil {
			return err
		}
	}

	demo.Say(os.Stdout, "Starting real Argo CD. There is no kubelet: a stand-in writes the status of Deployments and Jobs.")
	if _, err := cluster.StartArgoCD(ctx); err != nil {
		return err
	}
	if _, err := cluster.StartWorkloads(ctx); err != nil {
		return err
	}
	demo.Say(os.Stdout, "Starting the controller, under its own service account.")
	if _, err := cluster.StartInstalledController(ctx, cluster.Path("bin", "syncjob-controller")); err != nil {
		return err
	}
	show := &demo.Demo{Cluster: cluster, Out: os.Stdout, Plugin: cluster.Path("bin", "kubectl-syncjob")}
	if err := show.Prepare(ctx); err != nil {
		return err
	}
	if !play {
		if err := show.Sync(ctx); err != nil {
			return err
		}
		return show.Promote(ctx)
	}
	if err := show.PrepareShop(ctx); err != nil {
		return err
	}

	demo.Say(os.Stdout, `The sandbox is running. Ctrl-C removes it. In another terminal:

    export KUBECONFIG=%s
    export PATH="%s:%s:$PATH"
    kubectl create -f examples/application-sync.yaml
    kubectl syncjob promote -f examples/sequence.yaml
    kubectl syncjob ui

The Git repositories, to commit to:  %s
The logs:                            %s`, cluster.Kubeconfig, cluster.Path("bin"), filepath.Dir(cluster.KubectlPath),
		filepath.Dir(show.Repository.Dir), cluster.Dir)
	<-ctx.Done()
	return nil
}
