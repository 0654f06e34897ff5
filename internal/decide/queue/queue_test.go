package queue

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestOrder(t *testing.T) {
	g := NewWithT(t)
	first, second := fixture.Run(9, ""), fixture.Run(10, "")
	g.Expect(Compare(first, second)).To(BeNumerically("<", 0), "versions are numbers")
	first.Status.Queue, first.ResourceVersion = &api.QueueStatus{Ticket: "9"}, "11"
	g.Expect(Compare(first, second)).To(BeNumerically("<", 0), "the ticket outlasts writes")
	first.CreationTimestamp.Time = fixture.Epoch.Add(time.Second)
	g.Expect(Compare(first, second)).To(BeNumerically(">", 0), "the time comes first")
}

func TestDecide(t *testing.T) {
	const (
		replace, forbid = "concurrencyPolicy: Replace", "concurrencyPolicy: Forbid"
		later           = "notBefore: '2031-01-01T00:00:00Z'"
		invalid         = "revisions: [{position: 9, revision: x}]"
		autoSync        = "spec: {syncPolicy: {automated: {}}}"
	)
	for name, c := range map[string]struct {
		app       string
		readErr   error
		active    bool
		refreshed bool
		runs      []string
		want      string
	}{
		"first come, first served":       {runs: []string{"", "", ""}, want: "turn WaitingForTurn:run1 WaitingForTurn:run2"},
		"behind the active run":          {active: true, runs: []string{""}, want: "WaitingForTurn:run0"},
		"behind a foreign sync":          {app: "operation: {}", runs: []string{"", ""}, want: "ApplicationBusy WaitingForTurn:run1"},
		"an orphaned state is not busy":  {app: "status: {operationState: {phase: Running}}", runs: []string{""}, want: "turn"},
		"held runs are passed":           {runs: []string{"suspend: true", later, forbid}, want: "Suspended NotYetDue turn"},
		"ended runs are passed":          {runs: []string{"cancel: true", invalid, "queueTimeout: 5", forbid}, want: "Cancelled InvalidSpec QueueTimeout turn"},
		"a held run fails at once":       {runs: []string{later + ", " + invalid}, want: "InvalidSpec"},
		"held time is no queue time":     {runs: []string{"queueTimeout: 5, notBefore: '2030-01-01T00:00:58Z'"}, want: "turn"},
		"Forbid behind a waiting run":    {runs: []string{"", forbid, ""}, want: "turn ConcurrencyForbidden WaitingForTurn:run1"},
		"Forbid behind a foreign sync":   {app: "operation: {}", runs: []string{forbid}, want: "ConcurrencyForbidden"},
		"the newest Replace wins":        {runs: []string{"suspend: true", replace, replace, ""}, want: "Replaced Replaced turn WaitingForTurn:run3"},
		"Replace waits for the stop":     {active: true, runs: []string{"", replace}, want: "Replaced WaitingForTurn:run0"},
		"a held Replace replaces none":   {runs: []string{"", replace + ", " + later}, want: "turn NotYetDue"},
		"a bad Replace replaces none":    {runs: []string{"", replace + ", " + invalid}, want: "turn InvalidSpec"},
		"a doubtful one neither":         {app: autoSync, runs: []string{"", replace + ", revision: v1"}, want: "turn WaitingForTurn:run1"},
		"a stale status refuses nothing": {app: autoSync, runs: []string{"revision: v1", ""}, want: "Refreshing WaitingForTurn:run1"},
		"a fresh one does":               {app: autoSync, refreshed: true, runs: []string{"revision: v1", ""}, want: "AutoSyncConflict turn"},
		"no Application":                 {readErr: argocd.ErrNotFound, runs: []string{"", "suspend: true"}, want: "ApplicationNotFound ApplicationNotFound"},
		"no Argo CD":                     {readErr: errors.New("down"), runs: []string{"", "cancel: true", replace}, want: "ArgoCDUnavailable Cancelled WaitingForTurn:run1"},
	} {
		t.Run(name, func(t *testing.T) {
			facts := Facts{ReadErr: c.readErr, RefreshedFor: map[types.UID]bool{"run1": c.refreshed}}
			if c.readErr == nil {
				facts.App = fixture.App(c.app)
			}
			if c.active {
				facts.Active = fixture.Run(0, "")
			}
			for i, fields := range c.runs {
				facts.Waiting = append(facts.Waiting, fixture.Run(i+1, fields))
			}
			var got []string
			for _, verdict := range Decide(facts, fixture.Epoch.Add(time.Minute)) {
				got = append(got, strings.TrimSuffix(cmp.Or(string(verdict.State.Reason), "turn")+":"+verdict.Behind, ":"))
			}
			NewWithT(t).Expect(got).To(Equal(strings.Fields(c.want)))
		})
	}
}

func TestAWindowForManualSyncsHoldsOnlyAPolicysRunsAndLetsOthersPass(t *testing.T) {
	g, now := NewWithT(t), fixture.Epoch.Add(time.Minute)
	facts := Facts{App: fixture.App(), Window: argocd.Window{Open: true, ManualOnly: true, RecheckAt: now.Add(time.Minute)}}
	for i, fields := range []string{"", "queueTimeout: 5", "", "dryRun: true", ""} {
		facts.Waiting = append(facts.Waiting, fixture.Run(i+1, fields))
		facts.Waiting[i].Labels = map[string]string{api.PolicyLabel: "p"}
	}
	facts.Waiting[2].Labels, facts.Waiting[4].Labels[api.RoleLabel] = nil, api.RoleRollback
	g.Expect(Decide(facts, now)).To(HaveExactElements(
		And(HaveField("State.Phase", api.PhasePending), HaveField("State.Reason", api.ReasonSyncWindowClosed), HaveField("WakeAt", facts.Window.RecheckAt)),
		HaveField("State.Reason", api.ReasonQueueTimeout), HaveField("Turn", Not(BeNil())), HaveField("Behind", "run3"), HaveField("Behind", "run4"),
	))
	facts.Window.ManualOnly = false
	g.Expect(Decide(facts, now)[0].Turn).NotTo(BeNil())
}

func TestQueueTimeoutCountsFromTheResume(t *testing.T) {
	run, now := fixture.Run(1, "queueTimeout: 5"), fixture.Epoch.Add(time.Hour)
	run.Generation, run.Status.Reason = 2, api.ReasonSuspended
	verdict := Decide(Facts{Waiting: []*api.ApplicationSync{run}, App: fixture.App("operation: {}")}, now)[0]
	NewWithT(t).Expect(verdict.WakeAt).To(Equal(now.Add(5 * time.Second)))
}

func TestLedger(t *testing.T) {
	g := NewWithT(t)
	const cluster, teamA = "cluster c", "label team=a"
	app := func(name string) types.NamespacedName { return types.NamespacedName{Name: name} }
	var woken []string
	ledger := NewLedger(Limits{PerCluster: 2, PerLabel: map[string]int{"team": 1}},
		map[types.NamespacedName]Claim{app("1"): {Limits: []string{cluster, teamA}, Held: true}},
		func(app types.NamespacedName) { woken = append(woken, app.Name) })
	acquire := func(name, ticket string, limits ...string) string {
		return ledger.Acquire(app(name), Position{Ticket: ticket}, limits)
	}

	g.Expect(acquire("2", "2", cluster, teamA)).To(Equal(teamA))
	g.Expect(acquire("3", "3", cluster)).To(BeEmpty(), "a run that waits for its label holds no room on the cluster")
	g.Expect(acquire("4", "4", cluster)).To(Equal(cluster))
	g.Expect(woken).To(BeEmpty())

	g.Expect(acquire("1", "5", cluster, teamA)).To(Equal(cluster), "an Application's next run goes to the back")
	g.Expect(woken).To(Equal([]string{"2"}))

	woken = nil
	ledger.Set(app("2"), Claim{})
	g.Expect(woken).To(Equal([]string{"4"}), "room that is not taken up is passed on")
}

func TestARollbackWaitsBehindDryRunsOnly(t *testing.T) {
	for ahead, want := range map[string]api.Reason{"dryRun: true": api.ReasonWaitingForTurn, "": api.ReasonConcurrencyForbidden} {
		rollback := fixture.Run(3, "concurrencyPolicy: Forbid")
		rollback.Labels = map[string]string{api.RoleLabel: api.RoleRollback}
		facts := Facts{Active: fixture.Run(1, ahead), Waiting: []*api.ApplicationSync{fixture.Run(2, "dryRun: true"), rollback}, App: fixture.App()}
		NewWithT(t).Expect(Decide(facts, fixture.Epoch)[1].State.Reason).To(Equal(want))
	}
}
