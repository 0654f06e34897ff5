package view

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
)

func TestAnApprovalNamesWhatAllowOlderOverwrites(t *testing.T) {
	g, run := NewWithT(t), &sequence.Sequence{}
	g.Expect(yaml.UnmarshalStrict([]byte(`{spec: {allowOlder: true, steps: [{name: prod}]},
		status: {pins: [{revision: v1}], steps: [{name: prod, phase: Pending, applications: [{name: shop, pins: [0]}]}]}}`), run)).To(Succeed())
	hotfix := &v1alpha1.Deployment{}
	hotfix.Revisions, hotfix.User = v1alpha1.Revisions{"v2"}, "bob"
	g.Expect(text(Approval(run, 0, map[string]deployed.Record{"shop": {Current: hotfix}}))).To(ContainElement(HaveSuffix("It will overwrite: v2 (a sync in Argo CD by bob) on shop.")))
}
