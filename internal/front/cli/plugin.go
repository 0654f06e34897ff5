package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/operation"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/version"
)

// plugin is what all commands share: the streams, and the way to the cluster.
type plugin struct {
	in       io.Reader
	out, err *screen.Screen
	// warnings takes the API server's, from any goroutine. client-go refuses one with control characters.
	warnings io.Writer

	rules         *clientcmd.ClientConfigLoadingRules
	overrides     clientcmd.ConfigOverrides
	allNamespaces bool
	format        format
	// requestLimit keeps a silent server from outlasting --wait-timeout before the wait has begun.
	requestLimit time.Duration

	// These are set by connect.
	dynamic dynamic.Interface
	client  *runclient.Client
	// namespace is empty for all.
	namespace string
}

func (p *plugin) bindKubeconfig(flags *pflag.FlagSet) {
	p.rules = clientcmd.NewDefaultClientConfigLoadingRules()
	flags.StringVar(&p.rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	names.ContextOverrideFlags.Namespace.Description = "The namespace of the Applications and their runs"
	clientcmd.BindOverrideFlags(&p.overrides, flags, names)
}

func (p *plugin) bindAllNamespaces(flags *pflag.FlagSet) {
	flags.BoolVarP(&p.allNamespaces, "all-namespaces", "A", false, "Look in all namespaces")
}

// connect reads the kubeconfig. It makes no request.
func (p *plugin) connect() error {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(p.rules, &p.overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return errors.New("no cluster is configured; set KUBECONFIG or pass --kubeconfig")
	} else if err != nil {
		return fmt.Errorf("reading the kubeconfig: %w", err)
	}
	if !p.allNamespaces {
		if p.namespace, _, err = loader.Namespace(); err != nil {
			return fmt.Errorf("reading the kubeconfig: %w", err)
		}
		if faults := validation.IsDNS1123Label(p.namespace); len(faults) > 0 {
			return fmt.Errorf("%q is no namespace name: %s", p.namespace, strings.Join(faults, "; "))
		}
	}
	config.UserAgent, config.QPS = "kubectl-syncjob/"+strings.Trim(version.String(), "()"), -1
	config.Timeout = cmp.Or(config.Timeout, p.requestLimit)
	config.WarningHandler = rest.NewWarningWriter(p.warnings, rest.WarningWriterOptions{Deduplicate: true})
	if p.client, err = runclient.New(config); err != nil {
		return err
	}
	p.dynamic, err = dynamic.NewForConfig(config)
	return err
}

// connected makes a command of a function that needs the cluster.
func (p *plugin) connected(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := p.connect(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
}

// applications reads Applications as the controller does, with the user's rights.
func (p *plugin) applications(argoCDNamespace string) *operation.Executor {
	return &operation.Executor{Client: p.dynamic, ArgoCDNamespace: argoCDNamespace}
}
