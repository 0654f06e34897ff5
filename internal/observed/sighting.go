// Package observed decides which of Argo CD's syncs were started elsewhere, and what their records say.
// It has no client and no clock.
package observed

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"syncjob.argoproj.io/syncjob/internal/argocd"
	"syncjob.argoproj.io/syncjob/internal/lifecycle"
)

// foldWithin is the span whose self-heals share a record.
const foldWithin = time.Hour

// Sighting is a finished sync that an Application shows.
type Sighting struct {
	App   *argocd.Application
	State *argocd.OperationState
	// ID is the same whether the sync is seen in the Application's state or, later, in its history.
	ID string
	// FromHistory is true if the state is made up from an entry of the history, which has no per-resource results.
	FromHistory bool
	// Previous is what the history has before the sync, if anything.
	Previous *argocd.Deployment
}

// Sightings returns the finished syncs that an Application shows, oldest first.
func Sightings(app *argocd.Application) (all []Sighting) {
	state := app.State
	var previous *argocd.Deployment
	for i := range app.History {
		entry := &app.History[i]
		sighting := Sighting{App: app, ID: digest(app.UID, entry.ID, entry.StartedAt.Unix()), Previous: previous}
		previous = entry
		switch {
		case entry != app.LastDeployment() || !left(state, entry):
			sighting.State, sighting.FromHistory = stateOf(entry), true
		case !state.Phase.Completed():
			continue // Argo CD writes the history first, and the state says more.
		default:
			sighting.State, state = state, nil
		}
		all = append(all, sighting)
	}
	if state != nil && state.Phase.Completed() {
		id := digest(app.UID, state.Digest(), state.Operation.Digest, state.Content.Revisions)
		all = append(all, Sighting{App: app, State: state, ID: id, Previous: previous})
	}
	return slices.DeleteFunc(all, func(s Sighting) bool { return s.State.StartedAt.IsZero() })
}

// left reports whether the operation of a state has, or may have, left an entry in the history.
func left(state *argocd.OperationState, entry *argocd.Deployment) bool {
	return state != nil && state.StartedAt.Equal(entry.StartedAt) && !state.Operation.DryRun && len(state.Operation.Resources) == 0 &&
		(!state.Phase.Completed() || (state.Phase == argocd.OperationSucceeded && slices.Equal(state.Content.Revisions, entry.Revisions)))
}

func stateOf(entry *argocd.Deployment) *argocd.OperationState {
	return &argocd.OperationState{
		Operation: argocd.Operation{Initiator: entry.Initiator, Automated: entry.Automated},
		Phase:     argocd.OperationSucceeded, StartedAt: entry.StartedAt, FinishedAt: entry.FinishedAt, Content: entry.Content,
	}
}

// SelfHeal reports whether Argo CD was putting drifted resources back. Only then does auto-sync name resources.
func (s Sighting) SelfHeal() bool {
	return s.State.Operation.Automated && len(s.State.Operation.Resources) > 0
}

// Name is that of the sync's record. Creating it again fails, which is what makes it once each.
func (s Sighting) Name() string {
	if s.SelfHeal() {
		state := s.State
		return lifecycle.ReservedName(s.App.Name+"-self-heal", digest(s.App.UID, state.StartedAt.Truncate(foldWithin).Unix(), state.Phase, state.Content.Revisions))
	}
	return lifecycle.ReservedName(s.App.Name+"-observed", s.ID)
}

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}
