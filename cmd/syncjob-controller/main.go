// Command syncjob-controller runs ApplicationSyncs, their sequences, policies and write-backs.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"
	_ "time/tzdata" // Sync windows name time zones, and the image has none.

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/api"
	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/engine"
	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/operation"
	"syncjob.argoproj.io/syncjob/internal/adapter/runcache"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/version"
)

const (
	name = "syncjob-controller"
	// requestTimeout keeps a write that gets no answer from holding its Application's queue.
	requestTimeout = 15 * time.Second
)

func main() {
	o, err := parseOptions(os.Args[1:])
	if errors.Is(err, pflag.ErrHelp) {
		return
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\nSee --help.\n", name, err)
		os.Exit(2)
	}
	if o.version {
		fmt.Println(name, version.String())
		return
	}
	logger := zap.New(zap.UseFlagOptions(&o.log))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	if err := run(ctrl.SetupSignalHandler(), o); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o *options) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster: %w", err)
	}
	// The API server's priority and fairness does the limiting.
	config.QPS, config.UserAgent = -1, name

	// A standby may have to make the key, so this comes before writes need the lease.
	key, err := loadKey(ctx, config, o)
	if err != nil {
		return err
	}
	options, err := managerOptions(config, o)
	if err != nil {
		return err
	}
	leading, err := electLeader(config, o, &options)
	if err != nil {
		return err
	}
	manager, err := ctrl.NewManager(config, options)
	if err != nil {
		return fmt.Errorf("starting: %w", err)
	}
	executor, err := newExecutor(ctx, manager, o, key, leading)
	if err != nil {
		return err
	}
	removeCache, err := o.writeBack.openCache()
	if err != nil {
		return err
	}
	defer removeCache()

	if err := errors.Join(
		addControllers(ctx, manager, executor, o),
		manager.AddHealthzCheck("ping", healthz.Ping),
		manager.AddReadyzCheck("cache", cacheSynced(manager.GetCache())),
	); err != nil {
		return err
	}
	go paceCollector(ctx)
	ctrl.Log.Info("Starting", "version", version.String(), "executor", o.executor, "authorization", o.authorization)
	return manager.Start(ctx)
}

func managerOptions(config *rest.Config, o *options) (ctrl.Options, error) {
	options := ctrl.Options{
		Scheme:                 runtime.NewScheme(),
		Metrics:                metricsserver.Options{BindAddress: o.metricsAddress},
		HealthProbeBindAddress: o.probeAddress,
		PprofBindAddress:       o.pprofAddress,
		Cache:                  runcache.Options(o.namespaces),
	}
	if o.metricsSecure {
		options.Metrics.SecureServing, options.Metrics.FilterProvider = true, filters.WithAuthenticationAndAuthorization
	}
	bounded := rest.CopyConfig(config)
	bounded.Timeout = requestTimeout
	httpClient, err := rest.HTTPClientFor(bounded)
	options.Client = client.Options{HTTPClient: httpClient}
	return options, errors.Join(err, v1alpha1.AddToScheme(options.Scheme))
}

func newExecutor(ctx context.Context, manager ctrl.Manager, o *options, key argocd.Key, leading func() error) (argocd.Executor, error) {
	if o.executor == executorAPI {
		executor, err := api.New(o.api, leading)
		if err != nil {
			return nil, fmt.Errorf("--executor=api: %w", err)
		}
		executor.Key = key
		return executor, nil
	}
	client, err := dynamic.NewForConfig(manager.GetConfig())
	if err != nil {
		return nil, err
	}
	direct := &operation.Executor{Client: client, Mapper: manager.GetRESTMapper(), Namespaces: o.namespaces, ArgoCDNamespace: o.argoCDNamespace, Key: key}
	if o.executor == executorOperation {
		return direct, nil
	}
	executor, err := engine.New(ctx, o.engine.Options, direct, manager.GetConfig(), manager.GetCache(), leading)
	if err != nil {
		return nil, fmt.Errorf("--executor=engine: %w", err)
	}
	return executor, nil
}

func cacheSynced(informers cache.Informers) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 500*time.Millisecond)
		defer cancel()
		if !informers.WaitForCacheSync(ctx) {
			return errors.New("the runs have not been listed yet")
		}
		return nil
	}
}
