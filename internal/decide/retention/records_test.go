package retention

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/sequence"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// synced returns runs that have synced these revisions, run n at minute n. A revision with "!" turned out Degraded.
func synced(revisions string) (runs []*api.ApplicationSync) {
	for i, revision := range strings.Fields(revisions) {
		revision, degraded := strings.CutSuffix(revision, "!")
		run := fixture.Synced(i+1, revision, "")
		if degraded {
			run.Status.Phase, run.Status.Reason = api.PhaseFailed, api.ReasonDegraded
		}
		runs = append(runs, run)
	}
	return runs
}

func recordsOf(runs []*api.ApplicationSync) Records {
	return Records{Stored: map[string]deployed.Record{"app": deployed.Update(deployed.Record{}, fixture.App(), runs)}}
}

func TestTheLimitsSpareTheRunsOfTheLastTwoDeployments(t *testing.T) {
	for revisions, spared := range map[string][]int{
		"a b c":       {2, 3},
		"a b b b b":   {1, 2, 5},
		"a b c! d! e": {2, 5},
		"a b c d!":    {2, 3},
		"a b c a":     {3, 4},
	} {
		g, runs, now := NewWithT(t), synced(revisions), fixture.Epoch.Add(time.Hour)
		records := recordsOf(runs)
		expired, _ := Policy{}.Collect(runs, nil, records, now)
		g.Expect(expired).To(HaveLen(len(runs)-len(spared)), revisions)

		var owners []*sequence.Sequence
		for _, run := range runs {
			owner := &sequence.Sequence{ObjectMeta: metav1.ObjectMeta{Name: "of-" + run.Name}}
			owner.Status.RunStatus = run.Status.RunStatus
			run.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, api.GroupVersion.WithKind(api.SequenceKind))}
			owners = append(owners, owner)
		}
		expiredOwners, _ := Policy{}.CollectSequences(owners, runs, nil, records, now)
		g.Expect(expiredOwners).To(HaveLen(len(expired)), revisions)
		for _, n := range spared {
			g.Expect(expired).NotTo(ContainElement(runs[n-1]), revisions)
			g.Expect(expiredOwners).NotTo(ContainElement(owners[n-1]), revisions)
		}
	}
}

func TestARunStaysUntilTheRecordHasIt(t *testing.T) {
	runs, now := synced("a b b b"), fixture.Epoch.Add(4*time.Minute)
	failed := synced("a b b b!")[3]
	for name, c := range map[string]struct {
		run     *api.ApplicationSync
		records Records
		want    time.Duration
	}{
		"it has":                       {runs[1], recordsOf(runs), 0},
		"it lacks the sync":            {runs[1], recordsOf(runs[:1]), waitForEntry - 2*time.Minute},
		"it lacks the repeat":          {runs[3], recordsOf(runs[:3]), waitForEntry},
		"it has a later repeat":        {runs[2], recordsOf(runs), 0},
		"it lacks the health":          {failed, recordsOf(runs), waitForEntry},
		"it is another Application's":  {runs[1], Records{Stored: map[string]deployed.Record{"app": {ApplicationUID: "later"}}}, 0},
		"there is none":                {runs[3], Records{}, waitForRecord},
		"there has long been none":     {fixture.Synced(-9, "a", ""), Records{}, 0},
		"the controller has just come": {fixture.Synced(-9, "a", ""), Records{Since: now}, waitForRecord},
		"the run never synced":         {fixture.Run(1, ""), Records{Since: now}, 0},
	} {
		NewWithT(t).Expect(max(c.records.HeldUntil(c.run, now).Sub(now), 0)).To(Equal(c.want), name)
	}
}

func TestASequenceStaysUntilTheRecordHasItsVerdict(t *testing.T) {
	g, now, soaked := NewWithT(t), fixture.Epoch.Add(9*time.Minute), &sequence.Sequence{}
	g.Expect(yaml.UnmarshalStrict(fmt.Appendf(nil, `{metadata: {name: s}, spec: {steps: [{name: dev, applications: [app], soak: 1m}]}, status: {
		phase: Succeeded, finishedAt: %[1]q, pins: [{revision: a}],
		steps: [{name: dev, phase: Succeeded, finishedAt: %[1]q, applications: [{name: app, phase: Succeeded, pins: [0]}]}]}}`, now.Format(time.RFC3339)), soaked)).To(Succeed())
	records := recordsOf(synced("a"))
	g.Expect(records.HeldUntil(soaked, now)).To(BeTemporally("==", now.Add(waitForEntry)))
	records.Stored["app"] = sequence.WithVerdict(records.Stored["app"], soaked, "app")
	g.Expect(records.HeldUntil(soaked, now)).To(BeZero())
}
