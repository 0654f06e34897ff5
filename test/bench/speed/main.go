// Command speed measures syncjob beside its alternatives, on the sandbox. docs/performance.md explains the cases.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

type options struct {
	cases, peers                []string
	rounds, chainSize, wideSize int
}

var cases = map[string]func(context.Context, options) (*comparison, error){"chain": measureChain, "wide": measureWide, "help": measureHelp}

func main() {
	var o options
	pflag.StringSliceVar(&o.cases, "cases", []string{"chain", "wide", "help"}, "The cases to measure.")
	pflag.StringSliceVar(&o.peers, "peers", nil, "The peers to measure beside a case's baseline, by their names in its table. By default, all.")
	pflag.IntVar(&o.rounds, "rounds", 0, "Measurements of each peer. By default 7 for chain, 3 for wide and 200 for help.")
	pflag.IntVar(&o.chainSize, "chain-apps", 10, "Applications in the chain.")
	pflag.IntVar(&o.wideSize, "wide-apps", 200, "Applications in the wide step.")
	pflag.Parse()
	if err := o.check(); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(2)
	}
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	// The signals stay caught to the end, so that a second Ctrl-C cannot cut the clean-up short.
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	if err := run(ctx, o); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func (o options) check() error {
	for _, name := range o.cases {
		if cases[name] == nil {
			return fmt.Errorf("--cases: %q is not chain, wide or help", name)
		}
	}
	for _, name := range o.peers {
		if !slices.Contains([]string{bareName, rollingName, scriptName, operationName, engineName, pruningName, pluginName, directName}, name) {
			return fmt.Errorf("--peers: no case has a peer %q", name)
		}
	}
	switch {
	case pflag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", pflag.Arg(0))
	case o.rounds < 0:
		return errors.New("--rounds must not be negative")
	case o.chainSize < 1, o.wideSize < 1:
		return errors.New("--chain-apps and --wide-apps must be 1 or more")
	}
	return nil
}

// run fails if a measurement does. A missed goal is a result.
func run(ctx context.Context, o options) (failures error) {
	fmt.Printf("%s/%s, %d cores, %s, Argo CD %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), sandbox.ArgoCDVersion())
	for _, name := range o.cases {
		c, err := cases[name](ctx, o)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		c.print(os.Stdout)
		failures = errors.Join(failures, errors.Join(c.failures...))
	}
	return failures
}
