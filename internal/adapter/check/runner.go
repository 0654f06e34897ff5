package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Job is one check of one Application, or the clean-up after it.
type Job struct {
	// ID is unique, and is the name of the object to create.
	ID             string
	Owner          types.NamespacedName
	ServiceAccount string
	Check          v1alpha1.Check
	Variables      Variables
	// Created is true if the object has been created, and so must not be again.
	Created bool
	CleanUp bool
}

// Key identifies a job.
type Key struct {
	ID      string
	CleanUp bool
}

// Result is how far a job is.
type Result struct {
	// Verdict is Succeeded or Failed, or empty while the job goes on.
	Verdict v1alpha1.Phase
	// Broken means that it failed because it could not be carried out, which says nothing about the Application.
	Broken  bool
	Message string
	Created bool
}

func failure(format string, args ...any) Result {
	return Result{Verdict: v1alpha1.PhaseFailed, Message: fmt.Sprintf(format, args...)}
}

func broken(format string, args ...any) Result {
	result := failure(format, args...)
	result.Broken = true
	return result
}

func undecided(format string, args ...any) Result {
	return Result{Message: fmt.Sprintf(format, args...)}
}

// Validate finds what is wrong with a job without running it.
func Validate(job Job, hosts Hosts) error {
	if resource := job.Check.Resource; resource != nil {
		_, objectErr := job.object()
		_, criteriaErr := newCriteria("object", resource.Criteria, job.Variables)
		return errors.Join(job.needAccount(), objectErr, criteriaErr)
	}
	spec := job.Check.HTTP
	_, requestErr := job.request(context.Background(), hosts)
	_, criteriaErr := newCriteria("response", spec.Criteria, job.Variables)
	errs := []error{requestErr, criteriaErr}
	if spec.HeadersFromSecret != "" {
		errs = append(errs, job.needAccount())
	}
	if interval := spec.Interval.Or(defaultInterval); interval < time.Second {
		errs = append(errs, errors.New("the interval must be at least 1s"))
	} else if (interval.Seconds() * float64(spec.Successes-1)) >= Timeout(job.Check).Seconds() {
		errs = append(errs, fmt.Errorf("%d successes at an interval of %s do not fit in the timeout", spec.Successes, interval))
	}
	return errors.Join(errs...)
}

// Timeout returns how long a check has to pass.
func Timeout(check v1alpha1.Check) time.Duration { return check.Timeout.Or(5 * time.Minute) }

func (j Job) needAccount() error {
	if j.ServiceAccount == "" {
		return errors.New("it needs spec.serviceAccountName, the account whose rights it uses")
	}
	return nil
}

// Runner keeps jobs running in the background, so that no reconciler waits for another system.
type Runner struct {
	Config *rest.Config
	Mapper meta.RESTMapper
	Hosts  Hosts
	// Wake is called when a result of one of the owner's jobs has changed.
	Wake func(owner types.NamespacedName)

	mu    sync.Mutex
	tasks map[types.NamespacedName]map[Key]*task
}

type task struct {
	cancel context.CancelFunc
	done   chan struct{}
	result Result
}

// Results returns how far the owner's jobs are.
func (r *Runner) Results(owner types.NamespacedName) map[Key]Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	results := map[Key]Result{}
	for key, task := range r.tasks[owner] {
		results[key] = task.result
	}
	return results
}

// Keep makes these the owner's jobs: it starts the new ones, which run until ctx ends, and stops those left out.
func (r *Runner) Keep(ctx context.Context, owner types.NamespacedName, jobs []Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old, kept := r.tasks[owner], map[Key]*task{}
	for _, job := range jobs {
		key := Key{job.ID, job.CleanUp}
		if kept[key] = old[key]; kept[key] == nil {
			kept[key] = r.start(ctx, job, old[Key{ID: job.ID}])
		}
	}
	for key, task := range old {
		if kept[key] == nil {
			task.cancel()
		}
	}
	if r.tasks == nil {
		r.tasks = map[types.NamespacedName]map[Key]*task{}
	}
	r.tasks[owner] = kept
	maps.DeleteFunc(r.tasks, func(_ types.NamespacedName, tasks map[Key]*task) bool { return len(tasks) == 0 })
}

// start runs a job. A clean-up waits for the check itself, which may be creating the object at this moment.
func (r *Runner) start(ctx context.Context, job Job, after *task) *task {
	ctx, cancel := context.WithCancel(ctx)
	t := &task{cancel: cancel, done: make(chan struct{})}
	report := func(result Result) {
		r.mu.Lock()
		changed := t.result != result
		t.result = result
		r.mu.Unlock()
		if changed {
			r.Wake(job.Owner)
		}
	}
	go func() {
		defer close(t.done)
		switch {
		case job.CleanUp:
			if after != nil {
				<-after.done
			}
			r.deleteObject(ctx, job, report)
		case job.Check.Resource != nil:
			r.watchObject(ctx, job, report)
		default:
			r.poll(ctx, job, report)
		}
	}()
	return t
}

// clientFor impersonates the job's service account. Nothing that a user wrote is done with the controller's own rights.
func (r *Runner) clientFor(job Job) (dynamic.Interface, error) {
	if err := job.needAccount(); err != nil {
		return nil, err
	}
	config := rest.CopyConfig(r.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "system:serviceaccount:" + job.Owner.Namespace + ":" + job.ServiceAccount}
	return dynamic.NewForConfig(config)
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
