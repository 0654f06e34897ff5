package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/rollback"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

type rollbackOptions struct {
	sync     syncFlags
	submit   submitFlags
	delivery deliveryFlags
	selector labels.Selector
	to       string

	yes, list, revert bool
}

func (o *rollbackOptions) dryRun() bool {
	return o.sync.template.DryRun != nil && *o.sync.template.DryRun
}

func (p *plugin) rollbackCommand() *cobra.Command {
	o := &rollbackOptions{}
	cmd := &cobra.Command{
		Use:   "rollback (APP... | -l SELECTOR)",
		Short: "Sync Applications to the last different version that was good",
		Long: "Sync each Application to its newest earlier deployment that has other manifests than the present one, and was good:\n" +
			"under no commit have those manifests failed a health check or a gate, or been rolled back, unless they have passed since.\n" +
			"A second rollback goes further back. It first shows the images that it will restore, and on a terminal asks you to confirm.\n" +
			"Nothing is synced unless all the Applications can be rolled back. One cannot if its sources, parameters or destination have changed since.\n" +
			"What the bad version added is deleted only with --prune. Without --revert, the next sync of the branch brings that version back.\n" +
			"With it, a write-back then reverts the commit or sets the images back, and the branch is rendered to check that it has.\n" +
			"After an earlier rollback, --revert without --to only does that, and syncs nothing.\n\n" + exitCodesHelp,
		Example: `  kubectl syncjob rollback shop-prod --prune
  kubectl syncjob rollback shop-prod --list
  kubectl syncjob rollback shop-prod --to shop:1.4.1
  kubectl syncjob rollback -l app.kubernetes.io/name=shop,env=prod --revert --pull-request`,
		ValidArgsFunction: p.completeApplications,
	}
	cmd.RunE = p.connected(func(ctx context.Context, args []string) error {
		if err := o.check(cmd.Flags(), args); err != nil {
			return err
		}
		return p.rollback(ctx, o, args)
	})
	flags := cmd.Flags()
	selectorFlag(cmd, &o.selector, "Roll back the Applications that have these labels")
	flags.Var(nonEmpty("string", &o.to), "to", "Any deployment that --list shows, good or not, by its position, run, revision or image")
	flags.BoolVar(&o.list, "list", false, "Only list the deployments on record")
	flags.BoolVarP(&o.yes, "yes", "y", false, "Do not ask on a terminal")
	flags.BoolVar(&o.revert, "revert", false, "Then take the bad version out of Git; this needs the verb writeback")
	cmd.MarkFlagsMutuallyExclusive("list", "to")
	cmd.MarkFlagsMutuallyExclusive("list", "revert")
	o.delivery.bind(cmd)
	o.sync.bindOptions(cmd)
	p.bindSubmit(cmd, &o.submit)
	return cmd
}

func (o *rollbackOptions) check(flags *pflag.FlagSet, apps []string) error {
	switch {
	case (len(apps) > 0) == (o.selector != nil):
		return errors.New("name the Applications or give -l, but not both")
	case o.revert && o.submit.async:
		return errors.New("--revert writes to Git once the rollback has succeeded, so it cannot go with --async")
	}
	_, err := o.sync.over(v1alpha1.SyncTemplate{})
	return cmp.Or(err, checkApplications(apps), o.submit.check(),
		needs(flags, o.revert, "--revert", "message", "author", "sign-off", "sign", "secret", "pull-request"), o.delivery.check(flags))
}

func (p *plugin) rollback(ctx context.Context, o *rollbackOptions, apps []string) (err error) {
	o.submit.asList = len(apps) != 1
	if o.selector != nil {
		if apps, err = p.recordedApplications(ctx, o.selector); err != nil {
			return err
		}
	}
	all, err := p.rollbackFacts(ctx, apps, o.to)
	if err != nil {
		return err
	}
	if o.list {
		return p.listDeployments(ctx, all, o.submit.asList)
	}
	plans, err := p.planRollbacks(ctx, o, all)
	if err == nil && o.revert {
		err = p.planReverts(ctx, o, plans)
	}
	if err != nil {
		return err
	}
	var runs []runclient.Run
	for _, plan := range plans {
		if !plan.Stays {
			runs = append(runs, o.syncOf(plan))
		}
		p.showRollback(o, plan)
	}
	if !o.yes && p.canAsk() {
		if err := p.confirm(ctx, "Go on?"); err != nil {
			return err
		}
	}
	if o.revert && !o.dryRun() {
		return p.rollBackAndRevert(ctx, o, plans, runs)
	}
	if len(runs) == 0 {
		return p.printRuns(nil, true)
	}
	return p.submit(ctx, &o.submit, runs...)
}

func (p *plugin) listDeployments(ctx context.Context, all []rollback.Facts, asList bool) error {
	records := make([]*v1alpha1.ApplicationDeployment, len(all))
	differ, stop := p.differs(ctx, choicePatience)
	defer stop()
	sideBySide(len(all), func(i int) {
		all[i].Diff = differ(all[i].App)
		records[i] = &v1alpha1.ApplicationDeployment{Status: rollback.Rendered(all[i])}
		records[i].Namespace, records[i].Name = p.namespace, all[i].App
	})
	var lines []screen.Line
	for _, record := range records {
		preferred := -1
		if good, _ := deployed.LastGood(record.Status); good != nil {
			preferred = rollback.Position(record.Status, good)
		}
		table := view.RollbackTargets(record.Name, record.Status, preferred, p.layout())
		if len(lines) > 0 && len(table) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, table...)
	}
	p.printList("deployments of those Applications", lines)
	return cmp.Or(ctx.Err(), printObjects(p, records, asList))
}

// planRollbacks returns a plan for each Application, or every refusal.
func (p *plugin) planRollbacks(ctx context.Context, o *rollbackOptions, all []rollback.Facts) ([]*rollback.Plan, error) {
	plans, errs := make([]*rollback.Plan, len(all)), make([]error, len(all))
	differ, stop := p.differs(ctx, choicePatience)
	defer stop()
	sideBySide(len(all), func(i int) {
		facts := all[i]
		facts.Diff = differ(facts.App)
		plans[i], errs[i] = p.planRollback(o, facts)
		// The run would say so too, but only after the others have started.
		if live := facts.Live; errs[i] == nil && len(all) > 1 && live != nil && live.AutoSync && !o.dryRun() &&
			!slices.Equal(plans[i].To.Revisions, live.Compared.Revisions) {
			errs[i] = fmt.Errorf("cannot roll back %s: it has auto-sync on, which would undo that at once; turn it off first", facts.App)
		}
	})
	return plans, cmp.Or(ctx.Err(), refusal(errs))
}

// refusal joins the reasons for which Applications cannot be rolled back. It is nil if there are none.
func refusal(errs []error) error {
	err := errors.Join(errs...)
	switch {
	case err == nil:
		return nil
	case len(errs) == 1:
		return fmt.Errorf("%w\nNothing was synced.", err) //nolint:revive,staticcheck // It is shown as it is.
	default:
		return fmt.Errorf("%w\nNothing was synced, on any of the %d Applications.", err, len(errs)) //nolint:revive,staticcheck // It is shown as it is.
	}
}

func (p *plugin) planRollback(o *rollbackOptions, facts rollback.Facts) (*rollback.Plan, error) {
	if o.revert && o.to == "" {
		if plan := rollback.Stay(facts); plan != nil {
			return plan, nil
		}
	}
	to := o.to
	if _, name, err := parseRun(to); err == nil {
		to = name
	}
	plan, err := rollback.Choose(facts, to)
	if err != nil {
		return nil, fmt.Errorf("cannot roll back %s in namespace %s: %w", facts.App, p.namespace, err)
	}
	if obstacle := rollback.Obstacle(plan.Record, plan.To); obstacle != "" {
		return nil, fmt.Errorf("cannot roll back %s to %s: %s\n"+
			"A rollback changes only the revision, so it would not restore what ran then.\n"+
			"To go back, set the Application's spec as it was, and run this again. Argo CD keeps the sources of its own syncs in status.history.\n"+
			"If the difference is harmless, sync that revision with the present spec: %s", facts.App, deployed.Describe(plan.To), obstacle,
			p.hint(append([]string{"sync", facts.App}, revisionFlags(plan.To.Revisions, len(plan.Record.Application.Sources))...)...))
	}
	return plan, nil
}

func (o *rollbackOptions) syncOf(plan *rollback.Plan) runclient.Run {
	template, _ := o.sync.over(v1alpha1.SyncTemplate{}) // The flags have been checked.
	pinTo(&template.SyncParameters, plan.To.Revisions)
	run := syncOf("rollback", plan.App, template)
	// The spec may change while the run waits, or may have changed since the record was stored.
	run.Sync.Spec.ConfigurationDigest = plan.Record.Application.Digest
	run.Spec().Reason = lifecycle.Clip("Rollback to "+rollback.Describe(plan.To), v1alpha1.MaxMessageLength)
	return run
}

func (p *plugin) showRollback(o *rollbackOptions, plan *rollback.Plan) {
	var lines []string
	if plan.Stays {
		p.commentary().Printf("%s is rolled back already, to %s, and is not synced again. To go further back, give --to.", plan.App, rollback.Describe(plan.To))
	} else {
		p.commentary().Printf("Rolling %s back to %s.", plan.App, rollback.Describe(plan.To))
		lines = plan.Effects()
	}
	if o.revert {
		lines = append(lines, o.describeRevert(plan))
	}
	for _, line := range lines {
		p.commentary().Printf("  %s", line)
	}
}

// revisionFlags returns the flags with which sync takes these revisions. They fit only the same number of sources.
func revisionFlags(revisions []string, sources int) (flags []string) {
	switch {
	case len(revisions) != sources:
		return []string{"--revisions", "REVISION", "--source-positions", "POSITION"}
	case sources == 1:
		return []string{"--revision", revisions[0]}
	}
	for i, revision := range revisions {
		flags = append(flags, "--revisions", revision, "--source-positions", strconv.Itoa(i+1))
	}
	return flags
}
