package writeback

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func TestACaptureOverwritesNoNewerCommit(t *testing.T) {
	// A state is the color and the size, as in "blue 1".
	at := func(state string) files {
		color, size, _ := strings.Cut(state, " ")
		return files{"c/Chart.yaml": "", "c/values.yaml": fmt.Sprintf("color: %s\nsize: %s\n", color, size)}
	}
	own := func(before, after string) []Commit { return []Commit{{at(before), at(after)}} }
	const synced = "aaaaaaa" // Argo CD can record a short SHA as it was given.
	for name, c := range map[string]struct {
		own             []Commit
		tip, live, want string
	}{
		"only the cluster has changed":       {nil, "blue 1", "green 1", "green 1"},
		"both have changed the field":        {nil, "red 1", "green 1", "conflict"},
		"Git has removed the field":          {nil, "null 1", "green 1", "conflict"},
		"both have changed it alike":         {nil, "green 1", "green 2", "green 2"},
		"each has changed another field":     {nil, "blue 2", "green 1", "green 2"},
		"after an earlier capture":           {own("blue 1", "green 1"), "green 1", "pink 1", "pink 1"},
		"back to the synced value":           {own("blue 1", "green 1"), "green 1", "blue 1", "blue 1"},
		"somebody has undone a capture":      {own("blue 1", "green 1"), "blue 1", "pink 1", "conflict"},
		"beneath the capture of another one": {own("red 1", "red 2"), "red 2", "green 2", "conflict"},
	} {
		web := recorded("spec: {source: {path: c}}, status: {resources: [{version: v1, kind: Service, name: web}], history: [{id: 1, revision: " + synced + "}]}")
		color, size, _ := strings.Cut(c.live, " ")
		w := world{
			live: fmt.Sprintf("{metadata: {annotations: {argocd.argoproj.io/tracking-id: 'app:/Service:ns/web'}}, spec: {color: %s, size: %s}}", color, size),
			past: map[string]History{synced: {Base: at("blue 1"), Own: c.own}},
		}
		r, g := run(1, "capture: [{resource: {kind: Service, name: web}, values: {color: spec.color, size: spec.size}}]"), NewWithT(t)
		for range 2 { // A later attempt judges by the same commit, whatever is synced by then.
			if written, err := apply(r, web, at(c.tip), w); c.want == "conflict" {
				g.Expect(err).To(failure(v1alpha1.ReasonCaptureConflict, "color of c/values.yaml"), name)
			} else {
				g.Expect(written["c/values.yaml"], err).To(Equal(at(c.want)["c/values.yaml"]), name)
			}
			web.Deployed.Current.Revisions = []string{strings.Repeat("b", 40)}
		}
		r.Status.Resolved = nil
		_, err := apply(r, web, at(c.tip), w)
		g.Expect(err).To(failure(v1alpha1.ReasonCaptureConflict, "no longer has bbbbbbb"), name)
		r.Status.Resolved, web.Deployed.Current = nil, nil
		_, err = apply(r, web, at(c.tip), w)
		g.Expect(err).To(failure(v1alpha1.ReasonCaptureConflict, "nothing shows which commit"), name)
	}
}

func TestACaptureStartsFromTheLastSyncOfItsResource(t *testing.T) {
	full, failed, promoted := strings.Repeat("a", 40), strings.Repeat("b", 40), strings.Repeat("c", 40)
	place, _ := Locate(recorded(fmt.Sprintf(`status: {history: [{id: 1, revision: %s, deployedAt: '2030-01-01T00:00:00Z'}],
		operationState: {phase: Failed, startedAt: '2030-01-02T00:00:00Z', syncResult: {revision: %s,
		resources: [{kind: A, name: applied, status: Synced}, {kind: A, name: refused, status: SyncFailed}]}}}`, full, failed)), nil, "")
	g, applied, refused := NewWithT(t), v1alpha1.ResourceRef{Kind: "A", Name: "applied"}, v1alpha1.ResourceRef{Kind: "A", Name: "refused"}
	g.Expect(syncedTo(place, applied, nil)).To(Equal(failed))
	g.Expect(syncedTo(place, refused, nil)).To(Equal(full))
	g.Expect(syncedTo(place, applied, &v1alpha1.WriteBackPromotion{
		Deployed: []v1alpha1.DeployedRevisions{{Application: "app", Revisions: []string{promoted}}},
	})).To(Equal(promoted))

	// The engine has synced since, and its run has been collected.
	record, byEngine := &place.App.Deployed, strings.Repeat("d", 40)
	record.Current.Revisions, record.Current.StartedAt.Time = []string{byEngine}, record.Incomplete[0].StartedAt.AddDate(0, 0, 1)
	record.Incomplete = nil
	g.Expect(syncedTo(place, applied, nil)).To(Equal(byEngine))
}

func TestACapturesCommitNamesItsApplication(t *testing.T) {
	r := run(1, "application: a, images: [{name: web, tag: '2'}], additional: [{application: b, capture: [{resource: {kind: A, name: a}}]}]")
	commit, err := NewTexts(r, nil, []Place{{}, {App: recorded("metadata: {uid: uid-of-b}")}}).Commit(vcs.Person{})
	NewWithT(t).Expect(commit.Message, err).To(HaveSuffix("anonymous\nSyncjob-Captured: b uid-of-b\n"))
}
