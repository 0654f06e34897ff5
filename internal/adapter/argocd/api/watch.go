package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

const (
	// A stream has a deadline too, or a proxy that went silent would hold it for ever.
	streamLifetime = 10 * time.Minute
	// The server replays nothing, so the next stream is opened while the last still runs.
	streamOverlap  = 15 * time.Second
	reconnectAfter = time.Second
	reconnectLimit = 15 * time.Second
)

// Watch implements argocd.Executor. The server begins each stream with all Applications. It may drop changes,
// which is why Traits asks for polling as well.
func (e *Executor) Watch(ctx context.Context, observer argocd.Observer) {
	e.shared.Serve(ctx, observer, e.watch)
}

func (e *Executor) watch(ctx context.Context, observer argocd.Observer) {
	var streams sync.WaitGroup
	defer streams.Wait()
	pause := reconnectAfter
	for ctx.Err() == nil {
		opened := time.Now()
		ended := make(chan error, 1)
		streams.Go(func() { ended <- e.stream(ctx, observer) })
		select {
		case <-time.After(streamLifetime - streamOverlap):
			continue
		case err := <-ended:
			if ctx.Err() != nil {
				return
			}
			log.FromContext(ctx).Error(err, "Watch failed; reconnecting", "watch", "Applications")
		}
		if time.Since(opened) > reconnectLimit {
			pause = reconnectAfter
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
			pause = min(2*pause, reconnectLimit)
		}
	}
}

func (e *Executor) stream(ctx context.Context, observer argocd.Observer) error {
	ctx, cancel := context.WithTimeout(ctx, streamLifetime)
	defer cancel()
	body, err := e.client.open(ctx, request{path: "stream/applications", stream: true})
	if err != nil {
		return classify(err)
	}
	defer func() { _ = body.Close() }()

	connected := sync.OnceFunc(observer.Resync)
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxResponse)
	for lines.Scan() {
		data, isEvent := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if !isEvent {
			continue
		}
		var event watchEvent[struct{ Metadata types.NamespacedName }]
		if err := json.Unmarshal(data, &event); err != nil {
			return cmp.Or(lines.Err(), fmt.Errorf("reading an event: %w", err))
		}
		if event.Error != nil {
			return event.Error
		}
		connected()
		if !observer.Interested(event.Result.Application.Metadata) {
			continue
		}
		var whole watchEvent[applicationMessage]
		if err := json.Unmarshal(data, &whole); err != nil || whole.Result.Application.Application == nil {
			log.FromContext(ctx).Error(err, "Skipping a change")
			continue
		}
		app := whole.Result.Application.WithKey(e.Key)
		app.Deleting = app.Deleting || whole.Result.Type == "DELETED"
		observer.Changed(app)
	}
	return cmp.Or(lines.Err(), errors.New("the server ended the stream"))
}

// watchEvent is an event of the stream, with as much of its Application as T reads.
type watchEvent[T any] struct {
	Result struct {
		Type        string
		Application T
	}
	Error *serverError
}
