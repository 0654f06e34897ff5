package v1alpha1

import (
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestDurationKeepsItsSpelling(t *testing.T) {
	g := NewWithT(t)
	for text, want := range map[string]time.Duration{`600`: 10 * time.Minute, `"600"`: 10 * time.Minute, `"90m"`: 90 * time.Minute, `0`: 0} {
		var d Duration
		g.Expect(json.Unmarshal([]byte(text), &d)).To(Succeed())
		g.Expect(d.Or(-1)).To(Equal(want))
		g.Expect(json.Marshal(d)).To(BeEquivalentTo(text))
	}
	g.Expect(json.Unmarshal([]byte(`"soon"`), &Duration{})).To(MatchError(ContainSubstring(`"soon" is not a duration`)))
	g.Expect((*Duration)(nil).Or(time.Hour)).To(Equal(time.Hour))
	g.Expect(json.Marshal(NewDuration(1500*time.Millisecond + time.Microsecond))).To(BeEquivalentTo(`"1.5s"`))
}

func TestInstantReadsBackAsWritten(t *testing.T) {
	g := NewWithT(t)
	written := NewInstant(time.Date(2030, 1, 1, 5, 30, 0, 123456789, time.FixedZone("", 19800)))
	data, err := json.Marshal(written)
	g.Expect(string(data), err).To(Equal(`"2030-01-01T00:00:00.123Z"`))
	var read Instant
	g.Expect(json.Unmarshal(data, &read)).To(Succeed())
	g.Expect(read).To(Equal(*written))
}
