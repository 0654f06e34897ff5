package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// cost is what one run took, among a number of them.
type cost struct{ milliseconds, writes, kibibytes float64 }

// compare measures the sizes in turn, each time in a new namespace, and holds their costs for each run against the first size's.
func (b *bench) compare(ctx context.Context, name string, apps func(size int) int, work func(s *site, size int) (time.Duration, error)) error {
	costs := make([][]cost, len(b.sizes))
	for round := range b.rounds {
		for i, size := range b.sizes {
			s, err := b.open(ctx, fmt.Sprintf("%s-%d-%d", name, round*len(b.sizes)+i+1, size), apps(size), 1)
			if err != nil {
				return err
			}
			var took time.Duration
			used, err := s.measure(ctx, func() (err error) {
				took, err = work(s, size)
				return err
			})
			if s.close(); err != nil {
				return err
			}
			n := float64(size)
			c := cost{took.Seconds() * 1000 / n, used.writes / n, used.heap / 1024 / n}
			costs[i] = append(costs[i], c)
			fmt.Printf("  %d runs: %.1f s, %.0f MiB resident. Each: %.1f ms, %.2f writes, %.0f KiB; %.1f events, %.1f reviews, %.1f reads; "+
				"CPU %.1f ms in the controller, %.1f ms in the API server\n", size, took.Seconds(), used.resident/mebibyte,
				c.milliseconds, c.writes, c.kibibytes, used.events/n, used.reviews/n, used.reads/n, used.cpu*1000/n, used.serverCPU*1000/n)
		}
	}
	b.sumUp("ms", costs, func(c cost) float64 { return c.milliseconds })
	b.sumUp("writes", costs, func(c cost) float64 { return c.writes })
	b.sumUp("KiB of live heap", costs, func(c cost) float64 { return c.kibibytes })
	return nil
}

func (b *bench) sumUp(unit string, costs [][]cost, value func(cost) float64) {
	var first float64
	for i, size := range b.sizes {
		var values []float64
		for _, c := range costs[i] {
			values = append(values, value(c))
		}
		slices.Sort(values)
		median := (values[(len(values)-1)/2] + values[len(values)/2]) / 2
		if i == 0 {
			first = median
		}
		fmt.Printf("  each of %d: median %.1f %s (%.1f to %.1f), %.2f x\n", size, median, unit, values[0], values[len(values)-1], median/first)
	}
}
