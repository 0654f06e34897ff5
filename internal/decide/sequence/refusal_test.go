package sequence

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

func TestARefusedChild(t *testing.T) {
	const plain = "onFailure: Rollback, steps: [{name: a, applications: [a]}]"
	fail := func(w *world, s *Sequence) { w.end(s, "a", api.PhaseFailed, api.ReasonDegraded) }
	for role, c := range map[Role]struct {
		spec     string
		reach    func(*world, *Sequence)
		rejected string
	}{
		roleResolve:   {"sync: {revision: v1}, " + plain, nil, "Failed SyncRejected.*no room"},
		roleSync:      {atCommit + plain, nil, "Failed SyncInterrupted.*no room"},
		roleRollback:  {atCommit + plain, fail, "Failed ApplicationFailed.*Rollback failed: a"},
		roleWriteBack: {oneBump, nil, "Failed WriteBackFailed.*no room"},
		roleRevert: {"onFailure: Rollback, " + oneBump, func(w *world, s *Sequence) {
			fail(w, w.commit(s, roleWriteBack, "a", c1))
			w.children[ChildName(s, roleRollback, "a")].Status.Phase = api.PhaseSucceeded
		}, "Failed ApplicationFailed.*Revert failed"},
	} {
		refused := func(t *testing.T, rejected bool) (*world, *Sequence) {
			w := newGitWorld(t, "a")
			s := w.add("suspend: true, " + c.spec)
			w.refused = map[string]lifecycle.Refusal{ChildName(s, role, "a"): {Err: errors.New("no room"), Rejected: rejected, Since: w.now}}
			s.Spec.Suspend = false
			if w.settle(s); c.reach != nil {
				c.reach(w, s)
			}
			return w, w.settle(s)
		}
		t.Run(string(role)+" waits for a refusal to pass", func(t *testing.T) {
			w, s := refused(t, false)
			w.Expect(state(w.after(s, 3599))).To(MatchRegexp("^Running CreationRefused.*no room"))
			before := len(w.created)
			w.refused = nil
			w.Expect(w.settle(s).Status.Reason).NotTo(Equal(api.ReasonCreationRefused))
			w.Expect(w.created).To(HaveLen(before + 1))
		})
		t.Run(string(role)+" is given up if the refusal does not pass", func(t *testing.T) {
			w, s := refused(t, false)
			w.Expect(state(w.after(s, 3600))).To(MatchRegexp("^" + c.rejected))
		})
		t.Run(string(role)+" is given up if it is rejected", func(t *testing.T) {
			w, s := refused(t, true)
			if c.reach != nil {
				w.Expect(state(w.after(s, 299))).To(HavePrefix("Running CreationRefused"))
			}
			w.Expect(state(w.after(s, 1))).To(MatchRegexp("^" + c.rejected))
		})
	}
}

func TestARefusedSyncEndsWithItsQueueTimeoutAndHoldsNoHotfixUp(t *testing.T) {
	refused := func() (*world, *Sequence) {
		w := newWorld(t, "a")
		s := w.add("suspend: true, sync: {queueTimeout: 60}, steps: [{name: a, applications: [a]}]")
		w.refused, s.Spec.Suspend = map[string]lifecycle.Refusal{ChildName(s, roleSync, "a"): {Err: errors.New("no room"), Since: w.now}}, false
		return w, w.settle(s)
	}
	w, s := refused()
	w.Expect(state(w.after(s, 60))).To(MatchRegexp("^Failed SyncInterrupted.*QueueTimeout.*no room"))

	w, s = refused()
	hotfix := w.add("steps: [{name: a, applications: [a]}]")
	w.Expect(w.settle(s).Status.Reason).To(Equal(api.ReasonSuperseded))
	w.Expect(w.settle(hotfix).Status.Reason).To(Equal(api.ReasonSyncing))
}

func TestADelayedRollbackDoesNotLandOnALaterSync(t *testing.T) {
	w := newWorld(t, "a")
	s := w.add("onFailure: Rollback, steps: [{name: a, applications: [a]}]")
	w.refused = map[string]lifecycle.Refusal{ChildName(s, roleRollback, "a"): {Err: errors.New("no room"), Since: w.now}}
	w.end(s, "a", api.PhaseFailed, api.ReasonDegraded)
	w.sync("a", hotfix)
	w.refused = nil
	w.Expect(state(w.settle(s))).To(ContainSubstring("Left alone, synced since: a."))
}
