package applicationsync

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
)

// Clusters knows Argo CD's clusters by name.
type Clusters interface {
	// ServerOf is empty if the server cannot be told.
	ServerOf(ctx context.Context, name string) string
}

// takeRoom takes room for a run under the operator's limits, or puts it in line for that.
func (p *pass) takeRoom(ctx context.Context, run *v1alpha1.ApplicationSync) queue.Room {
	var namedServer string
	if destination := p.app.Destination; destination.Server == "" && p.Limits.PerCluster > 0 && p.Clusters != nil {
		namedServer = p.Clusters.ServerOf(ctx, destination.Name)
	}
	limits := p.Limits.For(p.app, namedServer)
	full := p.ledger.Acquire(p.key, queue.PositionOf(run), limits)
	return queue.Room{Limits: limits, Full: full, Capacity: p.Limits.Capacity(full)}
}

type lazyLedger struct {
	mu     sync.Mutex
	loaded *queue.Ledger
}

// loadLedger returns the ledger, which the first pass builds from all open runs, before any pass can start one.
func (r *Reconciler) loadLedger(ctx context.Context) (*queue.Ledger, error) {
	r.ledger.mu.Lock()
	defer r.ledger.mu.Unlock()
	if r.ledger.loaded != nil {
		return r.ledger.loaded, nil
	}
	all, err := openRuns.Everywhere(ctx, r.Client)
	if err != nil {
		return nil, err
	}
	queues := map[types.NamespacedName][]*v1alpha1.ApplicationSync{}
	for _, run := range all {
		app := runindex.ApplicationOf(run)
		queues[app] = append(queues[app], run)
	}
	claims := map[types.NamespacedName]queue.Claim{}
	for app, runs := range queues {
		if claim := claimOf(runs); len(claim.Limits) > 0 {
			claims[app] = claim
		}
	}
	r.ledger.loaded = queue.NewLedger(r.Limits, claims, func(app types.NamespacedName) { r.Wake(app) })
	return r.ledger.loaded, nil
}

// claimOf returns what one Application's runs hold or wait for, by their statuses.
func claimOf(runs []*v1alpha1.ApplicationSync) (claim queue.Claim) {
	for _, run := range runs {
		if status := run.Status; status.Queue != nil && !status.Phase.Finished() && len(status.Queue.Limits) > 0 && !claim.Held {
			claim = queue.Claim{Position: queue.PositionOf(run), Limits: status.Queue.Limits, Held: started(run)}
		}
	}
	return claim
}
