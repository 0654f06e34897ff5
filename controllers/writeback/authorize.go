package writeback

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// check puts questions about rights in a namespace. denial says what the requester lacks, or is empty.
func (a *attempt) check(ctx context.Context, namespace string, denial func(*access.Rights) string) error {
	rights, err := a.Authorizer.Rights(ctx)
	if err != nil {
		return err
	}
	var lacks string
	// Unavailable reports any other error.
	if err := a.Authorizer.Decide(ctx, namespace, rights, func() { lacks = denial(rights) }); apierrors.IsForbidden(err) && namespace != a.run.Namespace {
		return writeback.Failf(v1alpha1.ReasonPermissionDenied, "%s, as far as the controller can tell: it may not check rights in that namespace", lacks)
	}
	status := &a.run.Status.RunStatus
	switch state := cmp.Or(rights.Admit(a.run, status, v1alpha1.PhaseRunning), rights.Unavailable(status, v1alpha1.PhaseRunning)); {
	case state != nil && state.Phase.Finished():
		return writeback.Failf(state.Reason, "%s", state.Message)
	case state != nil:
		return &writeback.WaitError{State: *state}
	case lacks != "":
		return writeback.Failf(v1alpha1.ReasonPermissionDenied, "%s", lacks)
	default:
		return nil
	}
}

func (a *attempt) checkRepository(ctx context.Context, place writeback.Place) error {
	app := place.App
	allowed, err := a.Executor.SourceRepos(ctx, app)
	switch {
	case err != nil:
		return a.fromArgoCD(err, "the project %q", app.Project)
	case !argocd.RepositoryAllowed(allowed, place.Repository):
		return writeback.Failf(v1alpha1.ReasonRepositoryNotAllowed, "the repository is not among the sourceRepos of project %q", app.Project)
	case !a.Allowed.Reaches(place):
		return writeback.Failf(v1alpha1.ReasonRepositoryNotAllowed,
			"the repository is none of the sources of Application %q; the operator can allow it with --write-back-allow", app.Name)
	default:
		return nil
	}
}

// checkFiles asks for the right to every Application that the files could change.
func (a *attempt) checkFiles(ctx context.Context, survey *writeback.Survey, names []string) error {
	holders, err := survey.Holders(a.apps, a.repo.refs, a.run.Status.Branch, names)
	if err != nil {
		return err
	}
	owners, byNamespace := slices.Clone(a.apps), map[string][]writeback.Holder{}
	for _, holder := range holders {
		byNamespace[holder.App.Namespace] = append(byNamespace[holder.App.Namespace], holder)
		if a.run.Spec.Revert != "" { // A revert names one Application, and the commit may have been for several.
			owners = append(owners, holder.App)
		}
	}
	if err := writeback.CheckOwnership(owners, a.Allowed, a.run.Status.Repository, names); err != nil {
		return err
	}
	user := a.run.Spec.RequestedBy
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		if err := a.check(ctx, namespace, func(rights *access.Rights) string {
			for _, holder := range byNamespace[namespace] {
				shared := fmt.Sprintf("%s is also in the sources of Application %s", holder.What, holder.App.NamespacedName)
				// Admission has checked an anonymous caller only in the run's own namespace.
				if rights != nil && user == nil && namespace != a.run.Namespace {
					return shared + ", so the run needs spec.requestedBy"
				}
				if !rights.May(user, v1alpha1.VerbWriteBack, access.Applications, holder.App.Name) {
					return fmt.Sprintf("%s, on which %q lacks the verb writeback", shared, user.Username)
				}
			}
			return ""
		}); err != nil {
			return err
		}
	}
	return nil
}

func (a *attempt) checkOrigin(ctx context.Context, app string, otherRepository bool) error {
	return a.check(ctx, a.run.Namespace, func(rights *access.Rights) string {
		return rights.CopyDenial(a.run.Spec.RequestedBy, app, otherRepository)
	})
}
