package lifecycle_test

import (
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestLabelsGiveAnOriginOnlyToAChildThatWasStoredWithoutOne(t *testing.T) {
	for fields, want := range map[string]api.Origin{
		"":                                   {},
		"promotion: {}, origin: {policy: q}": {Policy: "q"},
		"promotion: {}":                      {Sequence: "s", Step: "prod", Role: api.RoleRollback, Policy: "p", Trigger: api.TriggerNewRevision},
	} {
		run := fixture.Run(1, fields)
		run.Labels = map[string]string{
			api.SequenceLabel: "s", api.StepLabel: "prod", api.RoleLabel: api.RoleRollback, api.PolicyLabel: "p", api.TriggerLabel: string(api.TriggerNewRevision),
		}
		NewWithT(t).Expect(lifecycle.OriginOf(run)).To(Equal(want), fields)
	}
}
