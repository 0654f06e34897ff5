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

func (p *plugin) queueCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "queue [APP]",
		Short:             "Show the unfinished runs, their positions, and what each waits for",
		Args:              arguments("an Application", 0, 1),
		ValidArgsFunction: onlyFirst(p.completeApplications),
		RunE:              p.connected(p.queue),
	}
	p.bindList(cmd)
	return cmd
}

func (p *plugin) queue(ctx context.Context, args []string) error {
	app, err := optionalApplication(args)
	if err != nil {
		return err
	}
	var syncs []*v1alpha1.ApplicationSync
	sequences, writeBacks := []summary.Run{}, []summary.Run{}
	if err := p.eachRun(ctx, runFilter{app: app}, func(run runclient.Run) {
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
	if !p.forPeople() {
		return p.encode(struct {
			Queues     []summary.Queue `json:"queues"`
			Sequences  []summary.Run   `json:"sequences"`
			WriteBacks []summary.Run   `json:"writeBacks"`
		}{queues, sequences, writeBacks})
	}
	p.printList("unfinished runs", view.Unfinished(queues, sequences, writeBacks, p.layout()))
	return nil
}
