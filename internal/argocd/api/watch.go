package api

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/argoproj/argo-cd/v2/pkg/apiclient/application"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/internal/argocd"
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
	rpc, request, err := prepare[argov1.ApplicationWatchEvent](e.client, "Watch", &application.ApplicationQuery{})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, streamLifetime)
	defer cancel()
	stream, err := rpc.CallServerStream(ctx, request)
	if err != nil {
		return classify(err)
	}
	defer func() { _ = stream.Close() }()

	connected := sync.OnceFunc(observer.Resync)
	for stream.Receive() {
		connected()
		typed := &stream.Msg().Application
		if !observer.Interested(types.NamespacedName{Namespace: typed.Namespace, Name: typed.Name}) {
			continue
		}
		app, err := convert(typed)
		if err != nil {
			log.FromContext(ctx).Error(err, "Skipping a change")
			continue
		}
		observer.Changed(app)
	}
	if err := stream.Err(); err != nil {
		return classify(err)
	}
	return errors.New("the server ended the stream")
}
