package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/engine"
)

// engineOptions are the flags of --executor=engine.
type engineOptions struct {
	engine.Options
	applier string
	set     *pflag.FlagSet
}

func (o *engineOptions) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags = false
	f.StringVar(&o.RepoServer.Address, "repo-server", "", "Argo CD's repo server as host:port, for the engine executor.")
	f.BoolVar(&o.RepoServer.PlainText, "repo-server-plaintext", false, "Connect to the repo server without TLS.")
	f.StringVar(&o.RepoServer.CAFile, "repo-server-ca-file", "", "PEM file to check the repo server's certificate against. By default, as in Argo CD, it is not checked.")
	f.StringVar(&o.RepoServer.ClientSecret, "repo-server-client-secret", "argocd-repo-server-mtls", "Secret in Argo CD's namespace with the certificate to show if the repo server asks for one.")
	f.DurationVar(&o.RepoServer.Timeout, "repo-server-timeout", time.Minute, "Deadline for rendering one source.")
	f.StringVar(&o.applier, "applier-service-account", "syncjob-applier", "[NAMESPACE/]NAME of the account that applies in the controller's own cluster. The default namespace is Argo CD's.")
	f.DurationVar(&o.WaveDelay, "wave-delay", 2*time.Second, "Pause after a sync wave, before its health is judged.")
	o.set = f
	return f
}

// checkUnused refuses the engine's flags under another executor.
func (o *engineOptions) checkUnused() (err error) {
	o.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = fmt.Errorf("--%s has no effect without --executor=engine", flag.Name)
		}
	})
	return err
}

func (o *engineOptions) complete(argoCDNamespace string) error {
	namespace, name, qualified := strings.Cut(o.applier, "/")
	if !qualified {
		namespace, name = argoCDNamespace, namespace
	}
	o.Applier = types.NamespacedName{Namespace: namespace, Name: name}
	host, port, err := net.SplitHostPort(o.RepoServer.Address)
	switch {
	case err != nil || host == "" || port == "" || strings.Contains(o.RepoServer.Address, "/"):
		return fmt.Errorf("--executor=engine needs --repo-server as host:port, such as argocd-repo-server:8081, and has %s", cmp.Or(o.RepoServer.Address, "none"))
	case len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0:
		return fmt.Errorf("--applier-service-account: %q is not NAME or NAMESPACE/NAME", o.applier)
	case o.RepoServer.PlainText && o.RepoServer.CAFile != "":
		return errors.New("--repo-server-ca-file has no effect with --repo-server-plaintext")
	case len(validation.IsDNS1123Subdomain(o.RepoServer.ClientSecret)) > 0:
		return fmt.Errorf("--repo-server-client-secret: %q is not the name of a Secret", o.RepoServer.ClientSecret)
	case o.RepoServer.PlainText && o.set.Changed("repo-server-client-secret"):
		return errors.New("--repo-server-client-secret has no effect with --repo-server-plaintext")
	case o.RepoServer.Timeout <= 0:
		return errors.New("--repo-server-timeout must be more than zero")
	case o.WaveDelay < 0:
		return errors.New("--wave-delay must not be negative")
	}
	return nil
}
