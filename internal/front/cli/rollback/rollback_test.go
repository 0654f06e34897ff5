package rollback

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// history plays syncs, oldest first, from words such as "a" or "b:failed". A plus joins the revisions of sources.
// The record learns of each as the plugin does, without the Application.
func history(line string) (facts Facts, runs []*v1alpha1.ApplicationSync) {
	spec := ""
	for n, word := range strings.Fields(line) {
		run, traits := fixture.Run(n+1, ""), strings.Split(word, ":")
		status, at := &run.Status, metav1.NewTime(fixture.Epoch.Add(time.Duration(n)*time.Minute))
		status.Phase, status.Reason, status.StartedAt, status.FinishedAt = v1alpha1.PhaseSucceeded, v1alpha1.ReasonHealthy, &at, &at
		status.Operation = &v1alpha1.OperationRecord{RequestedAt: *v1alpha1.NewInstant(at.Time), Result: "Succeeded", Before: v1alpha1.ApplicationBaseline{UID: "app"}}
		if traits[0] != "" {
			status.Revisions = strings.Split(traits[0], "+")
		}
		for _, trait := range traits[1:] {
			if changed, ok := specs[trait]; ok {
				spec = changed
			}
			addTrait(run, trait)
		}
		app := fixture.App(spec)
		if status.Operation != nil {
			status.Operation.SourceDigest = app.SourceDigest()
		}
		stored := deployed.Update(facts.Record, app, nil)
		runs = append(runs, run)
		facts.Recent = slices.DeleteFunc(slices.Clone(runs), func(run *v1alpha1.ApplicationSync) bool { return !deployed.MayLack(stored, run) })
		if facts.Record = deployed.CatchUp(stored, facts.Recent); slices.Contains(traits, "gate") {
			facts.Record = deployed.Judge(facts.Record, status.Revisions, v1alpha1.GateVerdict{At: at, Failure: v1alpha1.ReasonCheckFailed})
		}
	}
	return facts, runs
}

// specs are changes of the Application, which are made before the sync that names them.
var specs = map[string]string{
	"original":  "",
	"image":     "spec: {source: {kustomize: {images: ['web:hunter2']}}}",
	"moved":     "spec: {source: {repoURL: 'https://git.example/other'}}",
	"elsewhere": "spec: {destination: {namespace: other}}",
	"two":       "spec: {sources: [{repoURL: a}, {repoURL: b}]}",
}

func addTrait(run *v1alpha1.ApplicationSync, trait string) {
	switch status := &run.Status; trait {
	case "failed":
		status.Phase, status.Reason, status.Operation.Result = v1alpha1.PhaseFailed, v1alpha1.ReasonSyncFailed, "Failed"
	case "degraded":
		status.Phase, status.Reason = v1alpha1.PhaseFailed, v1alpha1.ReasonDegraded
	case "unknown":
		status.Phase, status.Reason, status.Operation.Result = v1alpha1.PhaseFailed, v1alpha1.ReasonOutcomeUnknown, ""
	case "running":
		status.Phase, status.FinishedAt, status.Operation.Result = v1alpha1.PhaseRunning, nil, ""
	case "queued":
		*status = v1alpha1.ApplicationSyncStatus{RunStatus: v1alpha1.RunStatus{Phase: v1alpha1.PhaseQueued}}
	case "dry":
		run.Spec.DryRun = new(true)
	case "partial":
		run.Spec.Resources = []v1alpha1.ResourceRef{{}}
	case "observed", "local":
		run.Spec.Observed = &v1alpha1.ObservedSync{
			StartedAt: *status.StartedAt, FinishedAt: *status.StartedAt, Result: "Succeeded", Revisions: status.Revisions, LocalManifests: trait == "local",
		}
		status.Operation = nil
	}
}

func TestChoose(t *testing.T) {
	commit := "abcdef1" + strings.Repeat("0", 33)
	for _, test := range []struct {
		history, to, want, fault string
		collected                bool
	}{
		{history: "a b", want: "a"},
		{history: "a b", collected: true, want: "a"},
		{history: "a b b", want: "a"},
		{history: "a b c:failed", want: "b"},
		{history: "a b:failed c", want: "a"},
		{history: "a b:degraded x:partial c", want: "a"},
		{history: "a x:dry x:partial b", want: "a"},
		{history: "a b x:dry", want: "a"},
		{history: "a b x:partial", want: "b"},
		{history: "a b :queued", want: "a"},
		{history: "a b :failed :queued", fault: "failed before it applied anything"},
		{history: "a b :failed", to: "a", want: "a"},
		{history: "a :failed b", want: "a"},
		{history: "a b:gate c:failed", want: "a"},
		{history: "a b c:running", want: "b"},
		{history: "a b b:running", want: "a"},
		{history: "a b:observed", want: "a"},
		{history: "a x:local b", want: "a"},
		{history: "a b b:local", want: "b"},
		{history: "a+1:two a+2", want: "a+1"},
		{history: "", fault: "no sync of it"},
		{history: "a a x:dry", fault: "no deployment before a"},
		{history: "a b :unknown", fault: "is not known"},
		{history: "a b :running", fault: "is not known"},

		// What was rolled back returns only by name.
		{history: "a b c b", want: "a"},
		{history: "a b c b d", want: "b"},
		{history: "a b a", fault: "was not rolled back"},
		{history: "a b c b a", fault: "was not rolled back"},
		{history: "a b c b:failed", want: "b"},
		{history: "a b c b:running", want: "b"},
		{history: "a b c b:degraded d", want: "a"},
		{history: "a b a", to: "b", want: "b"},
		{history: "a b a", to: "run2", want: "b"},

		// A revision alone does not bring back what came from the Application's spec.
		{history: "a b:image", fault: "^the parameters of its source have changed"},
		{history: "a a:image", fault: "^the parameters of its source have changed"},
		{history: "a a:image", to: "a", fault: "^the parameters of its source have changed"},
		{history: "a b :queued:image", fault: "^the parameters of its source have changed"},
		{history: "a a:image :queued:original", want: "a"},
		{history: "a b:moved", fault: `^the repository was "https://git.example/app", and is "https://git.example/other" now$`},
		{history: "a b:elsewhere", fault: `^the destination namespace was "", and is "other" now$`},
		{history: "a b+1:two", fault: "had 1 sources"},
		{history: "x a:observed b", fault: "not on record"},

		{history: "a b c", to: "run1", want: "a"},
		{history: "a b c", to: "run1", collected: true, want: "a"},
		{history: "a a a b", to: "run2", want: "a"},
		{history: "a b :running", to: "a", want: "a"},
		{history: commit + " b", to: "ABCDEF1", want: commit},
		{history: commit + " b", to: "abcdef", fault: "needs 7 digits"},
		{history: "x x:dry b", to: "run2", fault: "no successful sync of the whole"},
		{history: "x:gate b", to: "run1", fault: "failed its gates"},
		{history: "x:partial b", to: "x", fault: "not the name or the revision"},
		{history: "x:degraded b", to: "x", fault: "not the name or the revision"},
		{history: "a+1:two a+2 b+2", to: "a", fault: "fits both"},
	} {
		t.Run(test.history+" to "+test.to, func(t *testing.T) {
			g := NewWithT(t)
			facts, runs := history(test.history)
			if test.collected {
				facts.Recent = nil
			} else if i := slices.IndexFunc(runs, func(run *v1alpha1.ApplicationSync) bool { return run.Name == test.to }); i >= 0 {
				facts.Named = runs[i]
			}
			target, err := Choose(facts, test.to)
			if err == nil && Obstacle(facts.Record, target) != "" {
				err = errors.New(Obstacle(facts.Record, target))
			}
			if test.fault != "" {
				g.Expect(err).To(MatchError(And(MatchRegexp(test.fault), Not(ContainSubstring("hunter2")))))
			} else {
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(strings.Join(target.Revisions, "+")).To(Equal(test.want))
			}
		})
	}
}
