package queue

import (
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestOneClusterHasOneLimit(t *testing.T) {
	const local = "server: 'https://kubernetes.default.svc'"
	known := map[string]string{"eu": "https://eu.example", "us": "https://us.example", "home": "https://kubernetes.default.svc"}
	for name, c := range map[string]struct {
		clusters map[string]string
		capacity int
		// destinations ask in turn, and want has a + for each that starts.
		destinations, want string
	}{
		"by server and by name":      {known, 1, "server: 'https://eu.example'; name: eu; name: us; server: 'https://us.example'", "+-+-"},
		"the local cluster":          {nil, 1, local + "; name: in-cluster; server: 'https://eu.example'", "+-+"},
		"the local cluster, renamed": {known, 1, local + "; name: home; name: eu", "+-+"},
		"spellings of a server":      {nil, 1, "server: 'https://eu.example'; server: 'https://EU.example:443/'; server: eu.example; server: 'https://eu.example:6443'", "+--+"},
		"a name may be any server":   {nil, 2, "server: 'https://eu.example'; name: eu; name: eu; server: 'https://eu.example'", "++--"},
		"but only one of them":       {nil, 2, "server: 'https://eu.example'; server: 'https://us.example'; name: eu", "+++"},
		"names alone are told apart": {nil, 1, "name: eu; name: us; name: eu", "++-"},
	} {
		limits, got := Limits{PerCluster: c.capacity}, ""
		ledger := NewLedger(limits, nil, func(types.NamespacedName) {})
		for i, destination := range strings.Split(c.destinations, "; ") {
			app := fixture.App("spec: {destination: {" + destination + "}}")
			id, needs := strconv.Itoa(i), limits.For(app, c.clusters[app.Destination.Name])
			if ledger.Acquire(types.NamespacedName{Name: id}, Position{Ticket: id}, needs) == "" {
				got += "+"
			} else {
				got += "-"
			}
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
	}
}
