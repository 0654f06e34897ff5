package observed

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/controllers/internal/controltest"
	"syncjob.argoproj.io/syncjob/internal/adapter/records"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

func TestSelfHealsShareARecordThatIsWrittenSeldom(t *testing.T) {
	g, cluster := NewWithT(t), controltest.New(t)
	r := &Reconciler{Client: cluster, Records: &records.Records{Cache: cluster}, Events: cluster.Events, Metrics: cluster.Metrics}
	r.prepare()
	driver := cluster.Drive(&r.Loop, r)

	for range 61 {
		observer{r, t.Context()}.Changed(fixture.App(fmt.Sprintf(`status: {operationState: {phase: Succeeded, startedAt: '%s', syncResult: {revision: v1},
			operation: {initiatedBy: {automated: true}, sync: {resources: [{kind: ConfigMap, name: a}]}}}}`, cluster.Clock.Now().Format(time.RFC3339))))
		driver.Advance(time.Second)
	}
	driver.Advance(countEvery)

	runs, err := runindex.List(t.Context(), cluster)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(runs).To(ConsistOf(HaveField("Status.Repeats", BeEquivalentTo(60))))
	g.Expect(cluster.Writes()).To(HaveLen(5), "the record, its status, and a count every 30 seconds")
	g.Expect(cluster.Announced()).To(HaveLen(1))
}
