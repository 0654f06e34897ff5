package cli

import (
	"io"
	"net/http"
	"path"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestARetryOfASyncSparesANewerDeployment(t *testing.T) {
	const (
		failed  = `phase: Failed, finishedAt: "2030-01-01T00:09:00Z", operation: {requestedAt: "2030-01-01T00:02:00Z"}`
		applied = failed + ", revision: v2"
		waited  = `phase: TimedOut, finishedAt: "2030-01-01T00:02:00Z"`
		ended   = `phase: Cancelled, finishedAt: "2030-01-01T00:09:00Z"`
		earlier = `{revisions: [v1], startedAt: "2030-01-01T00:01:00Z", decidedAt: "2030-01-01T00:01:00Z"}`
		hotfix  = `{revisions: [v3], startedAt: "2030-01-01T00:03:00Z", decidedAt: "2030-01-01T00:03:00Z", user: alice}`
	)
	for name, test := range map[string]struct {
		flags, spec, status, current string
		refused                      bool
		// decidedAt is the time of day that the retry is given, if any.
		decidedAt string
	}{
		"nothing since":               {status: applied, current: earlier, decidedAt: "00:02:00"},
		"a hotfix since":              {status: applied, current: hotfix, refused: true},
		"asked for":                   {flags: "--allow-older", status: applied, current: hotfix},
		"a dry run":                   {spec: "dryRun: true", status: applied, current: hotfix},
		"the same revision since":     {status: failed + ", revision: v3", current: hotfix, decidedAt: "00:02:00"},
		"the target is resolved anew": {status: failed, current: hotfix},
		"named, and never started":    {spec: "revision: v2", status: waited, current: hotfix, refused: true},
		"named for one source":        {spec: "revisions: [{position: 1, revision: v2}]", status: waited, current: hotfix, refused: true},
		"behind the run before it":    {spec: "revision: v2", status: waited, current: earlier, decidedAt: "00:02:00"},
		"a retry that was superseded": {spec: `revision: v2, decidedAt: "2030-01-01T00:02:00Z"`, status: ended, current: hotfix, refused: true},
	} {
		lists := listing(t, map[string]string{
			"applicationsyncs": "", "applicationsyncsequences": "",
			"applicationdeployments": "{metadata: {namespace: ns, name: app}, status: {applicationUID: app, current: " + test.current + "}}",
		})
		created, decidedAt := false, ""
		code, output := against(t, creating(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method == http.MethodPost:
				body, _ := io.ReadAll(r.Body)
				_, _ = w.Write(body)
				var run v1alpha1.ApplicationSync
				if created = yaml.Unmarshal(body, &run) == nil; run.Spec.DecidedAt != nil {
					decidedAt = run.Spec.DecidedAt.UTC().Format(time.TimeOnly)
				}
			case path.Base(r.URL.Path) == "old":
				run, _ := yaml.YAMLToJSON([]byte("{metadata: {namespace: ns, name: old}, status: {" + test.status + "}, spec: {application: app, " + test.spec + "}}"))
				_, _ = w.Write(run)
			default:
				lists(w, r)
			}
		}), "retry appsync/old --async "+test.flags)
		want := HaveExactElements(ExitSucceeded, true, test.decidedAt, ContainSubstring("created"))
		if test.refused {
			want = HaveExactElements(ExitError, false, "", MatchRegexp(`synced to v3 \(a sync in Argo CD by alice\).*--allow-older`))
		}
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect([]any{code, created, decidedAt, output}).To(want) })
	}
}
