package syncrun

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestOnlyTwoWaitsMayGoUnwritten(t *testing.T) {
	const earlier = "status: {operationState: {phase: Failed, startedAt: '2020-01-01T00:00:00Z', operation: {}}}"
	for name, c := range map[string]struct {
		fields                string
		unfenced, neverSynced bool
		stored, next          []string
		mayWait               bool
	}{
		"the wait for the pickup":              {next: []string{requested}, mayWait: true},
		"the wait for the proof":               {stored: []string{requested, pickedUp}, next: []string{succeeded}, mayWait: true},
		"the pickup":                           {next: []string{requested, pickedUp}},
		"a request that has cleared no state":  {neverSynced: true, next: []string{requested}},
		"a request without a unique initiator": {unfenced: true, next: []string{requested}},
		"a stop":                               {fields: "cancel: true", next: []string{requested}},
		"a result whose pickup is not stored":  {stored: []string{requested}, next: []string{pickedUp, succeeded}},
		"the wait for a refresh":               {fields: "force: true", stored: []string{requested, pickedUp}, next: []string{succeeded}, mayWait: true},
		"a failure":                            {stored: []string{requested, pickedUp}, next: []string{ended("Failed", ours)}},
		"a health":                             {stored: []string{requested, pickedUp}, next: []string{succeeded, compared("Synced", ours, "Degraded")}},
	} {
		t.Run(name, func(t *testing.T) {
			before := []string{earlier}
			if c.neverSynced {
				before = nil
			}
			w := begin(t, c.fields, !c.unfenced, before...)
			if c.stored != nil {
				w.see(c.stored...)
			}
			stored := w.run.DeepCopy()
			w.see(c.next...)
			var want time.Time
			if c.mayWait {
				want = fixture.Epoch.Add(time.Second)
			}
			w.Expect(StoreBy(stored, w.run)).To(BeTemporally("==", want))
		})
	}
}
