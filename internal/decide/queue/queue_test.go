package queue

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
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
