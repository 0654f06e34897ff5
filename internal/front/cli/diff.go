package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/diff"
)

// The exit codes of diff are those of kubectl diff.
const (
	exitDifferent  ExitCode = 1
	exitDiffFailed ExitCode = 2
)

type diffOptions struct {
	sync     syncFlags
	selector labels.Selector
	step     *string
	summary  bool
}

func (p *plugin) diffCommand() *cobra.Command {
	o := &diffOptions{}
	cmd := &cobra.Command{
		Use:   "diff (APP... | -l SELECTOR | appsync/NAME | appseq/NAME)",
		Short: "Show what a sync or a sequence would change, or did",
		Long: "Show how the rendered manifests change: from the deployed version to the target or --revision, or through a run.\n" +
			"It needs the verb get, sync, promote or approve on each Application, and never shows the values of Secrets.\n" +
			"As with kubectl diff, the exit code is 0 without a difference, 1 with one, and 2 after any error.",
		Example: `  kubectl syncjob diff shop-prod
  kubectl syncjob diff shop-prod --revision v1.4.2 --prune
  kubectl syncjob diff -l env=prod --summary
  kubectl syncjob diff appsync/sync-shop-prod-x7k2p
  kubectl syncjob diff appseq/release-42 --step prod --summary`,
		ValidArgsFunction: p.completeApplications,
		RunE:              p.connected(func(ctx context.Context, args []string) error { return p.diff(ctx, o, args) }),
	}
	selectorFlag(cmd, &o.selector, "Compare the Applications that have these labels")
	o.sync.bindRevisions(cmd)
	switchFlag(cmd.Flags(), "prune", "Show what a sync with --prune would delete", func(on bool) { o.sync.template.Prune = &on })
	cmd.Flags().Var(optional("string", &o.step, verbatim), "step", "Show only this step of the sequence")
	cmd.Flags().BoolVar(&o.summary, "summary", false, "List the images and resources that change, without their lines")
	p.bindOutput(cmd)
	return cmd
}

func (p *plugin) diff(ctx context.Context, o *diffOptions, args []string) error {
	requests, err := p.diffRequests(ctx, o, args)
	if err != nil {
		return err
	}
	for i := range requests {
		requests[i].Query.Summary = o.summary
	}
	diffs, err := p.client.Diffs(ctx, p.namespace, requests)
	if err != nil {
		return err
	}
	if p.forPeople() {
		p.out.Print(view.Diffs(diffs)...)
	} else if err := p.encode(listOf(diffs)); err != nil {
		return err
	}
	p.err.Print(view.DiffErrors(diffs)...)
	switch {
	case p.out.Err() != nil:
		return fmt.Errorf("writing the output: %w", p.out.Err())
	case slices.ContainsFunc(diffs, func(d diff.Application) bool { return !d.Known() }):
		return exitDiffFailed
	case slices.ContainsFunc(diffs, func(d diff.Application) bool { return d.Outcome == diff.Different }):
		return exitDifferent
	default:
		return nil
	}
}

func (p *plugin) diffRequests(ctx context.Context, o *diffOptions, args []string) (requests []runclient.DiffRequest, err error) {
	template, err := o.sync.over(v1alpha1.SyncTemplate{})
	if err != nil {
		return nil, err
	}
	if (len(args) > 0) == (o.selector != nil) {
		return nil, errors.New("name an Application, appsync/NAME or appseq/NAME, or give -l, but not both")
	}
	if o.selector != nil {
		if args, err = p.recordedApplications(ctx, o.selector); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "/") }) {
		if o.step != nil {
			return nil, errors.New("--step is for a sequence; write appseq/NAME")
		}
		for _, app := range args {
			requests = append(requests, runclient.DiffRequest{Application: app, Query: v1alpha1.DiffQuery{Sync: template.SyncParameters}})
		}
		return requests, checkApplications(args)
	}
	switch {
	case len(args) > 1:
		return nil, errors.New("name one run, or only Applications")
	case !reflect.ValueOf(template).IsZero():
		return nil, errors.New("a run has its own revisions and settings; those flags are for an Application")
	}
	run, err := p.find(ctx, args[0], runclient.Kinds...)
	if err != nil {
		return nil, err
	}
	return p.client.DiffRequests(ctx, run, v1alpha1.Name(ptr.Deref(o.step, "")))
}
