package deployed

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestRunsAloneBringARecordUpToDate(t *testing.T) {
	for since, want := range map[string]struct{ timeline, health, warnings string }{
		"":      {"a:run1", "Healthy", ""},
		"ar":    {"a:run1", "Healthy", ""},
		"br ce": {"a:run1 b:run2 c:run3", "", ""},
		"br~":   {"a:run1 bDegraded:run2", "", "unhealthy (Degraded)"},
		"bo!":   {"a:run1 bFailed:run2", "", "latest sync is incomplete (sync failed): b"},
		"aol":   {"a:run1 LocalManifests:run2", "", "latest sync is incomplete (local manifests)"},
	} {
		w := newWorld()
		w.app.Health.Status = argocd.Healthy
		w.sync("ar")
		record := Update(Record{}, w.app, w.runs)
		for _, word := range strings.Fields(since) {
			w.sync(word)
		}
		record = CatchUp(record, w.runs)
		NewWithT(t).Expect([]string{words(record), record.Health, strings.Join(Warnings(record), "; ")}).
			To(HaveExactElements(want.timeline, want.health, want.warnings), since)
	}
}

func TestTheDigestCoversSourcesAndDestination(t *testing.T) {
	for patch, same := range map[string]bool{
		"spec: {source: {targetRevision: v2}}":       true,
		"metadata: {labels: {env: prod}}":            true,
		"spec: {source: {helm: {values: 'tag: 2'}}}": false,
		"spec: {destination: {namespace: other}}":    false,
	} {
		unchanged := ConfigurationOf(fixture.App(patch)).Digest == ConfigurationOf(fixture.App()).Digest
		NewWithT(t).Expect(unchanged).To(Equal(same), patch)
	}
}
