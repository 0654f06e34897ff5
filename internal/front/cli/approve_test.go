package cli

import (
	"io"
	"net/http"
	"path"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

// withRelease serves a sequence of the revision v2, whose status the controller has yet to update, and the record of staging.
// It refuses every change.
func withRelease(t *testing.T, spec, status, staging string) http.HandlerFunc {
	lists := listing(t, map[string]string{
		"applicationsyncs": "", "applicationsyncsequences": "", "applicationdeployments": "{metadata: {namespace: ns, name: staging}, status: {" + staging + "}}",
	})
	return creating(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("%s %s", r.Method, r.URL)
		}
		if path.Base(r.URL.Path) != "release" {
			lists(w, r)
			return
		}
		data, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(`{metadata: {namespace: ns, name: release},
			spec: {steps: [{name: staging, applications: [staging]}, {name: prod, applications: [prod], approval: {}`+spec+`}]},
			status: {`+status+`, digest: d, decidedAt: "2030-01-01T00:01:00Z", pins: [{name: v2, revision: v2}], steps: [
				{name: staging, phase: Succeeded, reason: Completed, applications: [{name: staging, phase: Succeeded, pins: [0]}]},
				{name: prod, phase: Pending, reason: WaitingForApproval, applications: [{name: prod, pins: [0]}]}]}}`, "\t", " ")))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		_, _ = w.Write(data)
	})
}

func TestApproveTellsWhatBecameOfEarlierSteps(t *testing.T) {
	at := func(minute string) string {
		return `startedAt: "2030-01-01T00:0` + minute + `:00Z", decidedAt: "2030-01-01T00:0` + minute + `:00Z"`
	}
	release := "{revisions: [v2], sequence: release, " + at("2")
	rolledBack := "current: {revisions: [v1], " + at("3") + "}, previous: [" + release + ", rolledBack: true}, {revisions: [v1], " + at("0") + "}]"
	for name, test := range map[string]struct{ flags, spec, status, staging, want string }{
		"it still runs there": {status: "phase: Running", staging: "current: " + release + "}", want: `staging +Succeeded +Completed +runs v2 now\n`},
		"it was rolled back":  {flags: "--yes", status: "phase: Running", staging: rolledBack, want: `^error: nothing was approved.*\(RolledBack\).*staging`},
		"in a step that this one does not follow": {
			spec: ", dependsOn: []", status: "phase: Running", staging: rolledBack, want: `staging +Succeeded +Completed +rolled back on staging; runs v1 now\n`,
		},
		"its values are not known yet": {
			flags: "--yes", spec: ", writeBack: {images: [{name: web, from: staging}]}", status: "phase: Running", want: `^error: step prod .* looks up the values`,
		},
		"it has been stopped": {flags: "--yes", status: "phase: Cancelled, reason: RolledBack, message: Why.", staging: rolledBack, want: `^error: .*\(RolledBack\). Why.`},
	} {
		code, output := against(t, withRelease(t, test.spec, test.status, test.staging), "approve release "+test.flags)
		NewWithT(t).Expect([]any{code, output}).To(HaveExactElements(ExitError, MatchRegexp(test.want)), name)
	}
}

func TestARetryAsksForAnOlderVersionOnlyByItsFlag(t *testing.T) {
	for flags, want := range map[string]bool{"": false, "--allow-older": true} {
		release := withRelease(t, "", "phase: Failed", "")
		code, output := against(t, creating(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPost {
				release(w, r)
				return
			}
			body, _ := io.ReadAll(r.Body)
			_, _ = w.Write(body)
		}), "retry appseq/release --async -o yaml "+flags)
		NewWithT(t).Expect([]any{code, strings.Contains(output, "allowOlder: true")}).To(HaveExactElements(ExitSucceeded, want), output)
	}
}
