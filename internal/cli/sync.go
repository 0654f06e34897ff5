package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/runclient"
)

type syncOptions struct {
	sync      syncFlags
	submit    submitFlags
	selector  labels.Selector
	notBefore *time.Time
}

func (s *session) syncCommand() *cobra.Command {
	o := &syncOptions{}
	cmd := &cobra.Command{
		Use:   "sync (APP... | -l SELECTOR)",
		Short: "Sync Applications, and wait for the result",
		Long:  "Sync Applications side by side, each as a run of its own, and wait for the result.\n\n" + exitCodesHelp,
		Example: `  kubectl syncjob sync shop-dev --prune
  kubectl syncjob sync shop-prod --revision v1.4.2 --reason "hotfix" --timeout 5m
  kubectl syncjob sync shop-prod --resource apps:Deployment:web --dry-run
  kubectl syncjob sync -l team=shop,env=dev`,
		ValidArgsFunction: s.completeApplications,
		RunE:              s.connected(func(ctx context.Context, args []string) error { return s.sync(ctx, o, args) }),
	}
	cmd.Flags().VarP(parsed{"selector", o.addSelector}, "selector", "l", "Sync the Applications that have these labels")
	o.sync.bindContent(cmd)
	o.sync.bindManner(cmd)
	cmd.Flags().Var(optional("time", &o.notBefore, parseTime(time.Now(), 1)), "not-before", "Earliest start: a time with its zone, or a duration from now")
	s.bindSubmit(cmd, &o.submit)
	return cmd
}

// addSelector narrows the selector. If the last -l won, as in kubectl, it would sync more than was asked for.
func (o *syncOptions) addSelector(text string) error {
	requirements, err := labels.ParseToRequirements(text)
	if o.selector == nil {
		o.selector = labels.NewSelector()
	}
	o.selector = o.selector.Add(requirements...)
	return err
}

func (s *session) sync(ctx context.Context, o *syncOptions, apps []string) error {
	if (len(apps) > 0) == (o.selector != nil) {
		return errors.New("name the Applications or give -l, but not both")
	}
	template, err := o.sync.over(v1alpha1.SyncTemplate{})
	if err != nil {
		return err
	}
	if o.selector != nil {
		switch apps, err = s.applications("").Select(ctx, s.namespace, o.selector); {
		case errors.Is(err, argocd.ErrDenied), apierrors.IsNotFound(err): // With the api executor, they can be in another cluster.
			return s.syncBySequence(ctx, o, template)
		case err != nil:
			return fmt.Errorf("listing the Applications: %w", err)
		case len(apps) == 0:
			return fmt.Errorf("no Application in namespace %s matches %s", s.namespace, o.selector)
		}
	}
	if err := checkApplications(apps); err != nil {
		return err
	}
	var runs []runclient.Run
	for _, app := range apps {
		run := syncOf("sync", app, template)
		if o.notBefore != nil {
			run.Sync.Spec.NotBefore = &metav1.Time{Time: *o.notBefore}
		}
		runs = append(runs, run)
	}
	return s.submit(ctx, &o.submit, len(apps) > 1 || o.selector != nil, runs...)
}

// syncBySequence leaves the selector to the controller, for a user who cannot list Applications.
func (s *session) syncBySequence(ctx context.Context, o *syncOptions, template v1alpha1.SyncTemplate) error {
	if o.notBefore != nil {
		return errors.New("you cannot list Applications, so -l needs a sequence, which has no --not-before; name the Applications")
	}
	selector, err := stepSelector(o.selector)
	if err != nil {
		return err
	}
	s.err.Printf("You cannot list Applications here, so a sequence of one step will select them.")
	run := &v1alpha1.ApplicationSyncSequence{}
	run.GenerateName = "sync-"
	// One step has no order for auto-sync to break.
	run.Spec.SequenceDefinition = v1alpha1.SequenceDefinition{Steps: []v1alpha1.Step{{Name: "sync", Selector: selector}}, Sync: &template, AllowAutoSync: new(true)}
	return s.submit(ctx, &o.submit, true, runclient.Run{Sequence: run})
}

func stepSelector(selector labels.Selector) (*v1alpha1.Selector, error) {
	operators := map[selection.Operator]metav1.LabelSelectorOperator{
		selection.Equals: metav1.LabelSelectorOpIn, selection.DoubleEquals: metav1.LabelSelectorOpIn, selection.In: metav1.LabelSelectorOpIn,
		selection.NotEquals: metav1.LabelSelectorOpNotIn, selection.NotIn: metav1.LabelSelectorOpNotIn,
		selection.Exists: metav1.LabelSelectorOpExists, selection.DoesNotExist: metav1.LabelSelectorOpDoesNotExist,
	}
	requirements, _ := selector.Requirements()
	converted := &v1alpha1.Selector{}
	for _, requirement := range requirements {
		expression := v1alpha1.Requirement{Key: requirement.Key(), Operator: string(operators[requirement.Operator()])}
		if expression.Operator == "" {
			return nil, fmt.Errorf("a sequence cannot select by %s; use =, !=, in or notin", requirement.String())
		}
		for _, value := range slices.Sorted(slices.Values(requirement.ValuesUnsorted())) {
			expression.Values = append(expression.Values, v1alpha1.LabelValue(value))
		}
		converted.MatchExpressions = append(converted.MatchExpressions, expression)
	}
	return converted, nil
}
