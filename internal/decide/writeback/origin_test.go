package writeback

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestWhatACopyTakes(t *testing.T) {
	const failedGate = "gate: {sequence: release, step: dev, failure: CheckFailed}"
	dev := fixture.App("spec: {source: {path: now}}, status: {summary: {images: [live]}, history: [{id: 1, revision: z, source: {repoURL: '" + repoURL + "', path: then}}]}")
	at := func(revision, more string) string {
		return fmt.Sprintf("{revisions: [%s], sourceDigest: '%s', images: [seen], %s}", revision, dev.SourceDigest(), more)
	}
	for name, c := range map[string]struct{ record, promoted, want string }{
		"a sync that only the record has":    {"current: " + at("b", ""), "", "now [b] [live]"},
		"sources that have changed since":    {"current: {revisions: [b], sourceDigest: '" + dev.History[0].SourceDigest + "'}", "", "then [b] [live]"},
		"sources that nothing has kept":      {"current: {revisions: [b], sourceDigest: lost}", "", "have changed since it was synced to b"},
		"no full sync":                       {"incomplete: [" + at("c", "incomplete: Failed") + "]", "", "never been synced in full"},
		"the full sync beneath a failed one": {"incomplete: [" + at("c", "incomplete: Failed") + "], current: " + at("b", ""), "", "now [b] [seen]"},
		"a version that is unhealthy":        {"current: " + at("b", "healthFailure: Degraded"), "", "has not become healthy (Degraded)"},
		"one that became healthy late":       {"current: " + at("b", "healthFailure: HealthTimeout, healthySince: '2030-01-01T00:00:00Z'"), "", "now [b] [live]"},
		"one that has failed a gate":         {"current: " + at("b", failedGate), "", `failed step "dev" of sequence "release" (CheckFailed)`},
		"unless this sequence has passed it": {"current: " + at("b", failedGate), "b", "now [b] [live]"},
		"the sequence's, since replaced":     {"current: " + at("c", "") + ", previous: [" + at("b", "") + "]", "b", "now [b] []"},
		"the sequence's, since rolled back":  {"current: " + at("a", "") + ", previous: [" + at("b", "rolledBack: true") + "]", "b", "was rolled back"},
		"the sequence's, beyond the record":  {"current: " + at("c", ""), "b", "now [b] []"},
	} {
		g, app, promotion := NewWithT(t), *dev, &v1alpha1.WriteBackPromotion{}
		g.Expect(yaml.UnmarshalStrict([]byte("{"+c.record+"}"), &app.Deployed)).To(Succeed(), name)
		if c.promoted != "" {
			promotion.Deployed = []v1alpha1.DeployedRevisions{{Application: "app", Revisions: []string{c.promoted}}}
		}
		if origin, err := Deployed(&app, nil, promotion); err != nil {
			g.Expect(err).To(failure(v1alpha1.ReasonValueNotFound, c.want), name)
		} else {
			g.Expect(fmt.Sprint(origin.dir, " ", origin.deployed, origin.Running)).To(Equal(c.want), name)
		}
	}
}
