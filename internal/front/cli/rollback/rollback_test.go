package rollback

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// history builds runs, oldest first, from words such as "a" or "b:failed:after=a". A plus joins the revisions of sources.
func history(line string) (runs []*v1alpha1.ApplicationSync) {
	for n, word := range strings.Fields(line) {
		run, traits := fixture.Run(n+1, ""), strings.Split(word, ":")
		status := &run.Status
		status.Phase, status.Operation = v1alpha1.PhaseSucceeded, &v1alpha1.OperationRecord{}
		status.StartedAt = new(metav1.NewTime(fixture.Epoch.Add(time.Duration(n) * time.Minute)))
		if traits[0] != "" {
			status.Revisions = strings.Split(traits[0], "+")
		}
		for _, trait := range traits[1:] {
			switch name, value, _ := strings.Cut(trait, "="); name {
			case "failed":
				status.Phase, status.Reason = v1alpha1.PhaseFailed, v1alpha1.Reason(value)
			case "running":
				status.Phase = v1alpha1.PhaseRunning
			case "queued":
				status.Phase, status.Operation = v1alpha1.PhaseQueued, nil
			case "dry":
				run.Spec.DryRun = new(true)
			case "partial":
				run.Spec.Resources = []v1alpha1.ResourceRef{{}}
			case "observed", "local":
				run.Spec.Observed, run.CreationTimestamp = &v1alpha1.ObservedSync{LocalManifests: name == "local"}, metav1.NewTime(fixture.Epoch.Add(time.Hour))
			case "role":
				run.Labels = map[string]string{v1alpha1.RoleLabel: value}
				run.OwnerReferences = []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.SequenceKind, Name: "release", Controller: new(true)}}
			case "step":
				run.Labels[v1alpha1.StepLabel] = value
			case "after":
				status.PreviousRevision = value
			}
		}
		runs = append(runs, run)
	}
	return runs
}

func TestChoose(t *testing.T) {
	commit := "abcdef1" + strings.Repeat("0", 33)
	release := &v1alpha1.ApplicationSyncSequence{ObjectMeta: metav1.ObjectMeta{Name: "release"}}
	release.Status.Steps = []v1alpha1.StepStatus{{Name: "passed", Reason: v1alpha1.ReasonCompleted}, {Name: "degraded", Reason: v1alpha1.ReasonDegraded}}
	for _, test := range []struct{ history, to, want, fault string }{
		{history: "a b", want: "a"},
		{history: "a b b", want: "a"},
		{history: "a b c:failed", want: "b"},
		{history: "a b:failed c:after=b", want: "a"},
		{history: "a b:failed x:partial c:after=b", want: "a"},
		{history: "a x:dry x:partial b", want: "a"},
		{history: "a b x:dry", want: "a"},
		{history: "a b x:partial", want: "b"},
		{history: "a b :queued", want: "a"},
		{history: "a b :failed :queued", fault: "failed before it applied anything"},
		{history: "a b :failed", to: "a", want: "a"},
		{history: "a :failed b", want: "a"},
		{history: "a b:role=sync:step=degraded c:failed:after=b", want: "a"},
		{history: "a b:role=sync:step=passed c:failed:after=b", want: "b"},
		{history: "a b c:running", want: "b"},
		{history: "a:observed b", want: "a"},
		{history: "a x:local b:after=x", want: "a"},
		{history: "a b b:local", want: "b"},
		{history: "b:after=a", want: "a"},
		{history: "a c:after=b", want: "b"},
		{history: "a b c:role=sync b:role=rollback:after=c", want: "a"},
		{history: "a b c:role=sync b:role=rollback d", want: "b"},
		{history: "a+1 a+2", want: "a+1"},
		{history: "", fault: "no sync of it"},
		{history: "a a x:dry", fault: "another revision than a"},
		{history: "a b :failed=OutcomeUnknown", fault: "is not known"},
		{history: "a b :running", fault: "is not known"},
		{history: "a b+1", fault: "had 1 sources"},

		{history: "a b c", to: "run1", want: "a"},
		{history: "a b :running", to: "a", want: "a"},
		{history: commit + " b", to: "ABCDEF1", want: commit},
		{history: commit + " b", to: "abcdef", fault: "needs 7 digits"},
		{history: "x:dry b", to: "run1", fault: "no successful sync of the whole"},
		{history: "x:partial b", to: "x", fault: "not the name or the revision"},
		{history: "x:failed b:after=x", to: "x", fault: "not the name or the revision"},
		{history: "a+1 a+2 b+2", to: "a", fault: "fits both"},
	} {
		g, runs := NewWithT(t), history(test.history)
		slices.Reverse(runs)
		target, err := Choose(runs, []*v1alpha1.ApplicationSyncSequence{release}, test.to)
		if test.fault != "" {
			g.Expect(err).To(MatchError(ContainSubstring(test.fault)), "%+v", test)
		} else {
			g.Expect(strings.Join(target.Revisions, "+"), err).To(Equal(test.want), "%+v", test)
		}
	}
}
