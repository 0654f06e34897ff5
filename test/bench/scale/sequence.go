package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// sequence takes a commit through one step of many Applications. The time is from its creation to its end.
func (b *bench) sequence(ctx context.Context) error {
	return b.compare(ctx, "sequence", func(size int) int { return size }, func(s *site, size int) (time.Duration, error) {
		profiled, start := s.profileCPU(ctx), time.Now()
		ended, err := s.promote(ctx)
		if err != nil {
			return 0, err
		}
		took := time.Since(start)
		if status := ended.Status; status.Reason != v1alpha1.ReasonCompleted || status.Progress != fmt.Sprintf("%d/%[1]d", size) {
			return 0, fmt.Errorf("the sequence ended %s with %s: %s", status.Phase, status.Progress, status.Message)
		}
		for i := range size {
			s.mu.Lock()
			runs := s.requests[appName(i)]
			s.mu.Unlock()
			if len(runs) != 1 || s.seen(runs[0]).applied != ended.Status.Pins[0].Revision {
				return 0, fmt.Errorf("%s was not synced once, to the sequence's pin", appName(i))
			}
			if err := s.succeed(ctx, runs...); err != nil {
				return 0, err
			}
		}
		return took, profiled()
	})
}

// promote creates the sequence, and returns it as it ends.
func (s *site) promote(ctx context.Context) (*v1alpha1.ApplicationSyncSequence, error) {
	changes, err := s.cluster.Watch(ctx, &v1alpha1.ApplicationSyncSequenceList{}, s.namespace)
	if err != nil {
		return nil, err
	}
	defer changes.Stop()
	sequence := &v1alpha1.ApplicationSyncSequence{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "release"}}
	sequence.Spec.RunSpec = s.requester()
	sequence.Spec.Steps = []v1alpha1.Step{{
		Name: "all", Selector: &v1alpha1.Selector{MatchLabels: map[string]v1alpha1.LabelValue{"fleet": "bench"}}, MaxParallel: new(intstr.Parse(s.maxParallel)),
	}}
	if err := s.create(ctx, sequence); err != nil {
		return nil, err
	}
	for {
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("waiting for the sequence, last %q: %w", sequence.Status.Message, ctx.Err())
		case event := <-changes.ResultChan():
			var ok bool
			if sequence, ok = event.Object.(*v1alpha1.ApplicationSyncSequence); !ok {
				return nil, errors.New("the watch on the sequence has failed")
			}
			if sequence.Status.Phase.Finished() {
				return sequence, nil
			}
		}
	}
}
