package sequence

import (
	"context"
	"errors"
	"fmt"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// hardRefresh has Argo CD drop the manifests that it has cached for some Applications. What fails is tried in the next pass.
func (r *Reconciler) hardRefresh(ctx context.Context, names []string, apps map[string]*argocd.Application, m *memory) (err error) {
	names, m.outdated = append(m.outdated, names...), nil
	for _, name := range names {
		if apps[name] == nil {
			continue
		}
		app := *apps[name]
		app.RefreshPending = true // An executor raises a pending refresh to a hard one.
		if failure := r.Executor.Refresh(ctx, &app); failure != nil {
			m.outdated, err = append(m.outdated, name), errors.Join(err, fmt.Errorf("refreshing Application %s: %w", name, failure))
		}
	}
	return err
}
