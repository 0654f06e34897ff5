package main

import (
	"context"
	"fmt"
)

// writes counts the requests for single runs.
func (b *bench) writes(ctx context.Context) error {
	s, err := b.open(ctx, "writes", 1, 1)
	if err != nil {
		return err
	}
	defer s.close()
	app := appName(0)
	alone := func(revision *string) func() error {
		return func() error {
			run, err := s.sync(ctx, app, revision)
			if err != nil {
				return err
			}
			return s.succeed(ctx, run)
		}
	}
	for _, kind := range []struct {
		name string
		work func() error
	}{
		{"a run that starts at once", alone(nil)},
		{"a run that waits first", func() error {
			runs, err := s.enqueue(ctx, app, 1)
			if err == nil {
				err = s.occupy(ctx, app, false)
			}
			if err != nil {
				return err
			}
			return s.succeed(ctx, runs...)
		}},
		{"a run to the revision that is already Synced", alone(new(commit(1)))},
	} {
		used, err := s.measure(ctx, kind.work)
		if err != nil {
			return err
		}
		fmt.Printf("  %s: %.0f writes; %.0f events, %.0f reviews, %.0f reads\n", kind.name, used.writes, used.events, used.reviews, used.reads)
	}
	return nil
}
