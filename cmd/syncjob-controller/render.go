package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
	"syncjob.argoproj.io/syncjob/internal/adapter/metrics"
	"syncjob.argoproj.io/syncjob/internal/adapter/render"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// renderOptions are the flags of rendering, which is on if there is a repo server.
type renderOptions struct {
	reposerver.Options
	account string
	workers int
	apis    []string
	set     *pflag.FlagSet
}

func (o *renderOptions) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags = false
	f.StringVar(&o.Address, "repo-server", "", "Argo CD's repo server as host:port. It turns rendering on, and the engine executor needs it.")
	f.BoolVar(&o.PlainText, "repo-server-plaintext", false, "Connect to the repo server without TLS.")
	f.StringVar(&o.CAFile, "repo-server-ca-file", "", "PEM file to check the repo server's certificate against. By default, as in Argo CD, it is not checked.")
	f.StringVar(&o.ClientSecret, "repo-server-client-secret", "argocd-repo-server-mtls", "Secret in Argo CD's namespace with the certificate to show if the repo server asks for one.")
	f.DurationVar(&o.Timeout, "repo-server-timeout", time.Minute, "Deadline for rendering one source.")
	f.StringVar(&o.account, "render-service-account", "", "Account in Argo CD's namespace as which rendering reads Argo CD's settings and repository credentials. By default, the controller's own.")
	f.IntVar(&o.workers, "render-workers", 4, "Versions that are rendered at the same moment. 0 turns rendering off, even with a repo server.")
	f.StringSliceVar(&o.apis, "render-api-versions", nil, "APIs that other clusters have and this one lacks, for charts that ask: GROUP/VERSION/KIND, separated by commas.")
	o.set = f
	return f
}

var apiPattern = regexp.MustCompile(`^([-.a-z0-9]+/)?v[a-z0-9]+/[A-Z][A-Za-z0-9]*$`)

func (o *renderOptions) check() error {
	if o.Address == "" {
		return checkUnused(o.set, "--repo-server")
	}
	host, port, err := net.SplitHostPort(o.Address)
	switch {
	case err != nil || host == "" || port == "" || strings.Contains(o.Address, "/"):
		return fmt.Errorf("--repo-server: %q is not host:port, such as argocd-repo-server:8081", o.Address)
	case o.PlainText && o.CAFile != "":
		return errors.New("--repo-server-ca-file has no effect with --repo-server-plaintext")
	case len(validation.IsDNS1123Subdomain(o.ClientSecret)) > 0:
		return fmt.Errorf("--repo-server-client-secret: %q is not the name of a Secret", o.ClientSecret)
	case o.PlainText && o.set.Changed("repo-server-client-secret"):
		return errors.New("--repo-server-client-secret has no effect with --repo-server-plaintext")
	case o.Timeout <= 0:
		return errors.New("--repo-server-timeout must be more than zero")
	case o.account != "" && len(validation.IsDNS1123Subdomain(o.account)) > 0:
		return fmt.Errorf("--render-service-account: %q is not the name of a service account", o.account)
	case o.workers < 0:
		return errors.New("--render-workers must not be negative")
	}
	for _, api := range o.apis {
		if !apiPattern.MatchString(api) {
			return fmt.Errorf("--render-api-versions: %q is not GROUP/VERSION/KIND, such as route.openshift.io/v1/Route", api)
		}
	}
	return nil
}

// open returns nil for both if rendering is off.
func (o *renderOptions) open(ctx context.Context, config *rest.Config, argoCDNamespace string) (argocd.Renderer, *render.Server, error) {
	if o.Address == "" || o.workers == 0 {
		return nil, nil, nil
	}
	if o.account != "" {
		config = rest.CopyConfig(config)
		config.Impersonate.UserName = "system:serviceaccount:" + argoCDNamespace + ":" + o.account
	}
	server, err := render.NewServer(ctx, o.Options, config, argoCDNamespace, metrics.NewRenders(ctrlmetrics.Registry))
	if err != nil {
		return nil, nil, err
	}
	server.RemoteAPIs = o.apis
	return render.NewCache(ctx, server, o.workers, clock.RealClock{}), server, nil
}
