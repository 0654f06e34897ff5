package chaos

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// An action is one of commit, syncRun, sequenceRun, foreignSync, recreation and fault.
type action any

// commit changes an Application's image. It has a PreSync hook unless hook is empty.
type commit struct {
	app            string
	workload, hook sandbox.Behavior
}

type syncRun struct {
	spec api.ApplicationSyncSpec
	// pin is 1 for the newest commit, 2 for the one before, and so on. With 0 the run follows the branch.
	pin   int
	dueIn time.Duration
	// byStranger asks for a branch that its requester may not sync.
	byStranger bool
	then       edit
}

type sequenceRun struct {
	spec api.ApplicationSyncSequenceSpec
	then edit
}

// foreignSync is a sync through Argo CD's API server. pin is a syncRun's.
type foreignSync struct {
	app string
	pin int
}

// recreation deletes an Application and creates it again.
type recreation struct{ app string }

// edit is what a user does to a run later.
type edit struct {
	kind editKind
	// delay counts from the run's start if onceStarted is set, and otherwise from its creation.
	delay       time.Duration
	onceStarted bool
}

type editKind string

const (
	cancel editKind = "cancel"
	remove editKind = "deletion"
	resume editKind = "resume"
)

func appName(n int) string { return fmt.Sprintf("app-%02d", n) }

type planner struct{ *rand.Rand }

// plan returns the same actions for the same flags. Only their timing differs from run to run.
func plan() []action {
	p := planner{rand.New(rand.NewPCG(*seed, 0))}
	var work [][]action
	for range *runs {
		work = append(work, p.run())
	}
	for range *sequences {
		work = append(work, p.sequence())
	}
	for range *runs / 12 {
		work = append(work, []action{foreignSync{p.app(), p.IntN(3)}})
	}
	for range *runs / 100 {
		work = append(work, []action{recreation{p.app()}})
	}
	p.Shuffle(len(work), func(i, j int) { work[i], work[j] = work[j], work[i] })

	// The faults of each lane are spread evenly, so that each meets work.
	for _, lane := range lanes {
		kinds := slices.Repeat(lane, *rounds)
		p.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		for i, kind := range kinds {
			share := len(work) / (len(kinds) + 1)
			at := min((i+1)*share+p.IntN(share/2+1), len(work)-1)
			work[at] = append(work[at], fault{kind, moments[p.IntN(len(moments))], p.within(3 * time.Second)})
		}
	}
	return slices.Concat(work...)
}

func (p planner) percent(chance int) bool { return p.IntN(100) < chance }

func (p planner) within(limit time.Duration) time.Duration {
	return time.Duration(p.Int64N(int64(limit)))
}

// quietGroups is how many groups of three Applications only sequences sync. On the others, a plain run or a sync in
// Argo CD supersedes nearly every sequence.
func quietGroups() int { return *apps / 9 }

func (p planner) app() string { return appName(3*quietGroups() + p.IntN(*apps-3*quietGroups())) }

func (p planner) behavior() sandbox.Behavior {
	switch n := p.IntN(100); {
	case n < 3:
		return sandbox.Stuck
	case n < 13:
		return sandbox.Fails
	case n < 20:
		return sandbox.Slow
	default:
		return sandbox.Works
	}
}

func (p planner) run() (actions []action) {
	run := syncRun{spec: api.ApplicationSyncSpec{Application: p.app()}, then: p.edit(16)}
	spec := &run.spec
	change := commit{app: spec.Application, workload: p.behavior()}
	if p.percent(20) {
		change.hook = p.behavior()
	}
	// At the tip of the branch, such a commit would hold each later run for its whole timeout.
	if change.workload == sandbox.Stuck || change.hook == sandbox.Stuck {
		run.pin, spec.Timeout = 1, api.NewDuration(3*time.Second+p.within(5*time.Second))
		return []action{change, run, commit{app: spec.Application, workload: sandbox.Works}}
	}
	if p.percent(70) {
		actions = append(actions, change)
	}
	if p.percent(40) {
		run.pin = 1 + p.IntN(2)
	}
	if spec.Timeout = api.NewDuration(25 * time.Second); p.percent(10) {
		spec.Timeout = api.NewDuration(time.Second + p.within(5*time.Second))
	}
	spec.Health = &api.HealthPolicy{DegradedGrace: api.NewDuration(time.Second)}
	switch n := p.IntN(100); {
	case n < 4:
		spec.DryRun = new(true)
	case n < 12:
		spec.Health = &api.HealthPolicy{Wait: new(false)}
	case n < 15:
		spec.ConcurrencyPolicy = api.ConcurrencyReplace
	case n < 18:
		spec.ConcurrencyPolicy = api.ConcurrencyForbid
	case n < 21:
		spec.QueueTimeout = api.NewDuration(5 * time.Second)
	case n < 25:
		run.dueIn = p.within(8 * time.Second)
	case n < 30:
		spec.Suspend, run.then = true, edit{kind: resume, delay: p.within(8 * time.Second)}
	case n < 33:
		run.byStranger = true
	case n < 38:
		spec.Retry = &api.Retry{Limit: 1, Backoff: &api.Backoff{Duration: api.NewDuration(time.Second)}}
	}
	return append(actions, run)
}

// sequence goes through one of the groups of three Applications. Sequences that share any wait for each other.
func (p planner) sequence() (actions []action) {
	run := sequenceRun{then: p.edit(20)}
	spec := &run.spec
	spec.Sync = &api.SyncTemplate{Timeout: api.NewDuration(20 * time.Second)}
	spec.Sync.Health = &api.HealthPolicy{DegradedGrace: api.NewDuration(time.Second)}
	if p.percent(50) {
		spec.OnFailure = api.OnFailureRollback
	}
	var chosen []string
	group := p.IntN(*apps / 3)
	if quietGroups() > 0 && p.percent(70) {
		group = p.IntN(quietGroups())
	}
	for _, n := range p.Perm(3) {
		change := commit{app: appName(3*group + n), workload: sandbox.Works}
		if p.percent(10) {
			change.workload = sandbox.Fails
		}
		chosen, actions = append(chosen, change.app), append(actions, change)
	}
	last := api.Step{Name: "last", Applications: chosen[1:]}
	if p.percent(30) {
		last.MaxParallel = new(intstr.FromInt32(1))
	}
	spec.Steps = []api.Step{{Name: "first", Applications: chosen[:1]}, last}
	return append(actions, run)
}

func (p planner) edit(chance int) edit {
	if !p.percent(chance) {
		return edit{}
	}
	return edit{kind: []editKind{cancel, remove}[p.IntN(2)], delay: p.within(2 * time.Second), onceStarted: p.percent(60)}
}
