package writeback

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/git"
	"syncjob.argoproj.io/syncjob/internal/adapter/gitauth"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/decide/writeback"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// world implements writeback.World.
type world struct {
	*attempt
	ctx context.Context
	// parent is the commit that the changes are made on.
	parent string
	// origins has each Application as it was first read, so that all values come from one deployment.
	origins map[string]*argocd.Application
	opened  map[string]otherRepo
	all     []*argocd.Application
}

type otherRepo struct {
	*git.Repo
	refs vcs.Refs
}

func (w *world) close() {
	for _, repo := range w.opened {
		repo.Close()
	}
}

func (w *world) Live(app *argocd.Application, resource argocd.Resource) (json.RawMessage, error) {
	return w.Executor.Live(w.ctx, app, resource)
}

func (w *world) History(app *argocd.Application, base string) (writeback.History, error) {
	base, err := w.repo.Expand(w.ctx, base)
	if err != nil {
		return writeback.History{}, err
	}
	history := writeback.History{Base: tree{w.ctx, w.repo, base}}
	if err := w.repo.FetchCommit(w.ctx, base); err != nil {
		return history, err
	}
	log, logErr := w.repo.Log(w.ctx, base, w.parent)
	runs, listErr := runindex.WriteBacks(w.ctx, w.Client, client.InNamespace(w.run.Namespace))
	marked, markedErr := w.repo.WithTrailer(w.ctx, base, w.parent, writeback.CapturedTrailer, string(app.UID))
	own := slices.Concat(w.promotion().Commits, writeback.Captures(runs, app))
	for _, entry := range log {
		if entry.Parent != "" && (marked[entry.SHA] || slices.Contains(own, v1alpha1.CommitSHA(entry.SHA))) {
			history.Own = append(history.Own, writeback.Commit{Before: tree{w.ctx, w.repo, entry.Parent}, After: tree{w.ctx, w.repo, entry.SHA}})
		}
	}
	return history, cmp.Or(logErr, listErr, markedErr)
}

func (w *world) Origin(name string, choice *v1alpha1.SourceRef) (origin writeback.Origin, err error) {
	if w.origins[name] == nil {
		if w.origins[name], err = w.readOrigin(name); err != nil {
			return origin, err
		}
	}
	origin, err = writeback.Deployed(w.origins[name], choice, w.run.Spec.Promotion)
	if err != nil {
		return origin, err
	}
	origin.Tree, err = w.Files(w.origins[name], origin.Place)
	return origin, err
}

// readOrigin adds the sequences' verdicts to an Application's record. They are stored a second late, and a pipeline may
// copy as soon as its sequence has ended.
func (w *world) readOrigin(name string) (*argocd.Application, error) {
	if err := w.checkOrigin(w.ctx, name, false); err != nil {
		return nil, err
	}
	app, err := w.application(w.ctx, name)
	if err != nil {
		return nil, err
	}
	judged := *app
	sequences, err := runindex.Sequences(w.ctx, w.Client, client.InNamespace(w.run.Namespace))
	for _, judge := range sequences {
		judged.Deployed = sequence.WithVerdict(judged.Deployed, judge, name)
	}
	return &judged, err
}

func (w *world) Applications() (_ []*argocd.Application, err error) {
	if w.all == nil {
		w.all, err = w.list(w.ctx)
	}
	return w.all, err
}

func (w *world) Files(app *argocd.Application, place writeback.Place) (writeback.Tree, error) {
	repo, err := w.repository(app, place)
	if err != nil {
		return nil, fmt.Errorf("reading source %s of Application %q: %w", writeback.RepositoryKey(place.Repository), app.Name, err)
	}
	commit := place.Commit(repo.refs)
	if commit == "" { // The Application may fail to render for want of this very change.
		if commit, err = repo.Tag(w.ctx, place.Tracked); err != nil {
			return nil, err
		}
	}
	if commit == "" {
		return nil, &writeback.WaitError{State: lifecycle.Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonNotCompared,
			"Waiting for Argo CD to resolve %q of Application %q.", place.Tracked, app.Name)}
	}
	return tree{w.ctx, repo.Repo, commit}, repo.FetchCommit(w.ctx, commit)
}

// repository opens each of an Application's repositories once.
func (w *world) repository(app *argocd.Application, place writeback.Place) (repo otherRepo, err error) {
	key := writeback.RepositoryKey(place.Repository)
	if key == writeback.RepositoryKey(w.run.Status.Repository) {
		return otherRepo{w.repo, w.refs}, nil
	}
	if key = app.Name + " " + key; w.opened[key].Repo != nil {
		return w.opened[key], nil
	}
	if err := w.checkOrigin(w.ctx, app.Name, true); err != nil {
		return repo, err
	}
	if err := w.checkRepository(w.ctx, app, place); err != nil {
		return repo, err
	}
	remote, err := vcs.ParseRemote(deployed.PublicURL(place.Repository))
	if err != nil {
		return repo, err
	}
	if repo.Repo, _, err = w.open(w.ctx, gitauth.Request{Remote: remote, Project: app.Project}); err != nil {
		return repo, err
	}
	// The cache may hold what these credentials cannot read.
	if repo.refs, err = repo.Refs(w.ctx); err != nil {
		repo.Close()
		return repo, err
	}
	w.opened[key] = repo
	return repo, nil
}

// tree implements writeback.Tree.
type tree struct {
	ctx    context.Context
	repo   *git.Repo
	commit string
}

func (t tree) Read(name string) ([]byte, bool, error) { return t.repo.Read(t.ctx, t.commit, name) }
func (t tree) List() ([]vcs.Entry, error)             { return t.repo.List(t.ctx, t.commit) }
