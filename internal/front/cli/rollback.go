package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/rollback"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

type rollbackOptions struct {
	sync   syncFlags
	submit submitFlags
	to     string
	yes    bool
}

func (p *plugin) rollbackCommand() *cobra.Command {
	o := &rollbackOptions{}
	cmd := &cobra.Command{
		Use:   "rollback APP",
		Short: "Sync an Application to the revision that it had before",
		Long: "Sync an Application to its newest earlier deployment that was complete, failed no health check or gate, and was not rolled back.\n" +
			"After a failed or partial sync, that is the last good revision. A second rollback goes further back. On a terminal you are asked to confirm.\n" +
			"It refuses if the Application's sources, parameters or destination differ from those of that deployment.\n" +
			"What the bad revision added is deleted only with --prune. Git is not changed, so the next sync of the branch brings that revision back.\n\n" + exitCodesHelp,
		Example: `  kubectl syncjob rollback shop-prod --prune
  kubectl syncjob rollback shop-prod --to 39ad733`,
		Args:              arguments("an Application", 1, 1),
		ValidArgsFunction: onlyFirst(p.completeApplications),
		RunE:              p.connected(func(ctx context.Context, args []string) error { return p.rollback(ctx, o, args[0]) }),
	}
	cmd.Flags().Var(nonEmpty("string", &o.to), "to", "Run or revision to go back to, from those that status APP lists; it may be one that was rolled back")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "Do not ask on a terminal")
	o.sync.bindOptions(cmd)
	p.bindSubmit(cmd, &o.submit)
	return cmd
}

func (p *plugin) rollback(ctx context.Context, o *rollbackOptions, app string) error {
	template, err := o.sync.over(v1alpha1.SyncTemplate{})
	if err := cmp.Or(err, checkApplications([]string{app}), o.submit.check()); err != nil {
		return err
	}
	target, record, err := p.rollbackTarget(ctx, app, o.to)
	if err != nil {
		return fmt.Errorf("cannot roll back %s in namespace %s: %w", app, p.namespace, err)
	}
	if obstacle := rollback.Obstacle(record, target); obstacle != "" {
		return fmt.Errorf("cannot roll back %s to %s: %s\n"+
			"A rollback changes only the revision, so it would not restore what ran then. Nothing was synced.\n"+
			"To go back, set the Application's spec as it was, and run this again. Argo CD keeps the sources of its own syncs in status.history.\n"+
			"If the difference is harmless, sync that revision with the present spec: %s",
			app, deployed.Describe(target), obstacle, p.hint(append([]string{"sync", app}, revisionFlags(target.Revisions, len(record.Application.Sources))...)...))
	}

	way := rollback.Describe(target)
	p.commentary().Printf("Rolling %s back to %s.", app, way)
	if !o.yes && p.canAsk() {
		if err := p.confirm(ctx, "Go on?"); err != nil {
			return err
		}
	}
	pinTo(&template.SyncParameters, target.Revisions)
	run := syncOf("rollback", app, template)
	// The spec may change while the run waits, or may have changed since the record was stored.
	run.Sync.Spec.ConfigurationDigest = record.Application.Digest
	run.Spec().Reason = lifecycle.Clip("Rollback to "+way, v1alpha1.MaxMessageLength)
	return p.submit(ctx, &o.submit, run)
}

// rollbackTarget returns the deployment to go back to, and the record that it is from.
func (p *plugin) rollbackTarget(ctx context.Context, app, to string) (*v1alpha1.Deployment, deployed.Record, error) {
	// The Application is only fresher than the record. The caller may not read it, and it may be in another cluster.
	live, _ := p.applications("").Get(ctx, types.NamespacedName{Namespace: p.namespace, Name: app}, "")
	records, err := p.records(ctx, map[string]*argocd.Application{app: live})
	if err != nil || len(records) == 0 {
		return nil, deployed.Record{}, cmp.Or(err, rollback.ErrNoRecord)
	}
	facts := rollback.Facts{Record: records[0].Status, Recent: records[0].recent}
	if _, name, err := parseRun(to); err == nil {
		to = name
		if named, err := p.client.Get(ctx, v1alpha1.SyncKind, p.namespace, name); err == nil && named.Sync.Spec.Application == app {
			facts.Named = named.Sync
		} else if err != nil && !runclient.Absent(err) {
			return nil, facts.Record, err
		}
	}
	target, err := rollback.Choose(facts, to)
	return target, facts.Record, err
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
