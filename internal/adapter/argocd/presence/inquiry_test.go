package presence

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// argo notes what it was asked to do.
type argo struct {
	argocd.Executor
	closed bool
	did    string
}

func (*argo) Traits() argocd.Traits { return argocd.Traits{} }

func (a *argo) Window(context.Context, *argocd.Application) (argocd.Window, error) {
	return argocd.Window{Open: !a.closed}, nil
}

func (a *argo) Start(_ context.Context, app *argocd.Application, _ argocd.Request) (*argocd.Application, error) {
	a.did = "start"
	return app, nil
}

func (a *argo) Terminate(context.Context, *argocd.Application) error {
	a.did = "terminate"
	return nil
}

func TestAnInquiryDisturbsNoSync(t *testing.T) {
	const mark = "info: [{name: syncjob.argoproj.io/inquired-at, value: '2030-01-01T00:00:00Z'}]"
	running := func(dryRun, message string) string {
		operation := "{" + mark + ", sync: {dryRun: " + dryRun + "}}"
		return "operation: " + operation + ", status: {operationState: {phase: Running, startedAt: '2030-01-01T00:00:00Z', message: " + message + ", operation: " + operation + "}}"
	}
	for name, c := range map[string]struct {
		app, want                        string
		after                            time.Duration
		closed, unseen, rename, refusing bool
	}{
		"idle":                         {want: "start"},
		"in a closed window":           {closed: true},
		"before a run has its result":  {unseen: true},
		"beside an inquiry":            {app: running("true", "working")},
		"beside one that is stuck":     {app: running("true", "working"), after: time.Hour, want: "terminate"},
		"beside one that is held":      {app: running("true", "blocked by sync window"), after: time.Hour},
		"beside a sync with the mark":  {app: running("false", "working"), after: time.Hour},
		"if it would mislead autosync": {app: "spec: {syncPolicy: {automated: {}}}", rename: true, refusing: true},
	} {
		t.Run(name, func(t *testing.T) {
			g, executor, app := NewWithT(t), &argo{closed: c.closed}, fixture.App(c.app)
			if c.unseen {
				app.LastRun = &v1alpha1.ApplicationSync{Status: v1alpha1.ApplicationSyncStatus{Operation: &v1alpha1.OperationRecord{}}}
			}
			err := Inquire(t.Context(), executor, app, argocd.Request{InquiredAt: fixture.Epoch.Add(c.after), Revisions: []string{"a"}, RenameSources: c.rename})
			g.Expect(err != nil).To(Equal(c.refusing), "%v", err)
			g.Expect(executor.did).To(Equal(c.want))
		})
	}
}
