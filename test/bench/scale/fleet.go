package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// fleet restarts the controller among many Applications and finished runs, with one run waiting, and then leaves it idle.
func (b *bench) fleet(ctx context.Context) error {
	s, err := b.open(ctx, "fleet", 1, b.resources)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.seed(ctx); err != nil {
		return err
	}
	if err := s.buildRecords(ctx); err != nil {
		return err
	}
	live, err := s.sync(ctx, appName(b.fleetApps-1), nil)
	if err != nil {
		return err
	}
	before, err := s.serverUsage(ctx)
	if err != nil {
		return err
	}
	start := time.Now()
	if err := s.startController(ctx); err != nil {
		return err
	}
	ready := time.Since(start)
	if err := s.succeed(ctx, live); err != nil {
		return err
	}
	fmt.Printf("  %d Applications of %d resources, %d finished runs\n", b.fleetApps, b.resources, b.fleetApps*b.fleetRuns)
	fmt.Printf("  after the start: ready at %.1f s; the waiting run requested at %.1f s, and ended at %.1f s\n",
		ready.Seconds(), s.seen(live).requested.Sub(start).Seconds(), s.seen(live).finished.Sub(start).Seconds())

	started, err := s.usage(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("  until then: %.0f writes, %.0f MiB resident; CPU %.1f s in the controller, %.1f s in the API server\n",
		started.writes-before.writes, started.resident/mebibyte, started.cpu, started.serverCPU-before.serverCPU)
	idle, err := s.measure(ctx, func() error {
		time.Sleep(b.idle)
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Printf("  in the next %s: %.0f writes, %.0f events, at most %.0f MiB resident\n", b.idle, idle.writes, idle.events, idle.resident/mebibyte)
	if peak, err := s.process.PeakMemory(); err != nil {
		fmt.Println("  the peak since the start is not known:", err)
	} else {
		fmt.Printf("  the peak since the start: %d MiB resident\n", peak/mebibyte)
	}
	return errors.Join(s.checkRunCount(ctx, b.fleetApps*b.fleetRuns+1), s.profile(ctx, "heap?gc=1"))
}

// buildRecords runs a controller until each Application has its ApplicationDeployment with rendered content, as after an installation.
func (s *site) buildRecords(ctx context.Context) error {
	start := time.Now()
	if err := s.startController(ctx); err != nil {
		return err
	}
	defer s.process.Stop()
	var renders, work float64
	err := wait.PollUntilContextCancel(ctx, 3*time.Second, false, func(ctx context.Context) (bool, error) {
		metrics, err := s.process.Metrics(ctx)
		before := work
		renders = sum(metrics, `^syncjob_renders_total\{result="rendered"`)
		work = renders + sum(metrics, `^rest_client_requests_total`)
		return int(renders) >= s.fleetApps && work == before, err
	})
	if err != nil {
		return fmt.Errorf("waiting for the ApplicationDeployments: %w", err)
	}
	elapsed := time.Since(start)
	var records v1alpha1.ApplicationDeploymentList
	if err := s.cluster.Client.List(ctx, &records, client.InNamespace(s.namespace)); err != nil {
		return err
	}
	known := slices.DeleteFunc(records.Items, func(record v1alpha1.ApplicationDeployment) bool {
		return record.Status.Current == nil || record.Status.Current.ContentDigest == ""
	})
	if len(known) != s.fleetApps {
		return fmt.Errorf("only %d ApplicationDeployments have their content", len(known))
	}
	peak, err := s.process.PeakMemory()
	fmt.Printf("  the first start built all ApplicationDeployments in %.0f s, with %.0f renders and at most %d MiB resident\n", elapsed.Seconds(), renders, peak/mebibyte)
	return err
}

// checkRunCount fails if the fleet's runs were not all there, or if the controller has deleted or recorded any.
func (s *site) checkRunCount(ctx context.Context, want int) error {
	var list v1alpha1.ApplicationSyncList
	if err := s.cluster.Client.List(ctx, &list, client.InNamespace(s.namespace), client.Limit(1)); err != nil {
		return err
	}
	if list.RemainingItemCount == nil || int(*list.RemainingItemCount)+len(list.Items) != want {
		return fmt.Errorf("the namespace does not have the %d runs that it should", want)
	}
	return nil
}
