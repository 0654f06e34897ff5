package forge

import (
	"context"
	"errors"
	"sync"

	"code.gitea.io/sdk/gitea"
	"golang.org/x/sync/semaphore"
)

// giteaLabelTurns has a semaphore for each repository. Gitea lets labels share a name, so runs that start together would
// each create their own.
var giteaLabelTurns sync.Map

func (g *giteaAPI) label(ctx context.Context, number int64, names []string) error {
	stored, _ := giteaLabelTurns.LoadOrStore(g.api.String()+"/"+g.path(), semaphore.NewWeighted(1))
	turn := stored.(*semaphore.Weighted)
	if err := turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer turn.Release(1)
	sdk, ids := g.sdk(ctx), make([]int64, len(names))
	for i, name := range names {
		label, err := g.ensureLabel(sdk, name)
		if err != nil {
			return err
		}
		ids[i] = label.ID
	}
	_, _, err := sdk.AddIssueLabels(g.owner, g.name, number, gitea.IssueLabelsOption{Labels: ids})
	return err
}

// ensureLabel looks in the repository, then in its organization, and otherwise creates the label.
func (g *giteaAPI) ensureLabel(sdk *gitea.Client, name string) (*gitea.Label, error) {
	named := func(label *gitea.Label) bool { return label.Name == name }
	// These lists have no link to the next page.
	label, err := search(func(page int) ([]*gitea.Label, bool, error) {
		labels, _, err := sdk.ListRepoLabels(g.owner, g.name, gitea.ListLabelsOptions{ListOptions: giteaPage(page)})
		return labels, true, err
	}, named)
	if err != nil || label != nil {
		return label, err
	}
	label, err = search(func(page int) ([]*gitea.Label, bool, error) {
		labels, _, err := sdk.ListOrgLabels(g.owner, gitea.ListOrgLabelsOptions{ListOptions: giteaPage(page)})
		return labels, true, err
	}, named)
	// The owner may be a user, or the token may not read organizations.
	if label == nil && (err == nil || errors.Is(err, ErrNotFound) || errors.Is(err, ErrDenied)) {
		label, _, err = sdk.CreateLabel(g.owner, g.name, gitea.CreateLabelOption{Name: name, Color: "#ededed"})
	}
	return label, err
}
