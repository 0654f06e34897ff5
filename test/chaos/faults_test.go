package chaos

import (
	"cmp"
	"sync"
	"syscall"
	"testing"
	"time"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

type faultKind string

const (
	stopLeader       faultKind = "stop the leader"
	killLeader       faultKind = "kill the leader"
	freezeLeader     faultKind = "freeze the leader"
	freezeMidCall    faultKind = "freeze the leader between its check of the lease and its request"
	killAPIServer    faultKind = "kill the Kubernetes API server"
	killController   faultKind = "kill Argo CD's application controller"
	killRepoServer   faultKind = "kill Argo CD's repo server"
	killArgoCDServer faultKind = "kill Argo CD's API server"
	restartRedis     faultKind = "empty and restart Redis"
)

// The faults of one lane come one after another, so that a takeover can be timed. The lanes run side by side.
var lanes = [][]faultKind{
	{stopLeader, killLeader, freezeLeader, freezeMidCall, killAPIServer},
	{killController, killRepoServer, killArgoCDServer, restartRedis},
}

// moments are the worst for a leader to be struck at. Each has the requests that mark it under the different executors.
var moments = [][]requestKind{{holdWrite}, {syncRequest, apply}, {holdWrite, workloadRead}, {statusWrite}}

type fault struct {
	kind   faultKind
	moment []requestKind
	// pause is how long a process stays down, or stays frozen once the standby has taken over.
	pause time.Duration
}

func (f fault) strike(t *testing.T, trials []*trial) {
	t.Log(time.Now().Format("15:04:05.000"), f.kind)
	switch f.kind {
	case killAPIServer:
		f.restart(t, apiServer.Process)
	case killController:
		f.restart(t, argo.ControllerProcess)
	case killRepoServer:
		f.restart(t, argo.RepoServerProcess)
	case killArgoCDServer:
		f.restart(t, server.Process)
	case restartRedis:
		argo.Redis.Close()
		argo.Redis.FlushAll()
		time.Sleep(f.pause)
		if err := argo.Redis.Restart(); err != nil {
			t.Error("restarting Redis:", err)
		}
	default:
		var strikes sync.WaitGroup
		for _, trial := range trials {
			strikes.Go(func() { f.strikeLeader(trial) })
		}
		strikes.Wait()
	}
}

func (f fault) restart(t *testing.T, process *sandbox.Process) {
	process.Kill()
	time.Sleep(f.pause)
	var err error
	// A part of Argo CD can fail to start while the Kubernetes API server is down.
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(time.Second) {
		if err = process.Start(t.Context()); err == nil {
			return
		}
	}
	t.Error(err)
}

func (f fault) strikeLeader(t *trial) {
	leader := t.leader()
	if leader == nil {
		return
	}
	leader.life.Lock()
	defer leader.life.Unlock()
	signal := cmp.Or(map[faultKind]syscall.Signal{stopLeader: syscall.SIGTERM, killLeader: syscall.SIGKILL}[f.kind], syscall.SIGSTOP)
	var struck time.Time
	trap := &ambush{at: f.moment, strike: func() {
		struck = time.Now()
		leader.Signal(signal)
	}}
	if f.kind == freezeMidCall {
		trap.at, trap.hold = []requestKind{syncRequest, stopCall, apply}, make(chan struct{})
	}
	leader.spring(trap)
	if f.kind == stopLeader {
		t.await("the leader to stop", func() bool { return !leader.Running() })
	}
	t.probe()
	t.tally.tookOver(f.kind, time.Since(struck))
	if signal != syscall.SIGSTOP {
		return
	}
	time.Sleep(f.pause)
	leader.depose()
	if trap.hold != nil {
		close(trap.hold)
		// The thawed process would find its request overdue, and hang up before the server has acted.
		time.Sleep(2 * time.Second)
	}
	leader.Signal(syscall.SIGCONT)
}

// leader waits until one replica leads and the other stands by. It returns nil if that never comes.
func (t *trial) leader() (leader *replica) {
	since := time.Now()
	t.await("a leader and a standby", func() bool {
		for i, r := range t.replicas {
			leads, _ := r.role(since)
			if _, standsBy := t.replicas[1-i].role(since); leads && standsBy {
				leader = r
			}
		}
		return leader != nil
	})
	return leader
}
