package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// heapHeadroom is the garbage that may gather between two collections.
	heapHeadroom = 40 << 20
	// leastGCPercent keeps the collector's work for a very large heap in bounds.
	leastGCPercent, mostGCPercent = 20, 200
)

// paceCollector keeps the heap near what is live, unless GOGC is set. A large heap is nearly all finished runs, which
// Go's default would double.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	wait.UntilWithContext(ctx, func(context.Context) {
		metrics.Read(live)
		debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	}, time.Second)
}

func gcPercent(live uint64) int {
	return int(min(max(100*heapHeadroom/max(live, 1), leastGCPercent), mostGCPercent)) //nolint:gosec // Clamped.
}
