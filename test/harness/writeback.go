package harness

import (
	"fmt"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// WriteBackStatus is short for the status of a write-back.
type WriteBackStatus = v1alpha1.ApplicationWriteBackStatus

// WriteBack is a test's handle on an ApplicationWriteBack.
type WriteBack struct {
	handle[v1alpha1.ApplicationWriteBack, *v1alpha1.ApplicationWriteBack]
}

// Write creates a write-back for an Application. fields are further entries of the spec, in YAML's flow style.
func (e *Env) Write(app, fields string, args ...any) *WriteBack {
	e.T.Helper()
	object, err := e.create(v1alpha1.WriteBackKind, "", "{application: "+app+", "+fmt.Sprintf(fields, args...)+"}")
	e.Must(err)
	return e.WriteBackNamed(object.GetName())
}

// WriteBackNamed returns the handle on a write-back that exists.
func (e *Env) WriteBackNamed(name string) *WriteBack {
	run := &WriteBack{}
	run.Name, run.env = name, e
	return run
}

// Await waits for a phase and a reason. It fails at once if the run ends otherwise.
func (w *WriteBack) Await(phase v1alpha1.Phase, reason v1alpha1.Reason) *WriteBackStatus {
	w.env.T.Helper()
	return until(w.env, w.Name, fmt.Sprintf("%s (%s)", phase, reason),
		func(s *WriteBackStatus) bool { return s.Phase == phase && s.Reason == reason },
		func() (*WriteBackStatus, *v1alpha1.RunStatus) {
			status := &w.Get().Status
			return status, &status.RunStatus
		})
}

// Commits waits for a direct push, and returns its commit.
func (w *WriteBack) Commits() string {
	w.env.T.Helper()
	return string(w.Await(v1alpha1.PhaseSucceeded, v1alpha1.ReasonCommitted).Commit)
}

// Fails waits for the run to end Failed, and returns its message.
func (w *WriteBack) Fails(reason v1alpha1.Reason) string {
	w.env.T.Helper()
	return w.Await(v1alpha1.PhaseFailed, reason).Message
}
