package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/api"
	"syncjob.argoproj.io/syncjob/internal/adapter/notify"
	"syncjob.argoproj.io/syncjob/internal/decide/check"
	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/decide/retention"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
)

const (
	executorOperation = "operation"
	executorAPI       = "api"
	executorEngine    = "engine"

	authorizationRBAC = "rbac"
	authorizationNone = "none"
)

type options struct {
	version         bool
	authorization   string
	executor        string
	namespaces      []string
	argoCDNamespace string
	api             api.Options
	render          renderOptions
	engine          engineOptions
	writeBack       writeBackOptions

	limits     queue.Limits
	timing     syncrun.Timing
	retention  retention.Policy
	workers    int
	checkHosts check.Hosts

	recordObserved bool
	receivers      notify.Receivers

	leaderElect             bool
	leaderElectionID        string
	leaderElectionNamespace string
	metricsAddress          string
	metricsSecure           bool
	probeAddress            string
	pprofAddress            string
	log                     zap.Options

	labelLimits       []string
	hostEntries       []string
	notificationsFile string
}

func (o *options) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("syncjob-controller", pflag.ContinueOnError)
	f.SortFlags = false
	f.StringSliceVar(&o.namespaces, "namespaces", nil, "Namespaces whose runs are served, separated by commas. By default, all.")
	f.StringVar(&o.authorization, "authorization", authorizationRBAC, "rbac: a run has its requester's rights, and needs the admission policies. none: whoever may create a run may sync anything.")
	f.StringVar(&o.executor, "executor", executorOperation, "Who applies: Argo CD, driven through Kubernetes (operation) or its API server (api); or this controller (engine).")
	f.StringVar(&o.argoCDNamespace, "argocd-namespace", "argocd", "Namespace of Argo CD's AppProjects and settings, for rendering and for the operation and engine executors.")

	f.StringVar(&o.api.Server, "argocd-server", "", "Argo CD's API server as host or host:port, for the api executor.")
	f.StringVar(&o.api.TokenFile, "argocd-token-file", "", "File with an Argo CD token. It is read for every call, so it may rotate.")
	f.StringVar(&o.api.CAFile, "argocd-ca-file", "", "PEM file with the certificates to trust instead of the system's.")
	f.BoolVar(&o.api.Insecure, "argocd-insecure", false, "Do not check the API server's certificate.")
	f.BoolVar(&o.api.PlainText, "argocd-plaintext", false, "Connect without TLS. The token then travels in the clear.")
	f.BoolVar(&o.api.GRPCWeb, "argocd-grpc-web", false, "Has no effect: the api executor uses Argo CD's REST API.")
	f.StringVar(&o.api.RootPath, "argocd-grpc-web-root-path", "", "Path under which Argo CD is served.")
	f.DurationVar(&o.api.Timeout, "argocd-timeout", 20*time.Second, "Deadline of each call to the API server.")

	f.AddFlagSet(o.render.flags())
	f.AddFlagSet(o.engine.flags())
	f.AddFlagSet(o.writeBack.flags())

	f.IntVar(&o.limits.PerCluster, "max-syncs-per-cluster", 0, "Runs at once on one destination cluster. 0 is no limit.")
	f.StringSliceVar(&o.labelLimits, "max-syncs-per-label", nil, "KEY=N: runs at once for each value of an Application label. May be repeated.")
	f.DurationVar(&o.timing.HealthSettle, "health-settle", 2*time.Second, "How long Healthy must hold where Argo CD's status does not prove it fresh. Raise it if Argo CD is slow to see changes in your clusters.")
	f.DurationVar(&o.timing.TerminationGrace, "termination-grace", time.Minute, "How long Argo CD has to confirm that a sync has stopped, and a repository that a commit has not landed.")
	f.IntVar(&o.retention.Succeeded, "keep-succeeded", 10, "Succeeded runs to keep for each Application. -1 keeps all.")
	f.IntVar(&o.retention.Unsuccessful, "keep-unsuccessful", 10, "Failed, timed out and cancelled runs to keep for each Application. -1 keeps all.")
	f.DurationVar(&o.retention.MinAge, "keep-at-least", time.Hour, "How long a finished run is safe from those two limits.")
	f.StringSliceVar(&o.hostEntries, "http-check-hosts", nil, "Hosts that HTTP checks may reach: host, host:port or *.domain, separated by commas. By default, none.")
	f.BoolVar(&o.recordObserved, "record-observed", false, "Record the syncs that are started elsewhere, as ApplicationSyncs that are never executed.")
	f.StringVar(&o.notificationsFile, "notifications-config", "", "YAML file with the webhooks to notify. It is read at the start.")
	f.IntVar(&o.workers, "workers", 32, "Applications whose queues are worked on at the same moment. It does not limit syncs.")

	f.BoolVar(&o.leaderElect, "leader-elect", false, "Work only while holding a lease. Needed whenever two replicas can run at once.")
	f.StringVar(&o.leaderElectionID, "leader-election-id", "syncjob-controller", "Name of the lease. The shipped Role names it too.")
	f.StringVar(&o.leaderElectionNamespace, "leader-election-namespace", "", "Namespace of the lease. By default the pod's, or else that of Argo CD.")
	f.StringVar(&o.metricsAddress, "metrics-bind-address", ":8080", "Address for /metrics. 0 turns it off.")
	f.BoolVar(&o.metricsSecure, "metrics-secure", true, "Serve the metrics over HTTPS, and only to those who may get /metrics. With false, anybody can read them over HTTP.")
	f.StringVar(&o.probeAddress, "health-probe-bind-address", ":8081", "Address for /healthz and /readyz. 0 turns them off.")
	f.StringVar(&o.pprofAddress, "pprof-bind-address", "0", "Address for Go's profiles, under /debug/pprof. They have no authentication, so keep it on loopback. 0 turns them off.")
	f.BoolVar(&o.version, "version", false, "Print the version, and exit.")

	borrowed := flag.NewFlagSet("", flag.ContinueOnError)
	config.RegisterFlags(borrowed)
	o.log.BindFlags(borrowed)
	f.AddGoFlagSet(borrowed)
	return f
}

func parseOptions(args []string) (*options, error) {
	o := &options{}
	f := o.flags()
	if err := f.Parse(args); err != nil {
		return nil, err
	}
	if f.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument %q", f.Arg(0))
	}
	slices.Sort(o.namespaces)
	o.namespaces = slices.Compact(o.namespaces)
	var err error
	if o.checkHosts, err = check.ParseHosts(o.hostEntries); err != nil {
		return nil, fmt.Errorf("--http-check-hosts: %w", err)
	}
	if o.notificationsFile != "" {
		if o.receivers, err = notify.Load(o.notificationsFile); err != nil {
			return nil, fmt.Errorf("--notifications-config %s: %w", o.notificationsFile, err)
		}
	}
	return o, errors.Join(o.parseLabelLimits(), o.checkExecutor(f), o.render.check(), o.writeBack.complete(), o.checkValues())
}

func (o *options) parseLabelLimits() error {
	o.limits.PerLabel = map[string]int{}
	for _, limit := range o.labelLimits {
		key, number, _ := strings.Cut(limit, "=")
		capacity, err := strconv.Atoi(number)
		if err != nil || capacity < 1 || len(validation.IsQualifiedName(key)) > 0 {
			return fmt.Errorf("--max-syncs-per-label: %q must be a label key and a number from 1, such as team=3", limit)
		}
		if _, repeated := o.limits.PerLabel[key]; repeated {
			return fmt.Errorf("--max-syncs-per-label: %q is given twice", key)
		}
		o.limits.PerLabel[key] = capacity
	}
	if len(o.limits.PerLabel) > queue.MaxLabelLimits {
		return fmt.Errorf("--max-syncs-per-label: at most %d labels can have a limit", queue.MaxLabelLimits)
	}
	return nil
}

func (o *options) checkExecutor(f *pflag.FlagSet) (err error) {
	switch o.executor {
	case executorAPI:
		if o.api.Server == "" || o.api.TokenFile == "" {
			return errors.New("--executor=api needs --argocd-server and --argocd-token-file")
		}
	case executorOperation, executorEngine:
		f.Visit(func(set *pflag.Flag) {
			if strings.HasPrefix(set.Name, "argocd-") && set.Name != "argocd-namespace" {
				err = fmt.Errorf("--%s has no effect without --executor=api", set.Name)
			}
		})
	default:
		return fmt.Errorf("--executor: %q is not operation, api or engine", o.executor)
	}
	if o.executor == executorEngine {
		o.engine.RepoServer = o.render.Options
		return errors.Join(err, o.engine.complete(o.argoCDNamespace))
	}
	return errors.Join(err, checkUnused(o.engine.set, "--executor=engine"))
}

func (o *options) checkValues() error {
	for _, namespace := range append([]string{o.argoCDNamespace}, o.namespaces...) {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("--namespaces or --argocd-namespace: %q is not the name of a namespace", namespace)
		}
	}
	if o.authorization != authorizationRBAC && o.authorization != authorizationNone {
		return fmt.Errorf("--authorization: %q is neither rbac nor none", o.authorization)
	}
	faults := map[string]bool{
		"--max-syncs-per-cluster must not be negative": o.limits.PerCluster < 0,
		"--health-settle must be more than zero":       o.timing.HealthSettle <= 0,
		"--termination-grace must be more than zero":   o.timing.TerminationGrace <= 0,
		"--keep-succeeded must be -1 or more":          o.retention.Succeeded < -1,
		"--keep-unsuccessful must be -1 or more":       o.retention.Unsuccessful < -1,
		"--keep-at-least must not be negative":         o.retention.MinAge < 0,
		"--workers must be 1 or more":                  o.workers < 1,
	}
	for _, fault := range slices.Sorted(maps.Keys(faults)) {
		if faults[fault] {
			return errors.New(fault)
		}
	}
	return nil
}
