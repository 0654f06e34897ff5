package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/rollback"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

type rollbackOptions struct {
	sync   syncFlags
	submit submitFlags
	to     string
	yes    bool
}

func (s *session) rollbackCommand() *cobra.Command {
	o := &rollbackOptions{}
	cmd := &cobra.Command{
		Use:   "rollback APP",
		Short: "Sync an Application to the revision that it had before",
		Long: "Sync an Application to the last revision that was wholly and successfully synced, other than that of its latest sync.\n" +
			"The revision comes from the history of runs. On a terminal you are asked to confirm it.\n\n" + exitCodesHelp,
		Example: `  kubectl syncjob rollback shop-prod --prune
  kubectl syncjob rollback shop-prod --to 39ad733`,
		Args:              arguments("an Application", 1, 1),
		ValidArgsFunction: onlyFirst(s.completeApplications),
		RunE:              s.connected(func(ctx context.Context, args []string) error { return s.rollback(ctx, o, args[0]) }),
	}
	cmd.Flags().Var(into("string", &o.to, verbatim), "to", "Name or revision of the successful run to go back to")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "Do not ask on a terminal")
	o.sync.bindManner(cmd)
	s.bindSubmit(cmd, &o.submit)
	return cmd
}

func (s *session) rollback(ctx context.Context, o *rollbackOptions, app string) error {
	template, err := o.sync.over(v1alpha1.SyncTemplate{})
	if err := cmp.Or(err, checkApplications([]string{app}), o.submit.check()); err != nil {
		return err
	}
	var runs []*v1alpha1.ApplicationSync
	var sequences []*v1alpha1.ApplicationSyncSequence
	// A write-back deploys nothing, so its commit is neither a target nor what is to be undone.
	if err := s.eachRun(ctx, app, []string{v1alpha1.SyncKind, v1alpha1.SequenceKind}, func(run runclient.Run) {
		if run.Sync != nil {
			runs = append(runs, run.Sync)
		} else {
			sequences = append(sequences, run.Sequence)
		}
	}); err != nil {
		return err
	}
	if _, name, err := parseRun(o.to); err == nil {
		o.to = name
	}
	target, err := rollback.Choose(runs, sequences, o.to)
	if err != nil {
		return fmt.Errorf("cannot roll back %s in namespace %s: %w", app, s.namespace, err)
	}

	revision := argocd.Abbreviate(target.Revisions...)
	s.talk().Printf("Rolling %s back to %s, %s.", app, revision, target.Source)
	if !o.yes && s.canAsk() {
		if err := s.confirm(ctx, "Go on?"); err != nil {
			return err
		}
	}
	pinTo(&template.SyncParameters, target.Revisions)
	run := syncOf("rollback", app, template)
	run.Spec().Reason = lifecycle.Clip("Rollback to "+revision+", "+target.Source, v1alpha1.MaxMessageLength)
	return s.submit(ctx, &o.submit, false, run)
}
