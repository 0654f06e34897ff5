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

func (s *session) policiesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "policies [POLICY]",
		Aliases:           []string{"policy"},
		Short:             "Show the policies, where each Application stands, and what is to be pruned",
		Args:              arguments("a policy", 0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              s.connected(s.policies),
	}
	s.bindAllNamespaces(cmd.Flags())
	s.bindOutput(cmd, formatWide)
	return cmd
}

func (s *session) policies(ctx context.Context, args []string) error {
	if len(args) > 0 && s.allNamespaces {
		return errors.New("-A is for listing, and cannot go with a policy's name")
	}
	policies, err := s.client.Policies(ctx, s.namespace)
	if err != nil {
		return err
	}
	if len(args) > 0 {
		policies = slices.DeleteFunc(policies, func(p v1alpha1.ApplicationSyncPolicy) bool { return p.Name != args[0] })
	}
	switch {
	case len(args) > 0 && len(policies) == 0:
		return fmt.Errorf("namespace %s has no policy named %s", s.namespace, args[0])
	case len(args) > 0 && !s.forPeople():
		return s.encode(policies[0])
	case !s.forPeople():
		list := listOf(policies)
		list.APIVersion, list.Kind = "v1", "List"
		return s.encode(list)
	case len(policies) == 0:
		s.sayNone("policies")
	default:
		s.out.Print(view.Policies(policies, s.layout())...)
	}
	return nil
}
