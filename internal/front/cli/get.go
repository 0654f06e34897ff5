package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

func (p *plugin) getCommand() *cobra.Command {
	var selector string
	cmd := &cobra.Command{
		Use:   "get [RUN...]",
		Short: "List runs, or show some in full",
		Long:  "List runs, or show some in full. The exit code says nothing about how they went; that of wait does.",
		Example: `  kubectl syncjob get -o wide
  kubectl syncjob get sync-shop-dev-r7hqg`,
		ValidArgsFunction: p.completeRuns(func(runclient.Run) bool { return true }),
		RunE: p.connected(func(ctx context.Context, args []string) error {
			switch {
			case len(args) == 0:
				return p.list(ctx, selector)
			case p.allNamespaces || selector != "":
				return errors.New("-A and -l are for listing, and cannot go with a run's name")
			default:
				return p.show(ctx, args)
			}
		}),
	}
	cmd.Flags().StringVarP(&selector, "selector", "l", "", "List only the runs that have these labels")
	p.bindList(cmd, formatName)
	return cmd
}

func (p *plugin) list(ctx context.Context, selector string) error {
	var runs []runclient.Run
	var summaries []summary.Run
	if err := p.eachRun(ctx, runFilter{labels: selector}, func(run runclient.Run) {
		if p.forPeople() {
			summaries = append(summaries, run.Summary())
		} else {
			runs = append(runs, run)
		}
	}); err != nil {
		return err
	}
	slices.SortStableFunc(summaries, func(a, b summary.Run) int { return a.Time().Compare(b.Time()) })
	p.printList("runs", view.Runs(summaries, p.layout()))
	return p.printRuns(runs, true)
}

func (p *plugin) show(ctx context.Context, args []string) error {
	runs, err := p.findAll(ctx, args)
	if err != nil {
		return err
	}
	var summaries []summary.Run
	for i, run := range runs {
		if summaries = append(summaries, run.Summary()); p.format == "" {
			if i > 0 {
				p.out.Print(nil)
			}
			p.out.Print(view.Details(run, time.Now())...)
		}
	}
	if p.format == formatWide {
		p.out.Print(view.Runs(summaries, p.layout())...)
	}
	return p.printRuns(runs, len(args) > 1)
}
