package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	ctrl "sigs.k8s.io/controller-runtime"

	"syncjob.argoproj.io/syncjob/internal/adapter/lease"
)

const (
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	// A standby looks at the lease every 1 to 2.2 of these, and must take a released one over within three seconds.
	retryPeriod = 500 * time.Millisecond
)

// electLeader sets up leader election, if it is on. Writes through config then need the lease, and the function that
// it returns fails without it.
func electLeader(config *rest.Config, o *options, manager *ctrl.Options) (leading func() error, err error) {
	if !o.leaderElect {
		return func() error { return nil }, nil
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, fmt.Errorf("naming this replica: %w", err)
	}
	inner, err := resourcelock.NewFromKubeconfig(resourcelock.LeasesResourceLock,
		cmp.Or(o.leaderElectionNamespace, podNamespace(), o.argoCDNamespace), o.leaderElectionID,
		resourcelock.ResourceLockConfig{Identity: host + "_" + string(uuid.NewUUID())}, config, renewDeadline)
	if err != nil {
		return nil, fmt.Errorf("setting up leader election: %w", err)
	}
	lock := &lease.Lock{Interface: inner, Validity: renewDeadline}
	// The lock has a copy of the config already, and so has the manager's client.
	config.Wrap(lock.Guard)
	manager.Client.HTTPClient.Transport = lock.Guard(manager.Client.HTTPClient.Transport)

	manager.LeaderElection, manager.LeaderElectionID, manager.LeaderElectionResourceLockInterface = true, o.leaderElectionID, lock
	manager.LeaseDuration, manager.RenewDeadline, manager.RetryPeriod = new(leaseDuration), new(renewDeadline), new(retryPeriod)
	// Safe because the process exits as soon as the manager has stopped.
	manager.LeaderElectionReleaseOnCancel = true
	return lock.Held, nil
}
