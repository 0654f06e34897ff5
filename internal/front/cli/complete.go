package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// completionTimeout keeps a dead cluster from hanging the shell.
const completionTimeout = 5 * time.Second

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	utilruntime.Must(cmd.RegisterFlagCompletionFunc(name, complete))
}

// completion offers what find returns, less the arguments that are already there. A failure offers nothing.
// A name may be followed by a tab and its description.
func (p *plugin) completion(find func(context.Context) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if p.connect() != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		return matching(find(ctx), args, prefix), cobra.ShellCompDirectiveNoFileComp
	}
}

func matching(offers, args []string, prefix string) []string {
	slices.Sort(offers)
	return slices.DeleteFunc(slices.Compact(offers), func(offer string) bool {
		name, _, _ := strings.Cut(offer, "\t")
		return !strings.HasPrefix(name, prefix) || slices.Contains(args, name)
	})
}

func onlyFirst(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, prefix)
	}
}

// forFlag offers a name even if it is among the arguments.
func forFlag(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		return complete(cmd, nil, prefix)
	}
}

func (p *plugin) completeRuns(offered func(runclient.Run) bool) cobra.CompletionFunc {
	return p.completion(func(ctx context.Context) (names []string) {
		_ = p.eachRun(ctx, runFilter{}, func(run runclient.Run) {
			if offered(run) {
				names = append(names, run.Name()+"\t"+screen.Clean(string(run.Status().Phase)+" "+string(run.Status().Reason)))
			}
		})
		return names
	})
}

// completeApplications offers those that runs and records name, to a user who cannot list them.
func (p *plugin) completeApplications(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	return p.completion(func(ctx context.Context) []string {
		names, err := p.applications("").Select(ctx, p.namespace, labels.Everything())
		if err != nil {
			_ = p.eachRun(ctx, runFilter{}, func(run runclient.Run) { names = append(names, run.Summary().Applications...) })
			_ = p.client.EachDeployment(ctx, p.namespace, "", func(record *v1alpha1.ApplicationDeployment) { names = append(names, record.Name) })
		}
		return names
	})(cmd, args, prefix)
}

func (p *plugin) completeGates(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	return p.completion(func(ctx context.Context) (names []string) {
		if run, err := p.find(ctx, strings.Join(args, " "), v1alpha1.SequenceKind); err == nil {
			for _, i := range openGates(run.Sequence) {
				names = append(names, string(run.Sequence.Status.Steps[i].Name))
			}
		}
		return names
	})(cmd, nil, prefix)
}

func (p *plugin) completeKubeconfigFlags(root *cobra.Command) {
	completeFlag(root, "context", func(_ *cobra.Command, _ []string, prefix string) (names []string, _ cobra.ShellCompDirective) {
		if config, err := p.rules.Load(); err == nil {
			names = slices.Collect(maps.Keys(config.Contexts))
		}
		return matching(names, nil, prefix), cobra.ShellCompDirectiveNoFileComp
	})
	completeFlag(root, "namespace", forFlag(p.completion(func(ctx context.Context) (names []string) {
		if list, err := p.dynamic.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}).List(ctx, metav1.ListOptions{}); err == nil {
			for _, namespace := range list.Items {
				names = append(names, namespace.GetName())
			}
		}
		return names
	})))
}
