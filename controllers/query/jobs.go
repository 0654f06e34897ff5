package query

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
)

const (
	// workers is how many queries are worked on at once. Each holds the manifests of two versions.
	workers = 4
	// maxJobs and maxJobsOfUser bound the queries that wait or are worked on.
	maxJobs, maxJobsOfUser = 256, 64
	// bytesPerMinute is what one user's answers may add to etcd, which keeps even deleted ones for some minutes.
	bytesPerMinute = 32 << 20
	// workLimit leaves the plugin time to read the answer within the query's lifetime.
	workLimit = lifetime - 20*time.Second
)

// jobs is the work in the background, within limits that keep one user from taking it all. Its zero value has none.
type jobs struct {
	mu    sync.Mutex
	all   map[control.Key]*job
	spent map[string]*spending
	slots chan struct{}
}

type job struct {
	uid    types.UID
	user   string
	since  time.Time
	cancel context.CancelFunc
	answer atomic.Pointer[v1alpha1.QueryAnswer]
}

// spending is the size of a user's answers in one minute.
type spending struct {
	since time.Time
	bytes atomic.Int64
}

// find returns a query's job, or nil. It drops that of an earlier query of the same name.
func (j *jobs) find(key control.Key, uid types.UID) *job {
	j.mu.Lock()
	found := j.all[key]
	j.mu.Unlock()
	if found != nil && found.uid != uid {
		j.drop(key)
		return nil
	}
	return found
}

// drop stops a query's job, and forgets its answer.
func (j *jobs) drop(key control.Key) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if found := j.all[key]; found != nil {
		found.cancel()
		delete(j.all, key)
	}
}

// start returns a job that calls done once it has its answer. Past a limit, the job has a refusal from the start.
func (j *jobs) start(ctx context.Context, asked *v1alpha1.ApplicationQuery, now time.Time, work func(context.Context) *v1alpha1.QueryAnswer, done func()) *job {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.all == nil {
		j.all, j.spent, j.slots = map[control.Key]*job{}, map[string]*spending{}, make(chan struct{}, workers)
	}
	started := &job{uid: asked.UID, user: asked.Spec.RequestedBy.Username, since: now}
	maps.DeleteFunc(j.spent, func(_ string, s *spending) bool { return now.Sub(s.since) >= time.Minute })
	if j.spent[started.user] == nil {
		j.spent[started.user] = &spending{since: now}
	}
	spent := j.spent[started.user]
	if refusal := j.refusal(started.user); refusal != "" {
		started.answer.Store(&v1alpha1.QueryAnswer{Refusal: refusal})
		return started
	}
	ctx, started.cancel = context.WithTimeout(ctx, workLimit)
	j.all[client.ObjectKeyFromObject(asked)] = started
	go func() {
		defer done()
		select {
		case j.slots <- struct{}{}:
			defer func() { <-j.slots }()
			answer := work(ctx)
			spent.bytes.Add(int64(len(answer.Sealed)))
			started.answer.Store(answer)
		case <-ctx.Done():
			started.answer.Store(&v1alpha1.QueryAnswer{Refusal: "the controller was busy with other queries for too long; try again"})
		}
	}()
	return started
}

func (j *jobs) refusal(user string) string {
	own := 0
	for _, other := range j.all {
		if other.user == user {
			own++
		}
	}
	switch {
	case own >= maxJobsOfUser:
		return fmt.Sprintf("you have %d queries open, which is the limit; try again when they have ended", own)
	case len(j.all) >= maxJobs:
		return "the controller has too many queries open; try again in a minute"
	case j.spent[user].bytes.Load() >= bytesPerMinute:
		return fmt.Sprintf("you have had %d MiB of answers in a minute, which is the limit; wait, or ask for less", bytesPerMinute>>20)
	default:
		return ""
	}
}
