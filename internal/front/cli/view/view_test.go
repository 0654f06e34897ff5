package view

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func text(lines []screen.Line) (all []string) {
	for _, line := range lines {
		all = append(all, line.String())
	}
	return all
}

func TestALargeStepShowsItsFailuresFirst(t *testing.T) {
	g := NewWithT(t)
	step := v1alpha1.StepStatus{Name: "prod", Phase: v1alpha1.StepRunning}
	for n := range 1000 {
		step.Applications = append(step.Applications, v1alpha1.ApplicationResult{Name: fmt.Sprint("app-", n), Phase: v1alpha1.StepRunning})
	}
	step.Applications[999].Phase = v1alpha1.StepFailed
	run := &sequence.Sequence{Status: v1alpha1.ApplicationSyncSequenceStatus{Steps: []v1alpha1.StepStatus{step}}}

	brief := text(tree(run, true))
	g.Expect(brief).To(HaveLen(10))
	g.Expect([]string{brief[1], brief[9]}).To(Equal([]string{"   ├─ app-999   Failed", "   └─ 992 more"}))
	g.Expect(tree(run, false)).To(HaveLen(1001))
}

func TestResourcesBeyondTheRecordAreCounted(t *testing.T) {
	run := fixture.Run(1, "")
	run.Status.Resources = []v1alpha1.ResourceResult{{ResourceRef: v1alpha1.ResourceRef{Kind: "Secret", Name: "a"}, Result: v1alpha1.ResourceFailed, Message: "denied"}}
	run.Status.ResourceTotals = &v1alpha1.ResourceTotals{Total: 300, Synced: 150, Failed: 150}
	NewWithT(t).Expect(text(resources(run, false))).To(Equal([]string{"Failed   Secret a   denied", "... and 149 more, which the run only counts (150 failed in all)"}))
}

func TestAnUnhealthyResourceIsNotShownAsSynced(t *testing.T) {
	g := NewWithT(t)
	web, config := v1alpha1.ResourceRef{Kind: "Deployment", Name: "web"}, v1alpha1.ResourceRef{Kind: "ConfigMap", Name: "web"}
	unhealthy := []v1alpha1.UnhealthyResource{{ResourceRef: web, Health: "Degraded", Message: "too slow"}}
	run := fixture.Run(1, "")
	run.Status.Resources = []v1alpha1.ResourceResult{{ResourceRef: config, Result: v1alpha1.ResourceSynced}, {ResourceRef: web, Result: v1alpha1.ResourceSynced}}
	run.Status.ResourceTotals, run.Status.UnhealthyResources = &v1alpha1.ResourceTotals{Total: 2, Synced: 2}, unhealthy
	g.Expect(text(resources(run, true))).To(Equal([]string{"Degraded   Deployment web   too slow", "Synced     ConfigMap web"}))
	g.Expect(text(resources(run, false))).To(Equal([]string{"Degraded   Deployment web   too slow"}))

	step := v1alpha1.StepStatus{Name: "prod", Applications: []v1alpha1.ApplicationResult{{Name: "shop", Phase: v1alpha1.StepFailed, UnhealthyResources: unhealthy}}}
	g.Expect(text(tree(&sequence.Sequence{Status: v1alpha1.ApplicationSyncSequenceStatus{Steps: []v1alpha1.StepStatus{step}}}, true))).
		To(ContainElement(MatchRegexp(`Degraded +Deployment web: too slow$`)))
}

func TestTheLogSaysEachChangeOnce(t *testing.T) {
	g := NewWithT(t)
	var log Log
	run := runclient.Run{Sync: fixture.Run(1, "")}
	*run.Status() = v1alpha1.RunStatus{Phase: v1alpha1.PhasePending, Reason: v1alpha1.ReasonWaitingForController, Message: "Unseen."}
	g.Expect(log.Changes(run, 0, fixture.Epoch)).To(BeEmpty())
	g.Expect(text(log.Changes(run, PickupGrace, fixture.Epoch))).To(Equal([]string{"00:00:00Z  app  Pending (WaitingForController)  Unseen."}))
	g.Expect(log.Changes(run, PickupGrace, fixture.Epoch)).To(BeEmpty())
}
