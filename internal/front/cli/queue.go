package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

func (s *session) queueCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "queue [APP]",
		Short:             "Show the unfinished runs, their positions, and what each waits for",
		Args:              arguments("an Application", 0, 1),
		ValidArgsFunction: onlyFirst(s.completeApplications),
		RunE:              s.connected(s.queue),
	}
	s.bindAllNamespaces(cmd.Flags())
	s.bindOutput(cmd, formatWide)
	return cmd
}

func (s *session) queue(ctx context.Context, args []string) error {
	app, err := optionalApplication(args)
	if err != nil {
		return err
	}
	var syncs []*v1alpha1.ApplicationSync
	sequences, writeBacks := []summary.Run{}, []summary.Run{}
	if err := s.eachRun(ctx, app, runclient.Kinds, func(run runclient.Run) {
		switch {
		case run.Finished():
		case run.Sync != nil:
			syncs = append(syncs, run.Sync)
		case run.WriteBack != nil:
			writeBacks = append(writeBacks, run.Summary())
		default:
			sequences = append(sequences, run.Summary())
		}
	}); err != nil {
		return err
	}
	queues := summary.Queues(syncs)
	for _, runs := range [][]summary.Run{sequences, writeBacks} {
		slices.SortStableFunc(runs, func(a, b summary.Run) int { return a.CreatedAt.Compare(b.CreatedAt) })
	}
	if !s.forPeople() {
		return s.encode(struct {
			Queues     []summary.Queue `json:"queues"`
			Sequences  []summary.Run   `json:"sequences"`
			WriteBacks []summary.Run   `json:"writeBacks"`
		}{queues, sequences, writeBacks})
	}

	if lines := view.Unfinished(queues, sequences, writeBacks, s.layout()); len(lines) > 0 {
		s.out.Print(lines...)
	} else {
		s.sayNone("unfinished runs")
	}
	return nil
}
