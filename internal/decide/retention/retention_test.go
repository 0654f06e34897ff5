package retention

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestCollect(t *testing.T) {
	// Runs are written oldest first, as a phase and the fields of the spec. Run n finished at minute n; it is minute 60.
	const ok, dry, partial = "Succeeded", "Succeeded dryRun: true", "Succeeded resources: [{kind: A, name: a}]"
	for name, c := range map[string]struct {
		policy Policy
		runs   []string
		want   string
		next   time.Duration
	}{
		"the oldest go":                 {Policy{3, 1, 0}, []string{ok, "Failed", ok, "TimedOut", ok, "Cancelled", ok}, "run1 run2 run4", 0},
		"nothing is deployed":           {Policy{0, 0, 0}, []string{ok, dry, partial, "Failed"}, "run1 run2 run3 run4", 0},
		"trials push nothing out":       {Policy{2, 1, 0}, []string{ok, ok, "Failed", dry, dry, dry, partial, partial, "Failed dryRun: true"}, "run4", 0},
		"nor do unchanged runs":         {Policy{1, 1, 0}, []string{ok, ok + " skipIfUnchanged: true", ok + " skipIfUnchanged: true"}, "run2", 0},
		"unfinished runs stay":          {Policy{0, 0, 0}, []string{"Queued ttlSecondsAfterFinished: 0", "Terminating"}, "", 0},
		"no limit":                      {Policy{-1, -1, 0}, []string{ok, ok, ok, "Failed"}, "", 0},
		"the minimum age":               {Policy{0, 0, 58*time.Minute + 30*time.Second}, []string{"Failed", "Failed"}, "run1", 31 * time.Second},
		"a TTL beats protection":        {Policy{10, 10, time.Hour}, []string{ok + " ttlSecondsAfterFinished: 0", ok + " ttlSecondsAfterFinished: 3600"}, "run1", 2 * time.Minute},
		"an expired run keeps no place": {Policy{2, 0, 0}, []string{ok, ok, ok + " ttlSecondsAfterFinished: 0"}, "run3", 0},
	} {
		t.Run(name, func(t *testing.T) {
			g, now := NewWithT(t), fixture.Epoch.Add(time.Hour)
			var runs []*api.ApplicationSync
			for i, text := range c.runs {
				phase, fields, _ := strings.Cut(text, " ")
				run := fixture.Run(i+1, fields)
				lifecycle.Enter(&run.Status.RunStatus, lifecycle.State{Phase: api.Phase(phase)}, 0, fixture.Epoch.Add(time.Duration(i+1)*time.Minute))
				if run.Spec.SkipIfUnchanged != nil {
					run.Status.Reason = api.ReasonUnchanged
				}
				runs = append(runs, run)
			}
			expired, next := c.policy.Collect(runs, nil, Records{}, now)
			var names []string
			for _, run := range expired {
				names = append(names, run.GetName())
			}
			g.Expect(names).To(ConsistOf(strings.Fields(c.want)))
			g.Expect(max(next.Sub(now), 0)).To(Equal(c.next))
		})
	}
}

func TestTheLimitsSpareOnlyWhatArgoCDWouldCreateAgain(t *testing.T) {
	const (
		label = "labels: {app.kubernetes.io/instance: root}, "
		id    = "argocd.argoproj.io/tracking-id: 'root:syncjob.argoproj.io/ApplicationSync:ns/"
	)
	for metadata, spared := range map[string]bool{
		label: false,
		label + "managedFields: [{manager: helm}]":                                                false,
		label + "managedFields: [{manager: kubectl}, {manager: argocd-controller}]":               true,
		label + "managedFields: [{manager: argocd-application-controller}]":                       true,
		"labels: {our.example/app: root}, managedFields: [{manager: argocd-controller}]":          true,
		"annotations: {" + id + "run1'}":                                                          true,
		"annotations: {" + id + "original'}":                                                      false,
		"annotations: {" + id + "run1', argocd.argoproj.io/hook: PreSync}":                        false,
		"annotations: {helm.sh/hook: pre-install}, managedFields: [{manager: argocd-controller}]": false,
	} {
		g, run := NewWithT(t), fixture.Run(1, "")
		g.Expect(yaml.UnmarshalStrict([]byte("{"+metadata+"}"), &run.ObjectMeta)).To(Succeed())
		lifecycle.Enter(&run.Status.RunStatus, lifecycle.State{Phase: api.PhaseFailed}, 0, fixture.Epoch)
		expired, _ := Policy{}.Collect([]*api.ApplicationSync{run}, nil, Records{}, fixture.Epoch.Add(time.Hour))
		g.Expect(slices.Contains(expired, Run(run))).NotTo(Equal(spared), metadata)
	}
}

func TestRefusedSequencesPushNoOtherOut(t *testing.T) {
	sequences := []*api.ApplicationSyncSequence{{}, {}, {}}
	sequences[0].Status.Steps = []api.StepStatus{{Name: "prod"}}
	for i, s := range sequences {
		s.Name = fmt.Sprint("s", i)
		lifecycle.Enter(&s.Status.RunStatus, lifecycle.State{Phase: api.PhaseFailed}, 0, fixture.Epoch.Add(time.Duration(i)*time.Minute))
	}
	expired, _ := Policy{Unsuccessful: 1}.CollectSequences(sequences, nil, nil, Records{}, fixture.Epoch.Add(time.Hour))
	NewWithT(t).Expect(expired).To(ConsistOf(sequences[1]))
}

// writeBacks returns runs of one Application that have ended for these reasons, a minute apart.
func writeBacks(reasons ...api.Reason) (runs []*api.ApplicationWriteBack) {
	for i, reason := range reasons {
		run, phase := &api.ApplicationWriteBack{}, api.PhaseSucceeded
		run.Name = fmt.Sprint("run", i)
		if reason == api.ReasonCommitted {
			run.Status.Commit = api.CommitSHA(strings.Repeat("a", 40))
		} else if reason != api.ReasonNoChange {
			phase = api.PhaseFailed
		}
		lifecycle.Enter(&run.Status.RunStatus, lifecycle.State{Phase: phase, Reason: reason}, 0, fixture.Epoch.Add(time.Duration(i)*time.Minute))
		runs = append(runs, run)
	}
	return runs
}

func TestWriteBacksThatChangeNothingPushNoCommitOut(t *testing.T) {
	runs := writeBacks(api.ReasonCommitted, api.ReasonCommitted, api.ReasonCommitted,
		api.ReasonNoChange, api.ReasonNoChange, api.ReasonPushRejected, api.ReasonPushRejected)
	expired, _ := Policy{Succeeded: 1, Unsuccessful: 1}.Collect(nil, runs, Records{}, fixture.Epoch.Add(time.Hour))
	NewWithT(t).Expect(expired).To(ConsistOf(runs[0], runs[3], runs[5]))
}

func TestSyncsAndWriteBacksCountApart(t *testing.T) {
	sync := fixture.Run(1, "")
	lifecycle.Enter(&sync.Status.RunStatus, lifecycle.State{Phase: api.PhaseFailed}, 0, fixture.Epoch)
	runs := writeBacks(api.ReasonPushRejected, api.ReasonPushRejected)
	expired, _ := Policy{Unsuccessful: 1}.Collect([]*api.ApplicationSync{sync}, runs, Records{}, fixture.Epoch.Add(time.Hour))
	NewWithT(t).Expect(expired).To(ConsistOf(runs[0]))
}

func TestAWriteBackGoesWithItsSequenceWhichStaysForALastCommit(t *testing.T) {
	g, now := NewWithT(t), fixture.Epoch.Add(time.Hour)
	runs := writeBacks(api.ReasonCommitted, api.ReasonCommitted, api.ReasonCommitted, api.ReasonNoChange)
	var sequences []*api.ApplicationSyncSequence
	for i, run := range runs {
		s := &api.ApplicationSyncSequence{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("s", i)}}
		lifecycle.Enter(&s.Status.RunStatus, lifecycle.State{Phase: api.PhaseFailed}, 0, fixture.Epoch)
		run.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(s, api.GroupVersion.WithKind(api.SequenceKind))}
		sequences = append(sequences, s)
	}
	children, _ := Policy{}.Collect(nil, runs, Records{}, now)
	g.Expect(children).To(BeEmpty())
	expired, _ := Policy{}.CollectSequences(sequences, nil, runs, Records{}, now)
	g.Expect(expired).To(ConsistOf(sequences[0], sequences[3]))
}
