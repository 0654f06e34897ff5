// Command kubectl-syncjob is the kubectl plugin for syncjob's runs.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // The kubeconfig's auth providers, as in kubectl.
	"k8s.io/klog/v2"

	"syncjob.argoproj.io/syncjob/internal/front/cli"
)

func main() {
	// client-go logs errors that it also returns.
	klog.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(int(cli.Main(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr)))
}
