package writeback

import (
	"context"
	"encoding/json"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/git"
	"syncjob.argoproj.io/syncjob/internal/gitauth"
	"syncjob.argoproj.io/syncjob/internal/writeback"
)

// world implements writeback.World.
type world struct {
	*attempt
	ctx context.Context
	// origins has each Application as it was first read, so that all values come from one deployment.
	origins map[string]*argocd.Application
	opened  []*git.Repo
}

func (w *world) close() {
	for _, repo := range w.opened {
		repo.Close()
	}
}

func (w *world) Live(app *argocd.Application, resource argocd.Resource) (json.RawMessage, error) {
	return w.Executor.Live(w.ctx, app, resource)
}

func (w *world) Origin(name string, choice *v1alpha1.SourceRef) (origin writeback.Origin, err error) {
	if w.origins[name] == nil {
		if err := w.checkOrigin(w.ctx, name, false); err != nil {
			return origin, err
		}
		if w.origins[name], err = w.application(w.ctx, name); err != nil {
			return origin, err
		}
	}
	origin, commit, err := writeback.Deployed(w.origins[name], choice, w.run.Spec.Promotion)
	if err != nil {
		return origin, err
	}
	repo := w.repo
	if writeback.RepositoryKey(origin.Repository) != writeback.RepositoryKey(w.run.Status.Repository) {
		if repo, err = w.elsewhere(w.origins[name], origin.Place); err != nil {
			return origin, err
		}
	}
	origin.Tree = tree{w.ctx, repo, commit}
	return origin, repo.FetchCommit(w.ctx, commit)
}

// elsewhere opens another repository.
func (w *world) elsewhere(app *argocd.Application, place writeback.Place) (*git.Repo, error) {
	if err := w.checkOrigin(w.ctx, app.Name, true); err != nil {
		return nil, err
	}
	if err := w.checkRepository(w.ctx, app, place); err != nil {
		return nil, err
	}
	repo, _, err := w.open(w.ctx, writeback.Public(place.Repository), gitauth.Request{Project: app.Project})
	if err != nil {
		return nil, err
	}
	w.opened = append(w.opened, repo)
	_, err = repo.Refs(w.ctx) // The cache may hold what these credentials cannot read.
	return repo, err
}
