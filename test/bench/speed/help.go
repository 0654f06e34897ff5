package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const (
	pluginName = "plugin"
	directName = "plugin-alone"
)

func measureHelp(ctx context.Context, o options) (*comparison, error) {
	kubectl, err := sandbox.FindKubectl()
	if err != nil {
		return nil, err
	}
	plugin, err := sandbox.Build(ctx, "kubectl-syncjob")
	if err != nil {
		return nil, err
	}
	help := func(want, program string, args ...string) func(context.Context) (sample, error) {
		return func(ctx context.Context) (sample, error) {
			cmd := exec.CommandContext(ctx, program, append(args, "--help")...)
			// kubectl's help searches the PATH for plugins, so a long one would flatter ours.
			cmd.Env = []string{"PATH=" + filepath.Dir(plugin), "KUBECONFIG=" + os.DevNull, "KUBERC=off"}
			start := time.Now()
			out, err := cmd.Output()
			took := time.Since(start)
			if err == nil && !strings.Contains(string(out), want) {
				err = fmt.Errorf("its output lacks %q", want)
			}
			return sample{took: took}, err
		}
	}
	return compare(ctx, "kubectl --help, kubectl syncjob --help, and kubectl-syncjob --help", []peer{
		{name: "kubectl", measure: help("kubectl controls", kubectl)},
		{name: pluginName, goal: 1, measure: help("Start runs:", kubectl, "syncjob")},
		{name: directName, measure: help("Start runs:", plugin)},
	}, o.peers, cmp.Or(o.rounds, 200), io.Discard)
}
