package lifecycle

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func TestAnEndIsFinal(t *testing.T) {
	g := NewWithT(t)
	status := &v1alpha1.RunStatus{StartedAt: Stamp(now)}
	Enter(status, Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonSyncFailed, "no"), 1, now.Add(90*time.Second))
	ended := status.DeepCopy()
	Enter(status, Newf(v1alpha1.PhaseSucceeded, v1alpha1.ReasonHealthy, "yes"), 1, now.Add(time.Hour))
	g.Expect(status).To(Equal(ended))
	g.Expect(status.Duration).To(Equal("1m30s"))
}

func TestHistoryIsBoundedAndKeepsBothEnds(t *testing.T) {
	g := NewWithT(t)
	status := &v1alpha1.RunStatus{}
	Enter(status, Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonStarting, "one"), 0, now)
	Enter(status, Newf(v1alpha1.PhaseQueued, v1alpha1.ReasonStarting, "only the message is new"), 0, now)
	g.Expect(status.History).To(HaveLen(1))
	for attempt := range int32(100) {
		Enter(status, Newf(v1alpha1.PhaseRunning, v1alpha1.ReasonSyncing, "again"), attempt+1, now)
	}
	g.Expect(status.History).To(HaveLen(v1alpha1.MaxHistory))
	g.Expect(status.History[0].Message).To(Equal("one"))
	g.Expect(status.History[v1alpha1.MaxHistory-1].Attempt).To(BeEquivalentTo(100))
}

func TestClipCountsCharacters(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Clip("ééé", 3)).To(Equal("ééé"))
	g.Expect(Clip(strings.Repeat("é", 9), 3)).To(Equal("éé…"))
	g.Expect(Clip("a\xffb", 9)).To(Equal("a\uFFFDb"))
}

func TestAMessageIsOneLineOfText(t *testing.T) {
	state := Newf(v1alpha1.PhaseFailed, v1alpha1.ReasonSyncFailed, "Argo CD says: %s", "one\r\n  two\x1b[2J")
	NewWithT(t).Expect(state.Message).To(Equal("Argo CD says: one two [2J"))
}
