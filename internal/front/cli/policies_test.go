package cli

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestPolicies(t *testing.T) {
	const policy = `{metadata: {namespace: ns, name: shop}, status: {reason: Suspended, applications: [
		{name: web, lastSyncedRevisions: [v1], lastSyncedRun: run1, pendingPrunes: [{kind: Secret, name: old, deadline: "2030-01-01T00:00:00Z"}]}]}}`
	for _, test := range []struct {
		line, stored string
		code         ExitCode
		want         string
	}{
		{"policies", policy, ExitSucceeded, `\nshop +- +- +Suspended +-\nshop +web +- +- +v1\n\nAPPLICATION +LEFT-GIT +DEADLINE\nweb +Secret old +2030-01-01T00:00:00Z\n$`},
		{"policies -A -o wide", policy, ExitSucceeded, `\nns +shop +web +- +- +v1 +run1\n`},
		{"policies -o yaml", policy, ExitSucceeded, `(?s)  kind: ApplicationSyncPolicy\n.*\nkind: List\n$`},
		{"policies shop -o yaml", policy, ExitSucceeded, `^apiVersion: syncjob.argoproj.io/v1alpha1\nkind: ApplicationSyncPolicy\n`},
		{"policies", "", ExitSucceeded, `^No policies in namespace ns`},
		{"policies -o json", "", ExitSucceeded, `"items": \[\]`},
		{"policies shop", "", ExitError, `has no policy named shop`},
	} {
		code, output := against(t, listing(t, map[string]string{"applicationsyncpolicies": test.stored}), test.line)
		NewWithT(t).Expect([]any{code, output}).To(HaveExactElements(test.code, MatchRegexp(test.want)), test.line)
	}
}
