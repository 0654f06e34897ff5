package syncrun_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

var wanted, earlier = strings.Repeat("a", 40), strings.Repeat("b", 40)

// model is an Argo CD, and for some seeds an engine, that does things in any order, around one run and a controller that may die at any time.
type model struct {
	*WithT
	random *rand.Rand
	now    time.Time
	run    *api.ApplicationSync
	facts  syncrun.Facts
	app    argocd.Application

	// target is the tip of the branch, and live what is in the cluster.
	target, live string
	// broken is true if the wanted revision never becomes healthy.
	broken bool
	// unanswered is true while the run's request is on its way.
	unanswered bool
	// away is true while no controller runs.
	away bool

	landed, succeeded, failed bool
	steps                     []string
}

func newModel(t *testing.T, seed uint64) *model {
	random := rand.New(rand.NewPCG(seed, 0))
	m := &model{
		WithT: NewWithT(t), random: random, now: fixture.Epoch, run: fixture.Run(1, "timeout: 60, revision: "+wanted), app: *fixture.App(),
		target: []string{wanted, earlier}[random.IntN(2)], live: earlier, broken: random.IntN(2) == 0, unanswered: true,
		facts: syncrun.Facts{
			Traits: argocd.Traits{Fenced: random.IntN(2) == 0, StartLimit: 15 * time.Second},
			Timing: syncrun.Timing{HealthSettle: 2 * time.Second, TerminationGrace: 30 * time.Second},
			Notes:  syncrun.Notes{RequestedHere: true},
		},
	}
	m.facts.Traits.Applies = m.facts.Traits.Fenced && random.IntN(2) == 0
	m.compare()
	syncrun.Begin(m.run, &m.app, argocd.Request{Revisions: []string{wanted}, Pinned: true}, m.facts.Traits, m.now)
	return m
}

// change writes the Application. Nothing behind a pointer is changed in place, so a shallow copy keeps a version.
func (m *model) change(edit func(*argocd.Application)) {
	edit(&m.app)
	m.app.ResourceVersion += "0"
	if !m.away {
		m.facts.Trail.Observe(new(m.app), m.run.UID)
	}
}

func (m *model) request(operation argocd.Operation) {
	m.change(func(app *argocd.Application) { app.Requested, app.State = &operation, nil })
}

func (m *model) land() {
	if !m.unanswered {
		return
	}
	m.unanswered = false
	if m.facts.Traits.Applies {
		m.accept()
		return
	}
	operation := argocd.Operation{Run: m.run.UID, Initiator: "syncjob", Digest: "the run's"}
	if m.facts.Traits.Fenced {
		operation.Initiator = argocd.RunInitiator(m.run.Name, m.run.UID)
		m.landed = m.app.ResourceVersion == m.run.Status.Operation.Before.ResourceVersion
	} else {
		m.landed = m.app.Requested == nil
	}
	if m.landed {
		m.request(operation)
	}
}

// accept stores the engine's first progress, unless the Application has changed since the intent.
func (m *model) accept() {
	if m.landed = m.app.ResourceVersion == m.run.Status.Operation.Before.ResourceVersion; m.landed {
		m.run.Status.Engine = &api.EngineProgress{Phase: string(argocd.OperationRunning), StartedAt: metav1.NewTime(m.now), Request: api.EngineRequest{
			ArgoCDOperation: m.app.State.Digest(), ArgoCDHistoryID: m.app.NextHistoryID(),
		}}
	}
}

// apply ends the engine's sync. Like the engine, it gives up if Argo CD has synced meanwhile.
func (m *model) apply() {
	engine := m.run.Status.Engine
	if engine == nil || engine.FinishedAt != nil {
		return
	}
	engine.Phase, engine.FinishedAt, engine.Revisions = string(argocd.OperationFailed), api.NewInstant(m.now), []string{wanted}
	switch {
	case m.app.Requested != nil || m.app.State.Digest() != engine.Request.ArgoCDOperation:
		engine.Reason, engine.Message = api.ReasonOvertaken, "Argo CD began a sync."
	case m.run.Status.Stop != nil && m.random.IntN(4) > 0:
		engine.Message = "Operation terminated"
	case m.random.IntN(4) == 0:
		m.failed = true
	default:
		engine.Phase, m.live, m.succeeded = string(argocd.OperationSucceeded), wanted, true
	}
}

func (m *model) syncElsewhere() {
	if m.app.Requested != nil {
		return
	}
	operation := argocd.Operation{Initiator: "admin", Digest: "foreign"}
	// Anybody can copy the marker. Only a fenced executor has a name of its own to tell that by.
	if m.facts.Traits.Fenced && m.landed && m.random.IntN(2) == 0 {
		operation.Run = m.run.UID
	}
	m.request(operation)
}

// work takes the requested operation one step further.
func (m *model) work() {
	if m.app.Requested == nil {
		return
	}
	own := m.app.Requested.Digest != "foreign"
	if m.app.State == nil {
		m.change(func(app *argocd.Application) {
			app.State = &argocd.OperationState{Operation: *app.Requested, Phase: argocd.OperationRunning, StartedAt: m.now}
		})
		return
	}
	state := *m.app.State
	state.FinishedAt, state.Content.Revisions = m.now, []string{map[bool]string{true: wanted, false: earlier}[own]}
	switch {
	case state.Phase == argocd.OperationTerminating && m.random.IntN(4) > 0:
		state.Phase, state.Message = argocd.OperationFailed, "Operation terminated"
	case m.random.IntN(4) == 0:
		state.Phase, m.failed = argocd.OperationFailed, m.failed || own
	default:
		state.Phase, m.live, m.succeeded = argocd.OperationSucceeded, state.Content.Revisions[0], m.succeeded || own
		m.change(func(app *argocd.Application) {
			app.History = append(slices.Clone(app.History), argocd.Deployment{
				ID: app.NextHistoryID(), StartedAt: state.StartedAt, Initiator: state.Operation.Initiator, Content: state.Content,
			})
		})
	}
	m.change(func(app *argocd.Application) { app.Requested, app.State = nil, &state })
}

// compare brings the status up to date with the cluster.
func (m *model) compare() {
	health, synced := argocd.Healthy, m.live == m.target
	if m.broken && m.live == wanted {
		health = argocd.Progressing
	}
	if m.app.Health.Status == health && m.app.Compared.Synced == synced && !m.app.RefreshPending {
		return
	}
	m.change(func(app *argocd.Application) {
		if app.Health.Status != health {
			app.Health = argocd.Health{Status: health, LastTransitionTime: new(metav1.NewTime(m.now))}
		}
		app.RefreshPending, app.Compared.Synced, app.Compared.Revisions = false, synced, []string{m.target}
	})
}

// refreshStale answers a refresh from a cache that has not seen the last sync.
func (m *model) refreshStale() {
	if m.app.RefreshPending {
		m.change(func(app *argocd.Application) { app.RefreshPending = false })
	}
}

// wait lets time pass. Argo CD's cache catches up within that, which is what --health-settle takes for granted.
func (m *model) wait() {
	m.compare()
	m.now = m.now.Add(time.Duration(1+m.random.IntN(4)) * time.Second)
	m.unanswered = m.unanswered && m.now.Before(fixture.Epoch.Add(m.facts.Traits.StartLimit))
}

func (m *model) crash() {
	m.away, m.facts.Trail, m.facts.Notes = true, syncrun.Trail{}, syncrun.Notes{}
}

func (m *model) cancel() { m.run.Spec.Cancel = true }

func (m *model) passBlind() { m.advance(nil, errors.New("down")) }

func (m *model) pass() { m.advance(new(m.app), nil) }

func (m *model) advance(app *argocd.Application, readErr error) {
	m.away, m.facts.App, m.facts.ReadErr = false, app, readErr
	stopStored := m.run.Status.Stop != nil
	step := syncrun.Advance(m.run, m.facts, m.now)
	m.facts.Notes = step.Notes
	switch step.Action {
	case syncrun.Terminate:
		m.Expect(stopStored).To(BeTrue(), "a stop is stored before it is asked for: %v", m.steps)
		m.Expect(m.app.Requested).To(HaveField("Digest", "the run's"), "only the run's own sync is stopped: %v", m.steps)
		if state := m.app.State; state != nil {
			m.change(func(app *argocd.Application) {
				app.State = &argocd.OperationState{Operation: state.Operation, Phase: argocd.OperationTerminating, StartedAt: state.StartedAt}
			})
		}
	case syncrun.Refresh:
		m.facts.Notes.Refreshed = true
		m.change(func(app *argocd.Application) { app.RefreshPending = true })
	case syncrun.Rejudge:
		m.Expect(step.Action).NotTo(Equal(syncrun.Rejudge), "this model names no causes, so none can be old: %v", m.steps)
	case syncrun.NoAction:
	}
	if status := m.run.Status; !m.over() {
		m.Expect(status.Reason != "" && status.Message != "").To(BeTrue(), "every wait has a reason: %v", m.steps)
		m.Expect(app == nil || step.WakeAt.After(m.now)).To(BeTrue(), "an unfinished run needs a timer: %v", m.steps)
	}
}

// over is also true once the run is back in the queue.
func (m *model) over() bool { return m.run.Status.Phase.Finished() || m.run.Status.Operation == nil }

func (m *model) play() {
	type move struct {
		name string
		do   func()
	}
	moves := slices.Concat(
		slices.Repeat([]move{{"pass", m.pass}, {"work", m.work}, {"land", m.land}, {"apply", m.apply}}, 8),
		slices.Repeat([]move{{"wait", m.wait}, {"stale", m.refreshStale}}, 5),
		slices.Repeat([]move{{"compare", m.compare}, {"crash", m.crash}, {"elsewhere", m.syncElsewhere}}, 2),
		[]move{{"blind", m.passBlind}},
	)
	if m.random.IntN(4) == 0 {
		moves = append(moves, move{"cancel", m.cancel})
	}
	for n := m.random.IntN(120); n > 0 && !m.over(); n-- {
		next := moves[m.random.IntN(len(moves))]
		m.steps = append(m.steps, next.name)
		next.do()
	}
	// From here on Argo CD does no more work, and the run must end all the same.
	for deadline := m.now.Add(3 * time.Minute); !m.over(); m.pass() {
		m.Expect(m.now).To(BeTemporally("<", deadline), "the run stays %s: %v", m.run.Status.Reason, m.steps)
		m.wait()
	}
}

func TestWhateverHappensARunEndsAndTellsTheTruth(t *testing.T) {
	var ends []api.Reason
	for seed := range uint64(4000) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newModel(t, seed)
			m.play()
			status := m.run.Status
			ends = append(ends, status.Reason)
			holds := func(claim bool, what string) {
				m.Expect(claim).To(BeTrue(), "%s, after %v: %s", what, m.steps, status.Message)
			}
			if status.Operation == nil {
				holds(m.facts.Traits.Fenced && !m.landed, "a run is queued again only if its request had no effect")
			}
			if status.Phase == api.PhaseSucceeded {
				holds(m.succeeded && status.Revision == wanted, "the run's own sync applied the revision")
				holds(!m.broken, "health was judged after the sync")
			}
			holds(status.Reason != api.ReasonSyncFailed || m.failed, "a failure is never guessed")
			holds(syncrun.Settled(m.run) || status.Operation == nil || syncrun.Abandoned(m.run), "a run that leaves the engine at work says so")
			holds(m.app.Requested == nil || m.app.Requested.Digest == "foreign" || syncrun.Abandoned(m.run), "a run that leaves its sync behind says so")
		})
	}
	NewWithT(t).Expect(ends).To(ContainElements(api.ReasonHealthy, api.ReasonSyncFailed, api.ReasonOutcomeUnknown, api.ReasonOvertaken,
		api.ReasonCancelled, api.ReasonHealthTimeout, api.ReasonTerminationUnconfirmed, api.ReasonStarting), "the seeds must reach every end")
}
