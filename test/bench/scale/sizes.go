package main

import (
	"context"
	"fmt"
	"time"
)

// cost is what a number of runs took.
type cost struct {
	usage
	time time.Duration
}

// compare measures each size in a namespace of its own, and holds its cost for each run against the first size's.
func (b *bench) compare(ctx context.Context, name string, apps func(size int) int, work func(s *site, size int) (time.Duration, error)) error {
	var first cost
	for i, size := range b.sizes {
		s, err := b.open(ctx, fmt.Sprintf("%s-%d-%d", name, i+1, size), apps(size), 1)
		if err != nil {
			return err
		}
		var c cost
		c.usage, err = s.measure(ctx, func() (err error) {
			c.time, err = work(s, size)
			return err
		})
		if s.close(); err != nil {
			return err
		}
		n := float64(size)
		fmt.Printf("  %d runs: %.1f s, %.0f MiB resident. Each: %.1f ms, %.2f writes, %.0f KiB; %.1f events, %.1f reviews, %.1f reads; "+
			"CPU %.1f ms in the controller, %.1f ms in the API server\n", size, c.time.Seconds(), c.resident/mebibyte,
			c.time.Seconds()*1000/n, c.writes/n, c.grown/1024/n, c.events/n, c.reviews/n, c.reads/n, c.cpu*1000/n, c.serverCPU*1000/n)
		if i == 0 {
			first = c
			continue
		}
		scale := float64(b.sizes[0]) / n
		fmt.Printf("  each against %d runs: time %.2f x, writes %.2f x, memory %.2f x\n", b.sizes[0],
			scale*c.time.Seconds()/first.time.Seconds(), scale*c.writes/first.writes, scale*c.grown/first.grown)
	}
	return nil
}
