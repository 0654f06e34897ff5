package runclient

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"syncjob.argoproj.io/syncjob/internal/decide/queue"
)

const (
	reconnectAfter = time.Second
	// outagePatience is how long the server may be out of reach before a run is given up.
	outagePatience = 5 * time.Minute
	// denialPatience is the same for refused credentials or rights. A server that is starting refuses everybody.
	denialPatience = 30 * time.Second
)

// ErrVanished means that a run is gone, and was never seen to end.
var ErrVanished = errors.New("it was deleted before its result could be read")

// Follow reports each change of a run until it ends, across dropped connections and restarts of the server, and
// returns its last known state. The error is nil only if that state is final. An outage is reported once, as the last
// state with the cause, and its end as a state without.
//
// It watches from the version of the run that it is given, so it also sees the end of one that is deleted at once.
func (c *Client) Follow(ctx context.Context, run Run, report func(run Run, outage error)) (Run, error) {
	f := &follower{client: c, ref: run.Ref(), last: run, version: run.Object().GetResourceVersion(), report: report}
	for !f.last.Finished() {
		err := f.attempt(ctx)
		switch {
		case f.last.Finished():
			return f.last, nil
		case ctx.Err() != nil:
			return f.last, ctx.Err()
		case errors.Is(err, ErrVanished):
			return f.last, err
		case err != nil:
			if err := f.suffer(err); err != nil {
				return f.last, err
			}
		}
		select {
		case <-ctx.Done():
			return f.last, ctx.Err()
		case <-time.After(reconnectAfter):
		}
	}
	return f.last, nil
}

// Await follows a run until it has ended, is as wanted, or patience has run out, and returns its last known state.
func (c *Client) Await(ctx context.Context, run Run, patience time.Duration, wanted func(Run) bool) Run {
	ctx, done := context.WithTimeout(ctx, patience)
	defer done()
	if !wanted(run) {
		run, _ = c.Follow(ctx, run, func(run Run, _ error) { // The caller goes by the state alone.
			if wanted(run) {
				done()
			}
		})
	}
	return run
}

type follower struct {
	client  *Client
	ref     Ref
	last    Run
	version string
	report  func(Run, error)
	// These are zero while all is well.
	failingSince, deniedSince time.Time
}

func (f *follower) attempt(ctx context.Context) error {
	switch err := f.watch(ctx); {
	case f.last.Finished():
		return nil
	case apierrors.IsResourceExpired(err), apierrors.IsGone(err):
		return f.relist(ctx)
	case apierrors.IsForbidden(err):
		return f.poll(ctx) // The right to get is enough, at the risk of missing a run that is deleted at once.
	case err != nil:
		return err
	}
	// A watch that could not connect in time looks like one that was closed, so a read must tell them apart.
	// If the run is gone, the next watch may still replay its end.
	if err := f.poll(ctx); !errors.Is(err, ErrVanished) {
		return err
	}
	return nil
}

// watch returns nil when the run has ended or the stream was closed.
func (f *follower) watch(ctx context.Context) error {
	options := named(f.ref.Name)
	options.ResourceVersion = f.version
	stream, err := f.client.Watch(ctx, f.ref.Kind, f.ref.Namespace, options)
	if err != nil {
		return err
	}
	defer stream.Stop()
	// An outage ends with a read, and not with the next event, which may be long in coming.
	if !f.failingSince.IsZero() {
		if err := f.poll(ctx); f.last.Finished() || (err != nil && !errors.Is(err, ErrVanished)) {
			return err
		}
	}
	for event := range stream.ResultChan() {
		run := RunOf(event.Object)
		if event.Type == watch.Error || run == (Run{}) {
			return streamError(apierrors.FromObject(event.Object))
		}
		if f.version = run.Object().GetResourceVersion(); event.Type == watch.Bookmark {
			continue
		}
		if err := f.see(run); err != nil || f.last.Finished() {
			return err
		}
		if event.Type == watch.Deleted {
			return ErrVanished
		}
	}
	return nil
}

// streamError drops the error that client-go makes up when a stream breaks, as with --request-timeout.
func streamError(err error) error {
	if apierrors.HasStatusCause(err, "ClientWatchDecoding") {
		return nil
	}
	return err
}

// relist starts afresh, when the server can no longer replay the changes.
func (f *follower) relist(ctx context.Context) error {
	result := ErrVanished
	version, err := f.client.Each(ctx, f.ref.Kind, f.ref.Namespace, named(f.ref.Name), func(run Run) { result = f.see(run) })
	switch {
	case apierrors.IsForbidden(err):
		return f.poll(ctx)
	case err != nil:
		return err
	}
	f.version = version
	return result
}

func (f *follower) poll(ctx context.Context) error {
	run, err := f.client.Get(ctx, f.ref.Kind, f.ref.Namespace, f.ref.Name)
	switch {
	case Absent(err):
		return ErrVanished
	case err != nil:
		return err
	}
	return f.see(run)
}

func (f *follower) see(run Run) error {
	// A later run of the same name must not lend this one its result.
	if run.Object().GetUID() != f.ref.UID {
		return ErrVanished
	}
	// After a read, a watch replays what came before it.
	if queue.CompareVersions(run.Object().GetResourceVersion(), f.last.Object().GetResourceVersion()) > 0 || run.Finished() {
		f.last = run
	}
	f.failingSince, f.deniedSince = time.Time{}, time.Time{}
	f.report(f.last, nil)
	return nil
}

// suffer notes a failed attempt, and returns an error once there is no point in another.
func (f *follower) suffer(err error) error {
	now := time.Now()
	if f.failingSince.IsZero() {
		f.failingSince = now
		f.report(f.last, err)
	}
	if denied := apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err); !denied || f.deniedSince.IsZero() {
		f.deniedSince = now
	}
	if now.Sub(f.failingSince) > outagePatience || now.Sub(f.deniedSince) > denialPatience {
		return fmt.Errorf("it could not be read for %s: %w", now.Sub(f.failingSince).Round(time.Second), err)
	}
	return nil
}
