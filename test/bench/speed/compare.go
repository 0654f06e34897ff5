package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// sample is one measurement.
type sample struct {
	took time.Duration
	// cpu is by program. It is empty where it was not measured.
	cpu map[string]time.Duration
}

// peer is one way to do a case's work.
type peer struct {
	name string
	// goal is the most that it may take, as a multiple of the baseline. Zero is no goal.
	goal    float64
	measure func(context.Context) (sample, error)
}

// comparison is a case's result. Its first peer is the baseline.
type comparison struct {
	title    string
	peers    []peer
	samples  map[string][]sample
	failures []error
}

// compare measures each peer once a round. The order rotates, so that a machine that slows down costs all alike.
func compare(ctx context.Context, title string, peers []peer, chosen []string, rounds int, progress io.Writer) (*comparison, error) {
	baseline := peers[0].name
	peers = slices.DeleteFunc(peers, func(p peer) bool { return len(chosen) > 0 && p.name != baseline && !slices.Contains(chosen, p.name) })
	c := &comparison{title: title, peers: peers, samples: map[string][]sample{}}
	for round := range rounds {
		for i := range peers {
			p := peers[(round+i)%len(peers)]
			switch s, err := p.measure(ctx); {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case err != nil:
				c.failures = append(c.failures, fmt.Errorf("%s, round %d: %w", p.name, round+1, err))
				_, _ = fmt.Fprintln(progress, c.failures[len(c.failures)-1])
			default:
				c.samples[p.name] = append(c.samples[p.name], s)
				_, _ = fmt.Fprintf(progress, "%s, round %d: %s\n", p.name, round+1, short(s.took))
			}
		}
	}
	return c, nil
}

func (c *comparison) print(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "\n%s\nPEER\tROUNDS\tMEDIAN\tMIN\tMAX\tRATIO\tGOAL\tMEDIAN CPU\n", c.title)
	took := func(s sample) time.Duration { return s.took }
	baseline := sorted(c.samples[c.peers[0].name], took)
	for _, p := range c.peers {
		times := sorted(c.samples[p.name], took)
		if len(times) == 0 || len(baseline) == 0 {
			_, _ = fmt.Fprintf(table, "%s\t%d\t\t\t\t\t\t\n", p.name, len(times))
			continue
		}
		ratio := float64(median(times)) / float64(median(baseline))
		_, _ = fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%.2f\t%s\t%s\n", p.name, len(times),
			short(median(times)), short(times[0]), short(times[len(times)-1]), ratio, verdict(ratio, p.goal), describeCPU(c.samples[p.name]))
	}
	_ = table.Flush()
}

func verdict(ratio, goal float64) string {
	switch {
	case goal == 0:
		return ""
	case ratio <= goal:
		return fmt.Sprintf("%.1f, met", goal)
	default:
		return fmt.Sprintf("%.1f, MISSED", goal)
	}
}

func describeCPU(samples []sample) string {
	var parts []string
	for _, program := range slices.Sorted(maps.Keys(samples[0].cpu)) {
		parts = append(parts, program+" "+short(median(sorted(samples, func(s sample) time.Duration { return s.cpu[program] }))))
	}
	return strings.Join(parts, ", ")
}

func sorted(samples []sample, value func(sample) time.Duration) (values []time.Duration) {
	for _, s := range samples {
		values = append(values, value(s))
	}
	slices.Sort(values)
	return values
}

func median(sorted []time.Duration) time.Duration {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func short(d time.Duration) string {
	if d < time.Second {
		return d.Round(100 * time.Microsecond).String()
	}
	return d.Round(10 * time.Millisecond).String()
}
