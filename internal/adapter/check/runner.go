// Package check runs the checks of a sequence's verify gates: on Kubernetes objects, and over HTTP.
package check

import (
	"context"
	"maps"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	decide "syncjob.argoproj.io/syncjob/internal/decide/check"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// Runner keeps jobs running in the background, so that no reconciler waits for another system.
type Runner struct {
	Config *rest.Config
	Mapper meta.RESTMapper
	Hosts  decide.Hosts
	// Wake is called when a result of one of the owner's jobs has changed.
	Wake func(owner types.NamespacedName)

	mu    sync.Mutex
	tasks map[types.NamespacedName]map[decide.Key]*task
}

type task struct {
	cancel context.CancelFunc
	done   chan struct{}
	result decide.Result
}

// Results returns how far the owner's jobs are.
func (r *Runner) Results(owner types.NamespacedName) map[decide.Key]decide.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	results := map[decide.Key]decide.Result{}
	for key, task := range r.tasks[owner] {
		results[key] = task.result
	}
	return results
}

// Keep makes these the owner's jobs: it starts the new ones, which run until ctx ends, and stops those left out.
func (r *Runner) Keep(ctx context.Context, owner types.NamespacedName, jobs []decide.Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old, kept := r.tasks[owner], map[decide.Key]*task{}
	for _, job := range jobs {
		key := decide.Key{ID: job.ID, CleanUp: job.CleanUp}
		if kept[key] = old[key]; kept[key] == nil {
			kept[key] = r.start(ctx, job, old[decide.Key{ID: job.ID}])
		}
	}
	for key, task := range old {
		if kept[key] == nil {
			task.cancel()
		}
	}
	if r.tasks == nil {
		r.tasks = map[types.NamespacedName]map[decide.Key]*task{}
	}
	r.tasks[owner] = kept
	maps.DeleteFunc(r.tasks, func(_ types.NamespacedName, tasks map[decide.Key]*task) bool { return len(tasks) == 0 })
}

// start runs a job. A clean-up waits for the check itself, which may be creating the object at this moment.
func (r *Runner) start(ctx context.Context, job decide.Job, after *task) *task {
	ctx, cancel := context.WithCancel(ctx)
	t := &task{cancel: cancel, done: make(chan struct{})}
	report := func(result decide.Result) {
		result.Created = job.Created
		r.mu.Lock()
		changed := t.result != result
		t.result = result
		r.mu.Unlock()
		if changed {
			r.Wake(job.Owner)
		}
	}
	// repeat makes attempts, with a pause between them, until there is a verdict.
	repeat := func(pause time.Duration, attempt func() decide.Result) {
		wait.Until(func() {
			if result := attempt(); ctx.Err() == nil {
				if report(result); result.Verdict != "" {
					cancel()
				}
			}
		}, pause, ctx.Done())
	}
	go func() {
		defer close(t.done)
		switch {
		case job.CleanUp:
			if after != nil {
				<-after.done
			}
			repeat(retryAfter, func() decide.Result { return r.deleteObject(ctx, job) })
		case job.Check.Resource != nil:
			repeat(retryAfter, func() decide.Result { return r.watchObject(ctx, &job, report) })
		default:
			passed := streak{needed: job.Check.HTTP.Successes}
			repeat(job.Interval(), func() decide.Result { return passed.count(r.probe(ctx, job)) })
		}
	}()
	return t
}

// clientFor impersonates the job's service account. Nothing that a user wrote is done with the controller's own rights.
func (r *Runner) clientFor(job decide.Job) (dynamic.Interface, error) {
	if err := job.NeedAccount(); err != nil {
		return nil, err
	}
	config := rest.CopyConfig(r.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "system:serviceaccount:" + job.Owner.Namespace + ":" + job.ServiceAccount}
	return dynamic.NewForConfig(config)
}

// lasting reports whether trying again would not help.
func lasting(err error) bool {
	return (apierrors.IsForbidden(err) && !lifecycle.OverQuota(err)) || lifecycle.Rejected(err) || apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
}

// hindered returns the result of an attempt that has met an error.
func hindered(err error) decide.Result {
	if lasting(err) {
		return decide.Broken("%v", err)
	}
	return decide.Undecided("%v", err)
}
