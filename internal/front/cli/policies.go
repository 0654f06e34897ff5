package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
)

func (p *plugin) policiesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "policies [POLICY]",
		Aliases:           []string{"policy"},
		Short:             "Show the policies, where each Application stands, and what is to be pruned",
		Args:              arguments("a policy", 0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              p.connected(p.policies),
	}
	p.bindAllNamespaces(cmd.Flags())
	p.bindOutput(cmd, formatWide)
	return cmd
}

func (p *plugin) policies(ctx context.Context, args []string) error {
	if len(args) > 0 && p.allNamespaces {
		return errors.New("-A is for listing, and cannot go with a policy's name")
	}
	policies, err := p.client.Policies(ctx, p.namespace)
	if err != nil {
		return err
	}
	if len(args) > 0 {
		policies = slices.DeleteFunc(policies, func(policy v1alpha1.ApplicationSyncPolicy) bool { return policy.Name != args[0] })
	}
	switch {
	case len(args) > 0 && len(policies) == 0:
		return fmt.Errorf("namespace %s has no policy named %s", p.namespace, args[0])
	case len(args) > 0 && !p.forPeople():
		return p.encode(policies[0])
	case !p.forPeople():
		list := listOf(policies)
		list.APIVersion, list.Kind = "v1", "List"
		return p.encode(list)
	case len(policies) == 0:
		p.sayNone("policies")
	default:
		p.out.Print(view.Policies(policies, p.layout())...)
	}
	return nil
}
