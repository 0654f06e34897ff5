package browser

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestWhatIsWhere(t *testing.T) {
	e := newRecords(t, "deployed")
	since := func(ago time.Duration) string { return "startedAt: " + before(ago) + ", decidedAt: " + before(ago) }
	for name, status := range map[string]string{
		"dev": "health: Missing",
		"prod": `health: Healthy, incomplete: [{revisions: [v3], incomplete: Failed, ` + since(time.Hour) + `}],
			current: {revisions: [v1], images: ['<b>web</b>:1'], user: oncall, ` + since(2*time.Hour) + `},
			previous: [{revisions: [v2], rolledBack: true, ` + since(3*time.Hour) + `}]`,
	} {
		record := &api.ApplicationDeployment{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: name}}
		e.parse(status, &record.Status)
		e.Must(cluster.Client.Create(e.Ctx, record))
	}
	e.Must(e.write(ended("failed", "prod", time.Hour, api.PhaseFailed, api.ReasonSyncFailed)))
	tab := e.view()

	tab.visit("history")
	tab.shows(".grid-row .deployed", Equal("v1"))
	tab.photograph("history-deployed")

	tab.press("5")
	tab.lists("tbody tr", "Missing dev –", "Healthy prod <b>web</b>:1 latest sync is incomplete (sync failed): v3 v1 oncall observed 2h ago")
	tab.click("tbody tr:last-child .app")
	tab.lists("[aria-label=Deployments] tbody tr", "v3 incomplete (sync failed) 1h ago", "v1 <b>web</b>:1 oncall observed 2h ago", "v2 rolled back 3h ago")
	tab.photographLooks("deployed")
}
