package syncplan

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

var (
	head, old = strings.Repeat("a", 40), strings.Repeat("b", 40)
	compared  = "status: {sync: {status: Synced, revision: " + head + "}, resources: [{group: apps, kind: Deployment, namespace: shop, name: web}]}"
	autoSync  = compared + ", spec: {syncPolicy: {automated: {}}}"
)

const (
	oneRepo  = "spec: {sources: [{repoURL: 'https://x/a.git', targetRevision: main}, {repoURL: 'https://X/a/', targetRevision: main}]}"
	twoRepos = "spec: {sources: [{repoURL: 'https://x/a', name: a}, {repoURL: 'https://x/b', targetRevision: v1}]}"
	branches = "spec: {sources: [{repoURL: 'https://x/a', targetRevision: main}, {repoURL: 'https://x/a', targetRevision: stable}]}"
	charts   = "spec: {sources: [{repoURL: 'https://x', chart: a, targetRevision: '*'}, {repoURL: 'https://x', chart: b, targetRevision: '*'}]}"
)

// recorded returns an Application with the record that its own status gives.
func recorded(patches ...string) *argocd.Application {
	app := fixture.App(patches...)
	app.Deployed = deployed.Update(deployed.Record{}, app, nil)
	app.History = nil
	return app
}

func TestRevisions(t *testing.T) {
	for _, c := range []struct {
		app, run string
		want     string
		pinned   bool
	}{
		{"", "", "main", false},
		{"", "revision: HEAD", "HEAD", true},
		{oneRepo, "revision: v2", "v2 v2", true},
		{oneRepo, "revisions: [{repoURL: 'https://x/a', revision: v2}]", "v2 v2", true},
		{twoRepos, "", "HEAD v1", false},
		{twoRepos, "revisions: [{name: a, revision: v2}]", "v2 v1", true},
		{twoRepos, "revisions: [{position: 2, revision: v2}]", "HEAD v2", true},
		{autoSync, "revision: main", "main", true},
		{autoSync, "revision: HEAD", "main", false},
		{autoSync, "revision: " + head, head, true},
		{autoSync, "revision: AAAAAAA", head, true},
		{autoSync, "dryRun: true, revision: " + old, old, true},
		{compared, "resources: [{group: apps, kind: Deployment, name: web}]", "main", false},
		{compared, "resources: [{kind: Service, name: only-there}], revision: " + old, old, true},
		{"status: {sync: {status: Unknown, revision: main}}", "resources: [{kind: Service, name: unknowable}]", "main", false},
	} {
		t.Run(c.run, func(t *testing.T) {
			g := NewWithT(t)
			request, refusal := Plan(fixture.Run(1, c.run), fixture.App(c.app))
			g.Expect(refusal).To(BeNil())
			g.Expect(request.Revisions).To(Equal(strings.Fields(c.want)))
			g.Expect(request.Pinned).To(Equal(c.pinned))
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		app, run   string
		want       api.Reason
		fromStatus bool
	}{
		{twoRepos, "revision: HEAD", api.ReasonAmbiguousRevision, false},
		{branches, "revision: v2", api.ReasonAmbiguousRevision, false},
		{charts, "revision: 1.0.0", api.ReasonAmbiguousRevision, false},
		{branches, "revisions: [{repoURL: 'https://x/a', revision: v2}]", api.ReasonAmbiguousRevision, false},
		{twoRepos, "revisions: [{name: a, revision: v2}, {position: 1, revision: v3}]", api.ReasonAmbiguousRevision, false},
		{twoRepos, "revisions: [{position: 3, revision: v2}]", api.ReasonInvalidSpec, false},
		{"spec: {source: null}", "", api.ReasonInvalidSpec, false},
		{"", "health: {stableFor: 10m}", api.ReasonInvalidSpec, false},
		{"metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}", "", api.ReasonApplicationDeleted, false},
		{autoSync, "revision: " + old, api.ReasonAutoSyncConflict, true},
		{autoSync, "revision: aaa", api.ReasonAutoSyncConflict, true},
		{compared, "resources: [{kind: Deployment, name: web}]", api.ReasonNoMatchingResources, true},
		{compared, "resources: [{group: apps, kind: Deployment, namespace: other, name: web}]", api.ReasonNoMatchingResources, true},
	} {
		t.Run(c.run, func(t *testing.T) {
			_, refusal := Plan(fixture.Run(1, c.run), fixture.App(c.app))
			NewWithT(t).Expect(refusal).To(And(HaveField("Reason", c.want), HaveField("FromStatus", c.fromStatus)))
		})
	}
}

func TestInheritance(t *testing.T) {
	g := NewWithT(t)
	app := fixture.App("spec: {syncPolicy: {syncOptions: [Prune=confirm, PruneLast=true], retry: {limit: 5, refresh: true, new: 1}}}")
	plan := func(fields string) argocd.Request {
		request, refusal := Plan(fixture.Run(1, fields), app)
		g.Expect(refusal).To(BeNil())
		return request
	}
	g.Expect(plan("syncOptions: [PruneLast=false]").SyncOptions).To(Equal([]string{"Prune=confirm", "PruneLast=false"}))
	g.Expect(plan("syncOptions: [Prune=false]").SyncOptions).To(Equal([]string{"PruneLast=true", "Prune=false"}))
	for fields, want := range map[string]string{
		"":                  `{"limit": 5, "refresh": true, "new": 1}`,
		"revision: v1":      `{"limit": 5, "new": 1}`,
		"retry: {limit: 0}": `{}`,
		"retry: {limit: 1, backoff: {duration: 90, factor: 3}}": `{"limit": 1, "backoff": {"duration": "1m30s", "factor": 3}}`,
	} {
		g.Expect(json.Marshal(plan(fields).Retry)).To(MatchJSON(want), fields)
	}
}
