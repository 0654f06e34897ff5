package writeback

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/git"
	"syncjob.argoproj.io/syncjob/internal/adapter/gitauth"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// The limits of status.repository and status.branch.
const (
	maxRepository = 1024
	maxBranch     = 256
)

// attempt is one visit to a run's repository.
type attempt struct {
	*pass
	session *session
	// steady is not ended by the run's cancel or timeout: a push or a merge that is cut short has an unknown outcome.
	steady context.Context

	// apps are the run's, and places has one entry for each of its changes.
	apps   []*argocd.Application
	places []writeback.Place
	// adrift says why the Applications no longer lead to where the run has sent a commit.
	adrift error

	access gitauth.Access
	repo   *git.Repo
	refs   vcs.Refs
	// tip is the commit to build on.
	tip string
	// informed is true once it is known what has become of the commits that were sent.
	informed bool
}

func (a *attempt) land(ctx context.Context) (err error) {
	status := &a.run.Status
	if a.adrift = a.locate(ctx); a.adrift != nil {
		if _, waits := errors.AsType[*holdError](a.adrift); len(status.Candidates) == 0 || (waits && status.Stop == nil) {
			return a.adrift
		}
	}
	if a.run.Spec.PullRequest == nil && status.Stop == nil {
		unlock := a.memory.lock(status.Repository)
		if unlock == nil {
			a.wakeIn(0)
			return nil
		}
		defer unlock()
	}
	request := gitauth.Request{Namespace: a.run.Namespace, Secret: a.run.Spec.SecretName}
	if len(a.apps) > 0 {
		request.Project = a.apps[0].Project
	}
	if a.repo, a.access, err = a.open(ctx, status.Repository, request); err != nil {
		return err
	}
	defer a.repo.Close()
	if err := a.fetch(ctx); err != nil {
		return err
	}
	if a.run.Spec.PullRequest != nil {
		return a.propose(ctx)
	}
	return a.push(ctx)
}

// locate finds the repository, and checks that it may be contacted.
func (a *attempt) locate(ctx context.Context) (err error) {
	apps := writeback.Apps{}
	for _, name := range a.run.Spec.Applications() {
		if apps[name], err = a.application(ctx, name); err != nil {
			return err
		}
		a.apps = append(a.apps, apps[name])
	}
	if a.places, err = writeback.Places(&a.run.Spec, apps); err != nil {
		return err
	}
	for i, changes := range a.run.Spec.AllChanges() {
		if err := a.checkRepository(ctx, apps[changes.Application], a.places[i]); err != nil {
			return err
		}
	}
	remote, err := vcs.ParseRemote(deployed.PublicURL(a.places[0].Repository))
	if err != nil {
		return err
	}
	return a.record(&a.run.Status.Repository, remote.String(), "repository", maxRepository)
}

func (a *attempt) application(ctx context.Context, name string) (*argocd.Application, error) {
	app, err := a.Executor.Get(ctx, types.NamespacedName{Namespace: a.run.Namespace, Name: name}, "")
	return app, a.fromArgoCD(err, "the Application %q", name)
}

// record sets where the run writes. That cannot change once it has sent a commit.
func (a *attempt) record(field *string, value, what string, limit int) error {
	switch {
	case len(value) > limit:
		return writeback.Failf(v1alpha1.ReasonInvalidSpec, "the name of the %s has more than %d characters", what, limit)
	case *field != value && len(a.run.Status.Candidates) > 0:
		return writeback.Failf(v1alpha1.ReasonSourcesChanged, "the Application has moved to another %s meanwhile", what)
	default:
		*field = value
		return nil
	}
}

func (a *attempt) open(ctx context.Context, repoURL string, request gitauth.Request) (_ *git.Repo, access gitauth.Access, err error) {
	if request.Remote, err = vcs.ParseRemote(repoURL); err != nil {
		return nil, access, err
	}
	if access, err = a.Credentials.Find(ctx, request); err != nil {
		return nil, access, err
	}
	repo, err := a.Git.Open(request.Remote, access.Git)
	return repo, access, err
}

// fetch finds the branch, and gets its tip.
func (a *attempt) fetch(ctx context.Context) (err error) {
	if a.refs, err = a.repo.Refs(ctx); err != nil {
		return err
	}
	status, base := &a.run.Status, ""
	if a.adrift == nil {
		var branch string
		if branch, base, a.adrift = writeback.Branch(&a.run.Spec, a.places, a.refs); a.adrift == nil {
			a.adrift = cmp.Or(vcs.ValidBranch(branch), a.record(&status.Branch, branch, "branch", maxBranch))
		}
	}
	if a.adrift != nil {
		if len(status.Candidates) == 0 {
			return a.adrift
		}
		base = status.Branch
	}
	if a.tip = a.refs.Branches[base]; a.tip == "" {
		return nil
	}
	return a.repo.FetchCommit(ctx, a.tip)
}

// tree implements writeback.Tree.
type tree struct {
	ctx    context.Context
	repo   *git.Repo
	commit string
}

func (t tree) Read(name string) ([]byte, bool, error) { return t.repo.Read(t.ctx, t.commit, name) }
func (t tree) List() ([]vcs.Entry, error)             { return t.repo.List(t.ctx, t.commit) }
