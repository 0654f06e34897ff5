package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	mebibyte       = 1 << 20
	residentSeries = `^process_resident_memory_bytes `
)

// usage is a reading of the controller's and the API server's own counters, or the difference of two.
type usage struct {
	// writes are the controller's to runs, ApplicationDeployments and Applications, refused ones included. Events and reviews are apart.
	writes, events, reviews, reads float64
	// cpu is the controller's and serverCPU the API server's, in seconds.
	cpu, serverCPU float64
	// resident is the controller's memory, and in a difference the most that was seen.
	resident float64
	// heap is what its last collection found live, and in a difference the greatest rise of that.
	heap float64
}

var (
	writing = `^apiserver_request_total\{.*%s.*verb="(POST|PUT|PATCH|APPLY|DELETE)"`
	ours    = `group="(syncjob\.)?argoproj\.io"`
)

// sum adds up the series that match, in Prometheus's text format.
func sum(metrics, pattern string) (total float64) {
	series := regexp.MustCompile(pattern)
	for line := range strings.Lines(metrics) {
		if series.MatchString(line) {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			total += value
		}
	}
	return total
}

// liveHeap works back from the collector's next goal, since the controller exports no figure of its own for it.
func liveHeap(metrics string) float64 {
	return sum(metrics, `^go_memstats_next_gc_bytes `) / (1 + sum(metrics, `^go_gc_gogc_percent `)/100)
}

func (s *site) serverUsage(ctx context.Context) (usage, error) {
	own := s.ownWrites.Load()
	server, err := s.cluster.Kubectl(ctx, "get", "--raw", "/metrics")
	return usage{
		writes:    sum(server, fmt.Sprintf(writing, ours)) - float64(own),
		events:    sum(server, fmt.Sprintf(writing, `resource="events"`)),
		reviews:   sum(server, fmt.Sprintf(writing, `resource="localsubjectaccessreviews"`)),
		serverCPU: sum(server, `^process_cpu_seconds_total `),
	}, err
}

func (s *site) usage(ctx context.Context) (usage, error) {
	// The last requests must have been answered and counted.
	if err := s.until(ctx, "the stand-in", func() bool { return s.syncing.Load() == 0 }); err != nil {
		return usage{}, err
	}
	time.Sleep(300 * time.Millisecond)
	u, serverErr := s.serverUsage(ctx)
	controller, err := s.process.Metrics(ctx)
	u.reads = sum(controller, `^rest_client_requests_total\{.*method="GET"`)
	u.cpu, u.resident, u.heap = sum(controller, `^process_cpu_seconds_total `), sum(controller, residentSeries), liveHeap(controller)
	return u, errors.Join(serverErr, err)
}

// measure returns what was used during some work.
func (s *site) measure(ctx context.Context, work func() error) (usage, error) {
	before, err := s.usage(ctx)
	if err != nil {
		return usage{}, err
	}
	done, most, mostHeap := make(chan error), before.resident, before.heap
	go func() { done <- work() }()
	for working := true; working; {
		select {
		case err = <-done:
			working = false
		case <-time.After(500 * time.Millisecond):
			metrics, _ := s.process.Metrics(ctx) // The work notices a controller that has ended.
			most, mostHeap = max(most, sum(metrics, residentSeries)), max(mostHeap, liveHeap(metrics))
		}
	}
	if err != nil {
		return usage{}, err
	}
	after, err := s.usage(ctx)
	return usage{
		writes: after.writes - before.writes, events: after.events - before.events, reviews: after.reviews - before.reviews, reads: after.reads - before.reads,
		cpu: after.cpu - before.cpu, serverCPU: after.serverCPU - before.serverCPU,
		resident: max(most, after.resident), heap: max(mostHeap, after.heap) - before.heap,
	}, err
}

// profile saves one of the controller's profiles, if they were asked for.
func (s *site) profile(ctx context.Context, kind string) error {
	if s.profiles == "" {
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.pprofAddress+"/debug/pprof/"+kind, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	return errors.Join(err, s.save("controller", data))
}

func (s *site) save(program string, profile []byte) error {
	return errors.Join(os.MkdirAll(s.profiles, 0o750), os.WriteFile(filepath.Join(s.profiles, s.namespace+"-"+program+".pprof"), profile, 0o600))
}

// profileCPU profiles both programs for the next seconds, if that was asked for. It returns the function that waits.
func (s *site) profileCPU(ctx context.Context) func() error {
	const kind = "profile?seconds=10"
	var group errgroup.Group
	if s.profiles != "" {
		group.Go(func() error { return s.profile(ctx, kind) })
		group.Go(func() error {
			data, err := s.cluster.Kubectl(ctx, "get", "--raw", "/debug/pprof/"+kind)
			return errors.Join(err, s.save("api-server", []byte(data)))
		})
	}
	return group.Wait
}

// spread sums up some times.
func spread(times []time.Duration) string {
	slices.Sort(times)
	at := func(percent int) time.Duration { return times[(len(times)*percent+99)/100-1].Round(time.Millisecond) }
	return fmt.Sprintf("median %s, p99 %s, most %s (n=%d)", at(50), at(99), at(100), len(times))
}
