package manifest

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

const (
	head  = "apiVersion: syncjob.argoproj.io/v1alpha1\nkind: ApplicationSyncSequence\n"
	steps = "spec:\n  steps: [{name: dev, applications: [dev], dependsOn: []}]\n"
)

func TestSpellingsOfOneFile(t *testing.T) {
	g := NewWithT(t)
	want, _, err := Read(strings.NewReader(head + steps))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(want.Spec.Steps[0].DependsOn).To(And(BeEmpty(), Not(BeNil())))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(head + steps)
	json, _ := yaml.YAMLToJSON([]byte(head + steps))
	for _, text := range []string{
		"\ufeff" + head + steps, strings.ReplaceAll(head+steps, "\n", "\r\n"), "# note\n---\n" + head + steps + "---\n", utf16, string(json),
		"%YAML 1.1\n---\n" + head + steps, "# note\n%YAML 1.1\n%TAG ! tag:example.com,2030:\n--- # release\n" + head + steps + "...\n",
		"---\n# empty\n---\n" + head + steps, "--- " + string(json),
	} {
		run, _, err := Read(strings.NewReader(text))
		g.Expect(run, err).To(Equal(want), text)
	}
}

func TestRefusedFiles(t *testing.T) {
	for text, want := range map[string]string{
		head + steps + "---\n" + head + steps:     "2 documents",
		"kind: ApplicationSync":                   `kind "ApplicationSync"`,
		"%YAML 1.2\n---\n" + head + steps:         "leave the %YAML line out",
		"just text":                               "must have syncjob.argoproj.io/v1alpha1",
		head:                                      "spec has no value",
		head + steps + "  sync: {dryrun: true}":   `unknown field "spec.sync.dryrun"`,
		head + steps + "  sync: {revision: 1.10}": `as in "1.10"`,
		head + steps + "  sync:\n    revision:\n": "spec.sync.revision has no value",
		head + steps + "  sync: {resources: []}":  "spec.sync.resources is an empty list",
		head + steps + "  sync: {timeout: 5 min}": "not a duration",
		head + steps + "  onFailure: ''":          "spec.onFailure is empty",
		head + steps + "  sync: {resources: [{group: '', kind: A, name: a, namespace: ''}]}": "resources[0].namespace is empty",
		head + steps + "  steps: []":               `"steps" already set`,
		head + "spec: {steps: [{approval: null}]}": "spec.steps[0].approval has no value",
		head + "spec:\n\tsteps: []":                "line 4: found character that cannot start any token; look for a tab",
		head + strings.Repeat("#", MaxBytes):       "larger than 1 MiB",
	} {
		_, _, err := Read(strings.NewReader(text))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestAnExportedRunBecomesANewOne(t *testing.T) {
	g := NewWithT(t)
	run, dropped, err := Read(strings.NewReader(head + steps + `  cancel: true
  requestedBy: {username: other}
  approvals: [{step: dev}]
metadata: {name: release-abcde, generateName: release-, uid: x, resourceVersion: "7", creationTimestamp: null, finalizers: [x],
  labels: {team: shop, syncjob.argoproj.io/step: x}}
status: {phase: Succeeded}`))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(dropped).To(Equal([]string{"spec.approvals", "spec.cancel", "spec.requestedBy"}))
	g.Expect(yaml.Marshal(run)).To(MatchYAML(head + steps + "metadata: {generateName: release-, creationTimestamp: null, labels: {team: shop}}"))
}
