package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/internal/decide/summary"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

func (s *session) getCommand() *cobra.Command {
	var selector string
	cmd := &cobra.Command{
		Use:   "get [RUN...]",
		Short: "List runs, or show some in full",
		Long:  "List runs, or show some in full. The exit code says nothing about how they went; that of wait does.",
		Example: `  kubectl syncjob get -o wide
  kubectl syncjob get sync-shop-dev-r7hqg`,
		ValidArgsFunction: s.completeRuns(func(runclient.Run) bool { return true }),
		RunE: s.connected(func(ctx context.Context, args []string) error {
			switch {
			case len(args) == 0:
				return s.list(ctx, selector)
			case s.allNamespaces || selector != "":
				return errors.New("-A and -l are for listing, and cannot go with a run's name")
			default:
				return s.show(ctx, args)
			}
		}),
	}
	cmd.Flags().StringVarP(&selector, "selector", "l", "", "List only the runs that have these labels")
	s.bindAllNamespaces(cmd.Flags())
	s.bindOutput(cmd, formatName, formatWide)
	return cmd
}

func (s *session) list(ctx context.Context, selector string) error {
	var runs []runclient.Run
	var summaries []summary.Run
	for _, kind := range runclient.Kinds {
		_, err := s.client.Each(ctx, kind, s.namespace, metav1.ListOptions{LabelSelector: selector}, func(run runclient.Run) {
			if s.forPeople() {
				summaries = append(summaries, run.Summary())
			} else {
				runs = append(runs, run)
			}
		})
		if err := s.excuse(kind, err); err != nil {
			return err
		}
	}
	switch {
	case !s.forPeople():
		return s.printRuns(runs, true)
	case len(summaries) == 0:
		s.sayNone("runs")
	default:
		slices.SortStableFunc(summaries, func(a, b summary.Run) int { return a.Time().Compare(b.Time()) })
		s.out.Print(view.Runs(summaries, s.layout())...)
	}
	return nil
}

func (s *session) show(ctx context.Context, args []string) error {
	runs, err := s.findAll(ctx, args)
	if err != nil {
		return err
	}
	var summaries []summary.Run
	for i, run := range runs {
		if summaries = append(summaries, run.Summary()); s.format == "" {
			if i > 0 {
				s.out.Print(nil)
			}
			s.out.Print(view.Details(run, time.Now())...)
		}
	}
	if s.format == formatWide {
		s.out.Print(view.Runs(summaries, s.layout())...)
	}
	return s.printRuns(runs, len(args) > 1)
}
