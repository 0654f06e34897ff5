package syncplan

import (
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestWhatAFingerprintCovers(t *testing.T) {
	g := NewWithT(t)
	const hydrated = "spec: {sourceHydrator: {drySource: {repoURL: r, path: a}}}"
	plain := Fingerprint(fixture.App(), "key")
	for patch, covered := range map[string]bool{
		"spec: {source: {path: other}}":                                                 true,
		"spec: {source: {helm: {parameters: [{name: db.password, value: hunter2}]}}}":   true,
		"spec: {source: {fieldOfALaterRelease: 1}}":                                     true,
		"spec: {destination: {namespace: other}}":                                       true,
		"spec: {destination: {fieldOfALaterRelease: 1}}":                                true,
		"spec: {destination: {name: other}}":                                            true,
		"spec: {sources: [{repoURL: 'https://git.example/app', targetRevision: main}]}": true,
		hydrated:                     true,
		"metadata: {uid: successor}": true,
		"metadata: {resourceVersion: '2', labels: {a: b}}": false,
		"status: {health: {status: Degraded}}":             false,
	} {
		changed := Fingerprint(fixture.App(patch), "key") != plain
		g.Expect(changed).To(Equal(covered), patch)
	}
	g.Expect(Fingerprint(fixture.App(hydrated, "spec: {sourceHydrator: {drySource: {path: b}}}"), "key")).NotTo(Equal(Fingerprint(fixture.App(hydrated), "key")))
	g.Expect(Fingerprint(fixture.App(), "")).NotTo(Equal(plain), "the right guess does not show without the key")
}
