package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// queue fills one Application's queue and drains it. The time is that of both.
func (b *bench) queue(ctx context.Context) error {
	return b.compare(ctx, "queue", func(int) int { return 1 }, func(s *site, size int) (time.Duration, error) {
		app, start := appName(0), time.Now()
		runs, err := s.enqueue(ctx, app, size)
		if err != nil {
			return 0, err
		}
		profiled := s.profileCPU(ctx)
		if err := s.drain(ctx, app, runs); err != nil {
			return 0, err
		}
		var handOvers []time.Duration
		for i := 1; i < size; i++ {
			handOvers = append(handOvers, s.seen(runs[i]).requested.Sub(s.seen(runs[i-1]).finished))
		}
		fmt.Printf("  %d runs, from one's end to the next one's operation: %s\n", size, spread(handOvers))
		return s.seen(runs[size-1]).finished.Sub(start), profiled()
	})
}

// enqueue creates runs behind a sync that is no run's, and waits until all are Queued.
func (s *site) enqueue(ctx context.Context, app string, count int) ([]types.UID, error) {
	if err := s.occupy(ctx, app, true); err != nil {
		return nil, err
	}
	runs := make([]types.UID, count)
	for i := range runs {
		var err error
		if runs[i], err = s.sync(ctx, app, nil); err != nil {
			return nil, err
		}
	}
	return runs, s.until(ctx, "the runs to be queued", func() bool { return s.of(runs[count-1]).run.Status.Phase == v1alpha1.PhaseQueued })
}

func (s *site) drain(ctx context.Context, app string, runs []types.UID) error {
	if err := s.occupy(ctx, app, false); err != nil {
		return err
	}
	return errors.Join(s.succeed(ctx, runs...), s.checkOrder(app, runs))
}
