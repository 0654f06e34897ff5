package syncplan

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestASHAIsCompletedFromWhatTheApplicationShows(t *testing.T) {
	const short = "abcdef0"
	full, twin, tag := short+strings.Repeat("1", 33), short+strings.Repeat("2", 33), strings.Repeat("e", 40)
	lastSync := func(asked, repository string) string {
		return "status: {operationState: {phase: Succeeded, operation: {sync: {revision: " + asked + "}}, " +
			"syncResult: {revision: " + full + ", source: {repoURL: 'https://git.example/" + repository + "'}}}}"
	}
	for name, c := range map[string]struct{ revision, app, want string }{
		"the target's commit":       {short, "status: {sync: {revision: " + full + "}}", full},
		"in capitals":               {"ABCDEF0", "status: {sync: {revision: " + full + "}}", full},
		"one in the history":        {short, "status: {history: [{id: 1, revision: " + full + "}, {id: 2, revision: " + tag + "}, {id: 3, revision: " + full + "}]}", full},
		"that of the last dry run":  {short, lastSync(short, "app"), full},
		"an unknown one":            {short, "", short},
		"one that fits two":         {short, "status: {history: [{id: 1, revision: " + full + "}, {id: 2, revision: " + twin + "}]}", short},
		"too short for Argo CD":     {"abcdef", "status: {sync: {revision: " + full + "}}", "abcdef"},
		"a chart's version":         {short, "spec: {source: {chart: c}}, status: {sync: {revision: " + full + "}}", short},
		"a tag that was just seen":  {tag, lastSync(tag, "app"), full},
		"the same, in another repo": {tag, lastSync(tag, "other"), tag},
		"a branch named in hex":     {"'20300101'", lastSync("'20300101'", "app"), "20300101"},
	} {
		named, _ := NamedRevisions(&fixture.Run(1, "revision: "+c.revision).Spec.SyncParameters, recorded(c.app))
		NewWithT(t).Expect(named).To(Equal([]string{c.want}), name)
	}
}

func TestOneRevisionIsAmbiguousAcrossTagPrefixes(t *testing.T) {
	app := fixture.App("spec: {sources: [{repoURL: r, targetRevision: '1.*', tagPrefix: a/}, {repoURL: r, targetRevision: '1.*', tagPrefix: b/}]}")
	_, refusal := NamedRevisions(&fixture.Run(1, "revision: 1.2.0").Spec.SyncParameters, app)
	NewWithT(t).Expect(refusal).To(HaveField("Reason", api.ReasonAmbiguousRevision))
}
