package checker

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestARecordMustHaveWhatRuns(t *testing.T) {
	of := func(revision string, incomplete api.Incompleteness) api.Deployment {
		return api.Deployment{Version: api.Version{Revisions: []string{revision}}, Incomplete: incomplete}
	}
	for name, c := range map[string]struct {
		current    api.Deployment
		incomplete []api.Deployment
		findings   int
	}{
		"it is current":        {of("new", ""), nil, 0},
		"it is incomplete":     {of("old", ""), []api.Deployment{of("new", api.IncompleteFailed)}, 0},
		"the record is behind": {of("old", ""), nil, 1},
	} {
		s := &story{}
		s.succeed(s.sync(s.run("run", "app"), 1))
		s.add(&api.ApplicationDeployment{ObjectMeta: named("app"), Status: api.ApplicationDeploymentStatus{Current: &c.current, Incomplete: c.incomplete}})
		report := Check(s.events, Truth{Images: map[string]string{"old": "old", "new": "new"}})
		NewWithT(t).Expect(report.Findings).To(And(HaveLen(c.findings), Not(ContainElement(HaveField("Violation", Not(Equal(WrongRecord)))))), name)
	}
}
