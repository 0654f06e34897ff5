// Package queue decides which run may start a sync. It has the order of runs, the list of gates that each must pass
// (gates.go), and the ledger of the limits across Applications.
package queue

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Position is a run's place in the total order of creation.
type Position struct {
	// Created has whole seconds, so Ticket orders the runs within one.
	Created time.Time
	Ticket  string
	Name    string
}

// PositionOf returns a run's position. Until the run has been written to, its resourceVersion is that of its creation.
func PositionOf(run metav1.Object) Position {
	position := Position{Created: run.GetCreationTimestamp().Time, Ticket: run.GetResourceVersion(), Name: run.GetName()}
	if _, status := lifecycle.RunOf(run); status != nil && status.Queue != nil {
		position.Ticket = status.Queue.Ticket
	}
	return position
}

// Compare returns a negative number if p is ahead of other.
func (p Position) Compare(other Position) int {
	return cmp.Or(p.Created.Compare(other.Created), CompareVersions(p.Ticket, other.Ticket), cmp.Compare(p.Name, other.Name))
}

// Compare returns a negative number if a was created before b.
func Compare[T metav1.Object](a, b T) int { return PositionOf(a).Compare(PositionOf(b)) }

// CompareVersions orders two resourceVersions of one resource, which are decimal numbers of any length.
func CompareVersions(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
