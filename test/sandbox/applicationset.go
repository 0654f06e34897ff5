package sandbox

import (
	"context"
	"errors"
)

// StartApplicationSets starts Argo CD's ApplicationSet controller for Namespace, with progressive syncs on.
func (a *ArgoCD) StartApplicationSets(ctx context.Context) (*Process, error) {
	webhook, webhookErr := freeAddress()
	probes, probesErr := freeAddress()
	if err := errors.Join(webhookErr, probesErr); err != nil {
		return nil, err
	}
	const component = "argocd-applicationset-controller"
	process := &Process{
		path: a.binary, ready: listening(probes),
		args: []string{
			"--namespace", Namespace, "--argocd-repo-server", a.repoServer, "--enable-progressive-syncs",
			"--webhook-addr", webhook, "--probe-addr", probes, "--metrics-addr", "0",
		},
		env: []string{"ARGOCD_BINARY_NAME=" + component, "KUBECONFIG=" + a.kubeconfig, "TMPDIR=" + a.cluster.Dir, "HOME=" + a.cluster.Dir},
	}
	return process, a.cluster.start(ctx, component, process)
}
