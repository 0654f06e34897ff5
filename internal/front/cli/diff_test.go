package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/diff"
	"syncjob.argoproj.io/syncjob/internal/model/sealed"
)

// answering stands in for the API server and the controller. An Application's name begins with its outcome.
func answering(t *testing.T) http.HandlerFunc {
	var open sync.Map
	t.Cleanup(func() {
		for name := range open.Range {
			t.Errorf("query %s was left behind", name)
		}
	})
	return creating(func(w http.ResponseWriter, r *http.Request) {
		query := &v1alpha1.ApplicationQuery{}
		switch r.Method {
		case http.MethodDelete:
			open.Delete(path.Base(r.URL.Path))
		case http.MethodGet:
			stored, _ := open.Load(path.Base(r.URL.Path))
			query = stored.(*v1alpha1.ApplicationQuery)
		default:
			_ = json.NewDecoder(r.Body).Decode(query)
			result := diff.Application{Name: query.Spec.Application, Outcome: diff.Same, To: diff.Version{Revisions: []string{"b"}}}
			query.Answer = &v1alpha1.QueryAnswer{}
			switch kind, _, _ := strings.Cut(result.Name, "-"); kind {
			case "denied":
				w.WriteHeader(http.StatusForbidden)
				_, _ = io.WriteString(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Forbidden", "code": 403,
					"message": "ValidatingAdmissionPolicy 'p' with binding 'p' denied request: me lacks the verb get"}`)
				return
			case "refused":
				query.Answer.Refusal = "rendering is off"
			case "unknown":
				result.Outcome, result.Why = diff.Unknown, "it broke"
			case "changed":
				result.Outcome, result.From, result.To.Images = diff.Different, diff.Version{Revisions: []string{"a"}, Images: []string{"web:1"}}, []string{"web:2"}
				result.Resources = []diff.Resource{{ResourceRef: v1alpha1.ResourceRef{Kind: "Pod", Name: "web\x1b[2J"}, Change: diff.Changed, Diff: "@@ -1,1 +1,1 @@\n-a\n+\tb\n"}}
			}
			query.Answer.Sealed, _ = sealed.Seal(query.Spec.PublicKey, result)
			open.Store(query.Name, query)
		}
		_ = json.NewEncoder(w).Encode(query)
	})
}

func TestDiffExitsAsKubectlDiffDoes(t *testing.T) {
	var thousand strings.Builder
	for i := range v1alpha1.MaxSequenceApplications - 2 {
		fmt.Fprint(&thousand, " same-", i)
	}
	for _, test := range []struct {
		line string
		code ExitCode
		want string
	}{
		{"same", 0, "same: no change (nothing deployed -> b)\n"},
		{"changed", 1, "changed: 1 changed (a -> b)\n  image     web:1 -> web:2\n  changed   Pod web[2J\n\n--- changed: Pod web[2J\n+++ changed: Pod web[2J\n@@ -1,1 +1,1 @@\n-a\n+\\tb\n"},
		{"changed -o json", 1, `"outcome": "Changed"`},
		{"changed unknown", 2, "error: cannot compare unknown: it broke"},
		{"denied changed" + thousand.String(), 2, "Applications: 1 changed, 998 unchanged, 1 denied.\nerror: you may not see the diff of denied,"},
		{"refused", 2, "error: rendering is off"},
		{"", 2, "name an Application"},
		{"same -l env=prod", 2, "but not both"},
		{"same --unheard-of", 2, "unknown flag"},
		{"same --revision=", 2, "it is empty"},
		{"same --step prod", 2, "--step is for a sequence"},
		{"Same", 2, "only lower-case"},
		{"same appsync/a", 2, "name one run"},
		{"appsync/a --prune", 2, "a run has its own"},
		{"job/a", 2, "no kind of run"},
	} {
		code, output := against(t, answering(t), "diff "+test.line)
		NewWithT(t).Expect([]any{code, output}).To(HaveExactElements(test.code, ContainSubstring(test.want)), "%.50s", test.line)
	}
}
