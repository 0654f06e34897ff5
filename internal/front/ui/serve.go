// Package ui serves the dashboard on loopback. It mirrors the runs that the user may read, sends the page their
// summaries and then what changes, and approves and cancels with the user's own credentials.
package ui

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// Options say what to show, and where.
type Options struct {
	Client *runclient.Client
	// Namespace is empty for all namespaces.
	Namespace string
	// Port is 0 for any free one.
	Port int
	// Ready, if set, is called once with the address to open. The address holds the secret that the page needs.
	Ready func(url string)
}

// Serve runs the dashboard until ctx ends, and then returns nil. It fails if the runs cannot be read at the start.
// Later trouble with the cluster is shown on the page, and outlasted.
func Serve(ctx context.Context, options Options) error {
	err := serve(ctx, options)
	if ctx.Err() != nil {
		return nil //nolint:nilerr // To be interrupted is how a server ends.
	}
	return err
}

func serve(ctx context.Context, options Options) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		return fmt.Errorf("starting the dashboard: %w", err)
	}
	defer func() { _ = listener.Close() }()

	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	user, err := options.Client.WhoAmI(asking)
	if err != nil {
		return err
	}
	runs := newStore(runclient.Kinds...)
	mirrors := []*mirror{
		newMirror(v1alpha1.SyncKind, options.Client.Syncs(options.Namespace), runs),
		newMirror(v1alpha1.SequenceKind, options.Client.Sequences(options.Namespace), runs),
		newMirror(v1alpha1.WriteBackKind, options.Client.WriteBacks(options.Namespace), runs),
	}
	for _, m := range mirrors {
		if err := m.load(ctx); err != nil {
			return err
		}
	}

	group, ctx := errgroup.WithContext(ctx)
	for _, m := range mirrors {
		group.Go(func() error { m.follow(ctx); return nil })
	}
	guard := newGuard(listener.Addr().(*net.TCPAddr).Port, rand.Text())
	api := &api{
		runs: runs, actor: options.Client, policies: options.Client.Policies, deployments: options.Client.EachDeployment,
		connection: connection{User: user.Username, Cluster: options.Client.Host(), Namespace: options.Namespace},
	}
	server := &http.Server{
		Handler:        routes(guard, api),
		ReadTimeout:    time.Minute,
		WriteTimeout:   time.Minute,
		MaxHeaderBytes: 64 << 10, // Cookies ignore the port, so every other local server's come along.
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return fmt.Errorf("serving the dashboard: %w", err)
		}
		return nil
	})
	if options.Ready != nil {
		options.Ready("http://" + listener.Addr().String() + tokenFragment + guard.token)
	}
	return group.Wait()
}

func routes(guard guard, api *api) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /api/changes", guard.withToken(api.changes))
	mux.Handle("GET /api/deployments", guard.withToken(api.listDeployments))
	mux.Handle("GET /api/policies", guard.withToken(api.listPolicies))
	mux.Handle("GET /api/runs/{uid}", guard.withToken(api.detail))
	mux.Handle("POST /api/runs/{uid}/cancel", guard.withToken(api.cancel))
	mux.Handle("POST /api/runs/{uid}/approve", guard.withToken(api.approve))
	mux.HandleFunc("GET /", serveAsset)
	return guard.sameOrigin(mux)
}
