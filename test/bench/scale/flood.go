package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	neighbours = 10
	probes     = 40
)

// flood times the runs of other Applications: in quiet, while runs pour in on one Application, and while those drain.
func (b *bench) flood(ctx context.Context) error {
	s, err := b.open(ctx, "flood", 1+neighbours, 1)
	if err != nil {
		return err
	}
	defer s.close()
	flooded := appName(0)
	some := func(n int) bool { return n < probes }
	if err := s.probe(ctx, "in quiet", some); err != nil {
		return err
	}
	poured := make(chan error, 1)
	go func() {
		poured <- inParallel(b.floodRuns, func(int) error {
			_, err := s.sync(ctx, flooded, nil)
			return err
		})
	}()
	if err := errors.Join(s.probe(ctx, "while the flood is created", func(n int) bool { return n == 0 || len(poured) == 0 }), <-poured); err != nil {
		return err
	}
	if err := s.probe(ctx, "while it drains", some); err != nil {
		return err
	}

	s.mu.Lock()
	synced := slices.Clone(s.requests[flooded])
	s.mu.Unlock()
	fmt.Printf("  the flooded Application had started %d of its %d runs by then\n", len(synced), b.floodRuns)
	return s.succeed(ctx, synced...)
}

// probe syncs the neighbours one after another, and prints the times from a run's creation to its end.
func (s *site) probe(ctx context.Context, when string, more func(done int) bool) error {
	var times []time.Duration
	for more(len(times)) {
		start := time.Now()
		run, err := s.sync(ctx, appName(1+len(times)%neighbours), nil)
		if err == nil {
			err = s.succeed(ctx, run)
		}
		if err != nil {
			return err
		}
		times = append(times, s.seen(run).finished.Sub(start))
	}
	fmt.Printf("  another Application's run, %s: %s\n", when, spread(times))
	return nil
}
