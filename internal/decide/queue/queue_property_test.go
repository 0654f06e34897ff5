package queue

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func forSeeds(t *testing.T, property func(*WithT, *rand.Rand)) {
	for seed := range uint64(500) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { property(NewWithT(t), rand.New(rand.NewPCG(seed, 0))) })
	}
}

func anyQueue(random *rand.Rand) (facts Facts) {
	switch random.IntN(6) {
	case 0:
		facts.ReadErr = errors.New("down")
	case 1:
		facts.App = fixture.App("operation: {}")
	case 2:
		facts.App, facts.Active = fixture.App(), fixture.Run(0, "")
	default:
		facts.App = fixture.App()
	}
	for n := range random.IntN(9) {
		run := fixture.Run(n+1, "")
		spec := &run.Spec
		spec.Cancel, spec.Suspend = random.IntN(8) == 0, random.IntN(6) == 0
		spec.ConcurrencyPolicy = []api.ConcurrencyPolicy{"", "", "", "", api.ConcurrencyQueue, api.ConcurrencyForbid, api.ConcurrencyReplace}[random.IntN(7)]
		if random.IntN(4) == 0 {
			spec.NotBefore = new(metav1.NewTime(now.Add(time.Duration(random.IntN(21)-10) * time.Second)))
		}
		if random.IntN(4) == 0 {
			spec.QueueTimeout = api.NewDuration(time.Duration(1+random.IntN(120)) * time.Second)
		}
		facts.Waiting = append(facts.Waiting, run)
	}
	return facts
}

func held(run *api.ApplicationSync) bool {
	return run.Spec.Suspend || (run.Spec.NotBefore != nil && run.Spec.NotBefore.After(now))
}

func TestTheTurnIsTheOldestFreeRunsAndEveryOtherSaysWhy(t *testing.T) {
	forSeeds(t, func(g *WithT, random *rand.Rand) {
		facts := anyQueue(random)
		idle, ahead := facts.App != nil && facts.App.Requested == nil, ""
		if facts.Active != nil {
			ahead = facts.Active.Name
		}
		verdicts := verdictsOf(facts)
		g.Expect(verdicts).To(HaveLen(len(facts.Waiting)))
		for i, verdict := range verdicts {
			run, state := facts.Waiting[i], verdict.State
			inLine := !state.Phase.Finished() && !held(run)
			g.Expect(verdict.Turn != nil).To(Equal(inLine && idle && ahead == ""), "the turn of %s", run.Name)
			g.Expect(verdict.Turn != nil || (state.Reason != "" && state.Message != "")).To(BeTrue(), "%s has a reason", run.Name)
			g.Expect(!run.Spec.Cancel || state.Phase == api.PhaseCancelled).To(BeTrue(), "%s is cancelled", run.Name)
			if inLine {
				g.Expect(verdict.Behind).To(Equal(ahead))
				ahead = run.Name
			}
			if state.Reason == api.ReasonNotYetDue || (inLine && run.Spec.QueueTimeout != nil) {
				g.Expect(verdict.WakeAt).To(BeTemporally(">", now), "%s needs a timer", run.Name)
			}
		}
	})
}

func TestARunEndsInTheQueueOnlyBySomebodysWish(t *testing.T) {
	forSeeds(t, func(g *WithT, random *rand.Rand) {
		facts := anyQueue(random)
		for i, verdict := range verdictsOf(facts) {
			spec := verdict.Run.Spec
			wished := map[api.Reason]bool{
				api.ReasonCancelled:            spec.Cancel,
				api.ReasonQueueTimeout:         spec.QueueTimeout != nil && !held(verdict.Run),
				api.ReasonConcurrencyForbidden: spec.ConcurrencyPolicy == api.ConcurrencyForbid,
				api.ReasonReplaced: slices.ContainsFunc(facts.Waiting[i+1:], func(later *api.ApplicationSync) bool {
					return later.Spec.ConcurrencyPolicy == api.ConcurrencyReplace && !held(later) && !later.Spec.Cancel
				}),
			}
			g.Expect(!verdict.State.Phase.Finished() || wished[verdict.State.Reason]).To(BeTrue(), "%s ended: %v", verdict.Run.Name, verdict.State)
		}
	})
}

func TestHeldRunsMakeNoDifferenceToTheOthers(t *testing.T) {
	forSeeds(t, func(g *WithT, random *rand.Rand) {
		facts := anyQueue(random)
		want := slices.DeleteFunc(verdictsOf(facts), func(verdict Verdict) bool { return held(verdict.Run) })
		facts.Waiting = slices.DeleteFunc(facts.Waiting, held)
		g.Expect(verdictsOf(facts)).To(HaveExactElements(want))
	})
}

// Each verdict that changes is a write, so this keeps the cost of a run the same in a queue of any length.
func TestTheEndOfARunChangesOneOtherVerdictAtMost(t *testing.T) {
	forSeeds(t, func(g *WithT, random *rand.Rand) {
		facts := anyQueue(random)
		facts.Active, facts.Waiting = fixture.Run(0, ""), slices.DeleteFunc(facts.Waiting, func(run *api.ApplicationSync) bool {
			return run.Spec.ConcurrencyPolicy == api.ConcurrencyForbid // It would not be waiting.
		})
		before := verdictsOf(facts)
		facts.Active = nil
		changed := 0
		for i, verdict := range verdictsOf(facts) {
			if verdict.State != before[i].State {
				changed++
			}
		}
		g.Expect(changed).To(BeNumerically("<=", 1))
	})
}

func TestSortingRestoresTheOrderOfCreation(t *testing.T) {
	forSeeds(t, func(g *WithT, random *rand.Rand) {
		var runs []*api.ApplicationSync
		created, version := fixture.Epoch, random.IntN(1000)
		for _, n := range random.Perm(8) {
			run := fixture.Run(n, "")
			created, version = created.Add(time.Duration(random.IntN(2))*time.Second), version+1+random.IntN(300)
			run.CreationTimestamp.Time, run.ResourceVersion = created, strconv.Itoa(version)
			if random.IntN(2) == 0 {
				run.Status.Queue, run.ResourceVersion = &api.QueueStatus{Ticket: run.ResourceVersion}, strconv.Itoa(version+random.IntN(10000))
			}
			runs = append(runs, run)
		}
		shuffled := slices.Clone(runs)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		slices.SortFunc(shuffled, Compare)
		g.Expect(shuffled).To(Equal(runs))
	})
}

// Each Application asks once, and again only when it is woken. So one that is forgotten never gets its room.
func TestTheLedgerKeepsEveryLimitAndForgetsNobody(t *testing.T) {
	forSeeds(t, func(g *WithT, random *rand.Rand) {
		const apps = 12
		limits := Limits{PerCluster: 1 + random.IntN(3), PerLabel: map[string]int{"team": 1 + random.IntN(2)}}
		asking, needs := random.Perm(apps), make([][]string, apps)
		for app := range needs {
			needs[app] = []string{"cluster " + []string{"a", "b", "https://a", "https://b"}[random.IntN(4)], fmt.Sprint("label team=", random.IntN(3))}[:1+random.IntN(2)]
		}
		key := func(app int) types.NamespacedName { return types.NamespacedName{Name: strconv.Itoa(app)} }
		ledger := NewLedger(limits, nil, func(woken types.NamespacedName) {
			if app, _ := strconv.Atoi(woken.Name); !slices.Contains(asking, app) {
				asking = append(asking, app)
			}
		})
		take := func(from *[]int) int {
			i := random.IntN(len(*from))
			app := (*from)[i]
			*from = slices.Delete(*from, i, i+1)
			return app
		}

		var running []int
		used, served := map[string]int{}, 0
		for step := 0; len(asking)+len(running) > 0; step++ {
			g.Expect(step).To(BeNumerically("<", 10000), "the waiting wake each other for ever")
			if len(running) > 0 && (len(asking) == 0 || random.IntN(3) == 0) {
				app := take(&running)
				for _, limit := range needs[app] {
					used[limit]--
				}
				ledger.Set(key(app), Claim{})
			} else if app := take(&asking); ledger.Acquire(key(app), Position{Ticket: strconv.Itoa(app)}, needs[app]) == "" {
				running, served = append(running, app), served+1
				for _, limit := range needs[app] {
					used[limit]++
					g.Expect(used[limit]).To(BeNumerically("<=", limits.Capacity(limit)), limit)
				}
				g.Expect(max(used["cluster a"], used["cluster b"])+max(used["cluster https://a"], used["cluster https://b"])).
					To(BeNumerically("<=", limits.PerCluster), "either name may be either server's")
			}
		}
		g.Expect(served).To(Equal(apps))
	})
}
