package summary

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// Archives depend on these names.
func TestTheFormat(t *testing.T) {
	run := fixture.Run(1, "requestedBy: {username: ci, groups: [a]}, reason: why, dryRun: true, resources: [{kind: A, name: a}], promotion: {approvedBy: [boss]}")
	run.Status.Admitted, run.Status.StartedAt, run.Status.Revision, run.Status.PreviousRevision = true, lifecycle.Stamp(fixture.Epoch), "v2", "v1"
	lifecycle.Enter(&run.Status.RunStatus, lifecycle.State{Phase: api.PhaseFailed, Reason: api.ReasonSyncFailed, Message: "No."}, 0, fixture.Epoch)
	NewWithT(t).Expect(json.Marshal(OfSync(run))).To(MatchJSON(`{
		"kind": "ApplicationSync", "namespace": "ns", "name": "run1", "uid": "run1", "applications": ["app"],
		"user": "ci", "identity": "verified", "approvedBy": ["boss"], "note": "why",
		"revisions": ["v2"], "previousRevisions": ["v1"], "dryRun": true, "partial": true,
		"phase": "Failed", "reason": "SyncFailed", "message": "No.",
		"createdAt": "2030-01-01T00:00:00Z", "startedAt": "2030-01-01T00:00:00Z", "finishedAt": "2030-01-01T00:00:00Z"}`))
}

func TestASyncsOriginIsThatOfItsSpec(t *testing.T) {
	for fields, want := range map[string][]string{
		"": {"", "", "", "", ""},
		"origin: {sequence: s, step: prod, role: sync, policy: p, trigger: NewRevision}": {"s", "prod", "sync", "p", "NewRevision"},
	} {
		run := fixture.Run(1, fields)
		run.Labels = map[string]string{api.PolicyLabel: "label", api.TriggerLabel: "label", api.StepLabel: "label"}
		s := OfSync(run)
		NewWithT(t).Expect([]string{s.Sequence, s.Step, s.Role, s.Policy, s.Trigger}).To(Equal(want))
	}
}

func TestANameThatNobodyVouchesForIsMarked(t *testing.T) {
	for fields, want := range map[string]string{"": "anonymous", "requestedBy: {username: ci}": "ci (unverified)", "observed: {initiator: ci}": "ci (observed)"} {
		NewWithT(t).Expect(OfSync(fixture.Run(1, fields)).Who()).To(Equal(want))
	}
}

func TestASequenceIsPartialIfAStepIs(t *testing.T) {
	g, run := NewWithT(t), &api.ApplicationSyncSequence{}
	run.Spec.Steps = []api.Step{{Applications: []string{"a"}}, {Applications: []string{"b"}}}
	g.Expect(OfSequence(run)).To(And(HaveField("Partial", false), HaveField("Applications", []string{"a", "b"})))
	run.Spec.Steps[1].Sync = &api.SyncTemplate{SyncParameters: api.SyncParameters{Resources: []api.ResourceRef{{Kind: "A", Name: "a"}}}}
	g.Expect(OfSequence(run).Partial).To(BeTrue())
}
