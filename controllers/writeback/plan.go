package writeback

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// plan is what a run would commit on top of some commit.
type plan struct {
	changes []vcs.Change
	// touched are the files that the run is about, changed or not.
	touched []string
	detours []*writeback.Detour
	texts   writeback.Texts
	// title and body are those of the pull request.
	title, body string
}

// draft returns the files that were touched even beside an error.
func (a *attempt) draft(ctx context.Context, parent string) (plan, error) {
	if a.run.Spec.Revert != "" {
		return a.draftRevert(ctx, parent)
	}
	files, err := writeback.NewWorkspace(tree{ctx, a.repo, parent})
	if err != nil {
		return plan{}, err
	}
	w := &world{attempt: a, ctx: ctx, parent: parent, origins: map[string]*argocd.Application{}, opened: map[string]otherRepo{}}
	defer w.close()
	changes, err := files.Resolve(a.run, a.places, w)
	if err != nil {
		return plan{touched: files.Touched()}, err
	}
	err = files.Apply(changes, a.places, w)
	return plan{changes: files.Changes(), touched: files.Touched(), detours: files.Detours(), texts: writeback.NewTexts(a.run, changes, a.places)}, err
}

func (a *attempt) draftRevert(ctx context.Context, parent string) (result plan, _ error) {
	commit := string(a.run.Spec.Revert)
	if held, err := a.repo.Contains(ctx, parent, commit); !held {
		return result, cmp.Or(err, writeback.Failf(v1alpha1.ReasonUnknownRevision, "the branch %s has no commit %s", a.run.Status.Branch, commit))
	}
	before, err := a.repo.Parent(ctx, commit)
	if err != nil {
		return result, err
	}
	if result.touched, err = a.repo.Changed(ctx, before, commit); err != nil {
		return result, err
	}
	result.texts = writeback.NewTexts(a.run, nil, nil)
	result.changes, err = a.repo.Revert(ctx, parent, commit)
	return result, err
}

// plan finds out what the run may commit on the tip, and what has changed beneath the commit of its open request.
func (a *attempt) plan(ctx context.Context) (err error) {
	if a.planned, err = a.checkedDraft(ctx); err != nil {
		return err
	}
	facts := &a.facts
	facts.Plan = &writeback.Planned{Touched: a.planned.touched}
	for _, change := range a.planned.changes {
		facts.Plan.Files = append(facts.Plan.Files, change.Path)
	}
	if facts.Request == nil || len(facts.Plan.Files) == 0 || !writeback.Sent(a.run, facts.Head) {
		return nil
	}
	if err := a.repo.FetchCommit(ctx, facts.Head); err != nil {
		return err
	}
	parent, err := a.repo.Parent(ctx, facts.Head)
	if facts.Plan.Behind = parent != facts.Tip; err == nil && facts.Plan.Behind {
		facts.Plan.Moved, err = a.repo.Changed(ctx, parent, facts.Tip)
	}
	return err
}

func (a *attempt) checkedDraft(ctx context.Context) (plan, error) {
	if err := cmp.Or(a.moved, a.checkRequester(ctx)); err != nil {
		return plan{}, err
	}
	// Only its status tells whether it is in Argo CD's own namespace, on which the name of its override file depends.
	if i := slices.IndexFunc(a.apps, func(app *argocd.Application) bool { return app.ControllerNamespace == "" }); i >= 0 {
		return plan{}, &writeback.WaitError{State: lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonNotCompared, "Waiting for Argo CD to compare Application %q for the first time.", a.apps[i].Name)}
	}
	result, draftErr := a.draft(ctx, a.facts.Tip)
	survey, err := a.survey(ctx, a.facts.Tip)
	if err != nil {
		return plan{}, err
	}
	if draftErr == nil {
		if err := survey.CheckDetours(result.detours, a.refs, a.run.Status.Branch); err != nil {
			return plan{}, err
		}
	}
	// An error tells of a file's content, so rights come first.
	if err := cmp.Or(a.checkFiles(ctx, survey, result.touched), draftErr); err != nil {
		return plan{}, err
	}
	if len(result.changes) > v1alpha1.MaxWriteBackFiles {
		return plan{}, writeback.Failf(v1alpha1.ReasonInvalidSpec, "%d files would change, and the limit is %d", len(result.changes), v1alpha1.MaxWriteBackFiles)
	}
	return result, a.checkPin(ctx, survey, a.facts.Tip)
}

func (a *attempt) list(ctx context.Context) ([]*argocd.Application, error) {
	all, err := a.Executor.List(ctx)
	return all, a.fromArgoCD(err, "the list of Applications")
}

func (a *attempt) survey(ctx context.Context, commit string) (*writeback.Survey, error) {
	all, err := a.list(ctx)
	if err != nil {
		return nil, err
	}
	return writeback.NewSurvey(tree{ctx, a.repo, commit}, a.run.Status.Repository, all)
}

func (a *attempt) promotion() v1alpha1.WriteBackPromotion {
	return ptr.Deref(a.run.Spec.Promotion, v1alpha1.WriteBackPromotion{})
}

// checkPin fails if a commit has others' changes to the Applications' sources since the pin.
func (a *attempt) checkPin(ctx context.Context, survey *writeback.Survey, commit string) error {
	promotion := a.promotion()
	pin := string(promotion.Pin)
	if pin == "" || pin == commit {
		return nil
	}
	if held, err := a.repo.Contains(ctx, commit, pin); !held {
		return cmp.Or(err, writeback.Failf(v1alpha1.ReasonBranchMoved, "the pinned commit %s is not on the branch %s", argocd.Abbreviate(pin), a.run.Status.Branch))
	}
	differing, diffErr := a.repo.Changed(ctx, pin, commit)
	log, logErr := a.repo.Log(ctx, pin, commit)
	if err := cmp.Or(diffErr, logErr); err != nil {
		return err
	}
	return survey.Moved(a.apps, promotion.Pin, writeback.Foreign(differing, log, promotion.Commits))
}
