package cli

import (
	"context"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

func (p *plugin) waitCommand() *cobra.Command {
	f := &followFlags{}
	cmd := &cobra.Command{
		Use:   "wait RUN...",
		Short: "Follow runs to their end, and exit with their result",
		Long:  "Follow runs to their end, and exit with their result.\n\n" + exitCodesHelp,
		Example: `  run=$(kubectl syncjob sync shop-dev --async -o name)
  kubectl syncjob wait "$run" --wait-timeout 30m`,
		Args:              arguments("a run", 1, many),
		ValidArgsFunction: p.completeRuns(func(runclient.Run) bool { return true }),
		RunE: p.connected(func(ctx context.Context, args []string) error {
			runs, err := p.findAll(ctx, args)
			if err != nil {
				return err
			}
			f.asList = len(args) > 1
			return p.follow(ctx, f, runs)
		}),
	}
	p.bindFollow(cmd, f)
	return cmd
}
