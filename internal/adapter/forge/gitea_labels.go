package forge

import (
	"context"
	"errors"
	"sync"

	"code.gitea.io/sdk/gitea"
)

// giteaLabelTurns has a channel for each repository, which one caller at a time can send to. Gitea lets labels share a
// name, so runs that start together would each create their own.
var giteaLabelTurns sync.Map

func (g *giteaAPI) label(ctx context.Context, number int64, labels []string) error {
	ids, err := g.labelIDs(ctx, labels)
	if err != nil {
		return err
	}
	_, _, err = g.sdk(ctx).AddIssueLabels(g.owner, g.name, number, gitea.IssueLabelsOption{Labels: ids})
	return err
}

func (g *giteaAPI) labelIDs(ctx context.Context, names []string) ([]int64, error) {
	stored, _ := giteaLabelTurns.LoadOrStore(g.api.String()+"/"+g.path(), make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	sdk := g.sdk(ctx)
	known, err := g.existingLabels(sdk, names)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, name := range names {
		label := known[name]
		if label == nil {
			if label, _, err = sdk.CreateLabel(g.owner, g.name, gitea.CreateLabelOption{Name: name, Color: "#ededed"}); err != nil {
				return nil, err
			}
		}
		ids = append(ids, label.ID)
	}
	return ids, nil
}

// existingLabels looks in the repository, then in its organization.
func (g *giteaAPI) existingLabels(sdk *gitea.Client, names []string) (map[string]*gitea.Label, error) {
	known := map[string]*gitea.Label{}
	complete := func(label *gitea.Label) bool {
		if known[label.Name] == nil {
			known[label.Name] = label
		}
		for _, name := range names {
			if known[name] == nil {
				return false
			}
		}
		return true
	}
	// These lists have no link to the next page.
	last, err := search(func(page int) ([]*gitea.Label, bool, error) {
		labels, _, err := sdk.ListRepoLabels(g.owner, g.name, gitea.ListLabelsOptions{ListOptions: gitea.ListOptions{Page: page, PageSize: pageSize}})
		return labels, true, err
	}, complete)
	if err != nil || last != nil {
		return known, err
	}
	_, err = search(func(page int) ([]*gitea.Label, bool, error) {
		labels, _, err := sdk.ListOrgLabels(g.owner, gitea.ListOrgLabelsOptions{ListOptions: gitea.ListOptions{Page: page, PageSize: pageSize}})
		return labels, true, err
	}, complete)
	// The owner may be a user, or the token may not read organizations.
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrDenied) {
		err = nil
	}
	return known, err
}
