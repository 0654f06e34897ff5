package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const (
	bareName      = "bare"
	rollingName   = "rollingsync"
	scriptName    = "script"
	operationName = "operation"
	engineName    = "engine"
	pruningName   = "engine-prune"

	measurementTimeout = 10 * time.Minute
)

// site is a sandbox with Argo CD, on which one case is measured.
type site struct {
	*sandbox.Cluster
	argo       *sandbox.ArgoCD
	controller string
	apps       *watcher
	// chained is true if each Application waits for the one before it.
	chained bool
	size    int
	// fleets are made when a peer first needs them.
	fleets map[string]*fleet
}

// tool deploys a commit. Its server, if it has one, runs only while it is measured, and so costs the others nothing.
type tool struct {
	// generated is true if it needs Applications that an ApplicationSet owns. All other tools share theirs.
	generated bool
	start     func(context.Context) (*sandbox.Process, error)
	// deploy returns when the tool holds the commit to be Synced and Healthy everywhere.
	deploy func(context.Context, *fleet) error
}

func measureChain(ctx context.Context, o options) (*comparison, error) {
	s, err := startSite(ctx, o.chainSize, true)
	if err != nil {
		return nil, err
	}
	defer s.Stop()
	peers := append(s.commonPeers(), s.peer(scriptName, 0, s.script()), s.peer(rollingName, 0, s.rollingSync()))
	return compare(ctx, fmt.Sprintf("A commit through %d Applications, one after another", s.size), peers, o.peers, cmp.Or(o.rounds, 7), os.Stderr)
}

func measureWide(ctx context.Context, o options) (*comparison, error) {
	s, err := startSite(ctx, o.wideSize, false)
	if err != nil {
		return nil, err
	}
	defer s.Stop()
	return compare(ctx, fmt.Sprintf("A commit to %d Applications at once", s.size), s.commonPeers(), o.peers, cmp.Or(o.rounds, 3), os.Stderr)
}

func startSite(ctx context.Context, size int, chained bool) (_ *site, err error) {
	s := &site{size: size, chained: chained, fleets: map[string]*fleet{}}
	if s.controller, err = sandbox.Build(ctx, "syncjob-controller"); err != nil {
		return nil, err
	}
	if s.Cluster, err = sandbox.StartCluster(ctx); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	if err := s.InstallEngineRoles(ctx); err != nil {
		return nil, err
	}
	if s.argo, err = s.StartArgoCD(ctx); err != nil {
		return nil, err
	}
	s.apps, err = watchApplications(ctx, s.Cluster)
	return s, err
}

func (s *site) commonPeers() []peer {
	engine := []string{"--executor=engine", "--repo-server", s.argo.RepoServer()}
	return []peer{
		s.peer(bareName, 0, tool{deploy: s.bareLoop}),
		s.peer(operationName, 1.1, s.sequence(false)),
		s.peer(engineName, 0.5, s.sequence(false, engine...)),
		s.peer(pruningName, 0.5, s.sequence(true, engine...)),
	}
}

func (s *site) peer(name string, goal float64, t tool) peer {
	return peer{name: name, goal: goal, measure: func(ctx context.Context) (sample, error) {
		ctx, cancel := context.WithTimeout(ctx, measurementTimeout)
		defer cancel()
		if t.start != nil {
			server, err := t.start(ctx)
			if err != nil {
				return sample{}, err
			}
			defer server.Stop()
		}
		// A server that has only just started is not what a release meets.
		if _, err := s.release(ctx, t, "warm-up", 1); err != nil {
			return sample{}, fmt.Errorf("warming up: %w", err)
		}
		if err := s.awaitRecords(ctx); err != nil {
			return sample{}, err
		}
		return s.release(ctx, t, "app", s.size)
	}}
}

// release commits a change, times its deployment, and checks that it has happened.
func (s *site) release(ctx context.Context, t tool, name string, size int) (sample, error) {
	f, err := s.fleet(ctx, name, size, t.generated)
	if err != nil {
		return sample{}, err
	}
	if err := s.apps.awaitRest(ctx); err != nil {
		return sample{}, err
	}
	if err := f.change(ctx); err != nil {
		return sample{}, err
	}
	cpu, start := cpuTimes(), time.Now()
	if err := t.deploy(ctx, f); err != nil {
		return sample{}, err
	}
	return sample{took: time.Since(start), cpu: cpuSince(cpu)}, s.verify(ctx, f)
}

// steps groups the Applications that are deployed together.
func (s *site) steps(f *fleet) (steps [][]string) {
	if !s.chained {
		return [][]string{f.apps}
	}
	for _, app := range f.apps {
		steps = append(steps, []string{app})
	}
	return steps
}
