package chaos

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/test/chaos/checker"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// patience is long because it is only ever used up by a run that fails.
const patience = 90 * time.Second

var namespaces atomic.Int32

// trial is a namespace with its Applications, its users and the replicas of one executor.
type trial struct {
	*testing.T
	Expect    func(any, ...any) Assertion
	executor  string
	namespace string
	recorder  *checker.Recorder
	tally     *tally
	replicas  []*replica

	syncer, stranger *sandbox.User
	repos            map[string]*sandbox.Repository
	// commits are by Application, oldest first, and images by commit.
	commits map[string][]string
	images  map[string]string
	// users are the edits and foreign syncs that are under way.
	users sync.WaitGroup
}

func newTrial(test *testing.T, executor string, apps int, dropPercent map[requestKind]int) *trial {
	t := &trial{
		T: test, Expect: NewWithT(test).Expect, executor: executor, namespace: fmt.Sprint(executor, "-", namespaces.Add(1)), tally: newTally(dropPercent),
		repos: map[string]*sandbox.Repository{}, commits: map[string][]string{}, images: map[string]string{},
	}
	t.must(cluster.Apply(t.Context(), "{apiVersion: v1, kind: Namespace, metadata: {name: "+t.namespace+"}}"))
	var err error
	t.recorder, err = checker.Record(t.Context(), cluster, t.namespace)
	t.must(err)
	t.syncer, t.stranger = t.addUser("syncer", "syncjob-syncer"), t.addUser("stranger", "syncjob-user")
	t.grant("sync", "{apiGroups: [argoproj.io], resources: [applications], verbs: [sync]}", "{kind: User, name: "+t.stranger.Name+"}")
	for n := range apps {
		name := appName(n)
		t.repos[name], err = cluster.NewRepository(t.Context(), t.namespace+"-"+name)
		t.must(err)
		t.do(commit{app: name, workload: sandbox.Works})
		_, err = t.repos[name].Git(t.Context(), "branch", unreviewed)
		t.must(err)
		t.createApp(name)
	}
	t.Cleanup(t.users.Wait)
	return t
}

func (t *trial) must(err error) {
	t.Helper()
	t.Expect(err).NotTo(HaveOccurred())
}

func (t *trial) addUser(name, role string) *sandbox.User {
	user, err := cluster.AddUser(name + "@" + t.namespace)
	t.must(err)
	t.bind(name, "ClusterRole", role, "{kind: User, name: "+user.Name+"}")
	return user
}

func (t *trial) grant(name, rule, subject string) {
	t.must(cluster.Apply(t.Context(), fmt.Sprintf(
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: %s, namespace: %s}, rules: [%s]}", name, t.namespace, rule)))
	t.bind(name, "Role", name, subject)
}

func (t *trial) bind(name, kind, role, subject string) {
	t.must(cluster.Apply(t.Context(), fmt.Sprintf(`apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: %s, namespace: %s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: %s}
subjects: [%s]`, name, t.namespace, kind, role, subject)))
}

// startReplicas runs controllers under the shipped roles.
func (t *trial) startReplicas(binary string, count int) {
	kubeconfig, err := cluster.ServeNamespace(t.Context(), t.namespace, t.executor != "api")
	t.must(err)
	if t.executor == "engine" {
		t.must(cluster.GrantEngine(t.Context(), t.namespace))
	}
	t.grant("lease", "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}",
		"{kind: ServiceAccount, name: syncjob-controller, namespace: "+t.namespace+"}")
	for range count {
		t.replicas = append(t.replicas, t.startReplica(binary, kubeconfig, []string{
			"--executor", t.executor, "--namespaces", t.namespace, "--leader-elect", "--leader-election-namespace", t.namespace, "--termination-grace=20s",
		}))
	}
}

// sleep returns false if the test has ended first.
func (t *trial) sleep(d time.Duration) bool {
	select {
	case <-t.Context().Done():
		return false
	case <-time.After(d):
		return true
	}
}

// await may be called from any goroutine.
func (t *trial) await(what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done() && t.sleep(20*time.Millisecond); {
		if time.Now().After(deadline) {
			t.Errorf("%s: gave up waiting for %s", t.executor, what)
			return
		}
	}
}

// timeoutWithin lets a run stop in time to be judged, and to end its processes.
func timeoutWithin(t *testing.T, d time.Duration) bool {
	deadline, limited := t.Deadline()
	return limited && time.Until(deadline) < d
}

// drain waits until at most so many objects are open, or until none of those has changed for the time given.
func (t *trial) drain(most int, quiet time.Duration) bool {
	for changed := time.Now(); time.Since(changed) < quiet && !timeoutWithin(t.T, 10*time.Second); time.Sleep(50 * time.Millisecond) {
		open := t.recorder.Open()
		if len(open) <= most {
			return true
		}
		latest := slices.MaxFunc(open, func(a, b checker.Event) int { return a.Seen.Compare(b.Seen) })
		// An Application changes at every refresh, which is no progress.
		if latest.Seen.After(changed) && latest.Object.GetObjectKind().GroupVersionKind().Kind != "Application" {
			changed = latest.Seen
		}
	}
	return false
}
