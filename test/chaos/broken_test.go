package chaos

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/chaos/checker"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// mutation breaks the controller by putting code after a line's text, in a copy of its file.
type mutation struct {
	breaks            checker.Violation
	file, after, code string
}

var mutations = []mutation{
	{checker.FalseSuccess, "internal/decide/syncrun/health.go", "func (a *advance) judgeHealth() lifecycle.State {",
		`if true { return a.healthy() }`},
	{checker.OutOfOrder, "internal/decide/queue/order.go", "func (p Position) Compare(other Position) int {", `p, other = other, p`},
	{checker.DoubleSync, "internal/adapter/argocd/operation/executor.go",
		"func (e *Executor) Start(ctx context.Context, app *argocd.Application, request argocd.Request) (*argocd.Application, error) {",
		`if request.Reason == "twice" {
			request.Reason = ""
			if _, err := e.Start(ctx, app, request); err == nil || argocd.Refused(err) { return nil, err }
			for {
				time.Sleep(100 * time.Millisecond)
				if app, err := e.Get(context.Background(), app.NamespacedName, ""); err == nil {
					if app, err = e.Start(context.Background(), app, request); !argocd.Refused(err) { return app, err }
				}
			}
		}`},
	{checker.Stuck, "controllers/applicationsync/store.go", "func (p *pass) releaseFinished(ctx context.Context) {", `if true { return }`},
	{checker.NoReason, "internal/model/lifecycle/lifecycle.go", "func Enter(status *v1alpha1.RunStatus, state State, attempt int32, now time.Time) {",
		`if state.Reason == v1alpha1.ReasonWaitingForTurn { state.Message = "" }`},
	{checker.GainedRights, "internal/decide/access/rights.go",
		"func (r *Rights) May(user *v1alpha1.UserInfo, verb string, resource schema.GroupResource, name string) bool {", `user = nil`},
}

func TestTheCheckerCatchesABrokenController(t *testing.T) {
	t.Parallel()
	binary := buildBroken(t)
	disturbed.Lock()
	defer disturbed.Unlock()
	trial := newTrial(t, "operation", 4, map[requestKind]int{syncRequest: 100})
	run := func(app int) syncRun { return syncRun{spec: api.ApplicationSyncSpec{Application: appName(app)}} }
	unanswered, unauthorized := run(2), run(3)
	unanswered.spec.Reason, unauthorized.byStranger = "twice", true
	for _, next := range []action{commit{app: appName(0), workload: sandbox.Fails}, run(0), run(1), run(1), unanswered, unauthorized} {
		trial.do(next)
	}
	trial.startReplicas(binary, 1)

	var want []checker.Violation
	for _, m := range mutations {
		want = append(want, m.breaks)
	}
	NewWithT(t).Eventually(func() (got []checker.Violation) {
		for _, finding := range trial.judge().Findings {
			// Until a run has ended, its being open says nothing.
			if finding.Violation != checker.Stuck || strings.Contains(finding.Text, "finalizers") {
				got = append(got, finding.Violation)
			}
		}
		return got
	}, patience, time.Second).Should(ContainElements(want))
	trial.Expect(trial.drain(0, time.Second)).To(BeFalse(), "the finalizers stay")
}

// buildBroken compiles the controller with all mutations. The checkout is left as it is.
func buildBroken(t *testing.T) string {
	g, dir, replaced := NewWithT(t), t.TempDir(), map[string]string{}
	for i, m := range mutations {
		source, err := os.ReadFile(cluster.Path(m.file))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(strings.Count(string(source), m.after)).To(Equal(1), "%s has changed; adapt its mutation", m.file)
		mutated := filepath.Join(dir, fmt.Sprint(i, ".go"))
		g.Expect(os.WriteFile(mutated, []byte(strings.Replace(string(source), m.after, m.after+"\n"+m.code, 1)), 0o600)).To(Succeed())
		replaced[cluster.Path(m.file)] = mutated
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600)).To(Succeed())

	binary := filepath.Join(dir, "broken-controller")
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-ldflags=-s -w", "-o", binary, "./cmd/syncjob-controller")
	build.Dir = cluster.Path()
	out, err := build.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", out)
	return binary
}
