// Command sandbox is behind `make demo` and `make sandbox`.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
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
	say("Starting a real kube-apiserver and etcd, and installing config/default.")
	cluster, err := sandbox.StartCluster(ctx)
	if err != nil {
		return err
	}
	defer func() {
		say("Cleaning up.")
		cluster.Stop()
	}()

	if cluster.MutatingPolicies {
		if err := cluster.FillRequesters(ctx, sandbox.Namespace); err != nil {
			return err
		}
	}

	say("Starting real Argo CD. There is no kubelet: a stand-in writes the status of Deployments and Jobs.")
	if _, err := cluster.StartArgoCD(ctx); err != nil {
		return err
	}
	if _, err := cluster.StartWorkloads(ctx); err != nil {
		return err
	}
	say("Starting the controller, under its own service account.")
	if _, err := cluster.StartInstalledController(ctx, cluster.Path("bin", "syncjob-controller")); err != nil {
		return err
	}
	show, err := demo.Prepare(ctx, cluster, cluster.Path("bin", "kubectl-syncjob"))
	if err != nil {
		return err
	}
	if !play {
		steps, err := show.Tutorial()
		if err != nil {
			return err
		}
		say("Running the commands of docs/tutorial.md, which explains them.")
		return show.Play(ctx, steps, os.Stdout)
	}

	say(`The sandbox is running, with its logs in %s. Ctrl-C removes it.
To follow docs/tutorial.md, open another terminal in this folder, and begin with:

    %s`, cluster.Dir, strings.Join(show.Exports, "\n    "))
	<-ctx.Done()
	return nil
}

func say(format string, args ...any) { fmt.Printf("\n==> "+format+"\n", args...) }
