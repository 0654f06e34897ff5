package presence

import (
	"context"
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// cluster answers by a resource's name, and notes what it was asked.
type cluster struct {
	argocd.Catalog
	answers map[string]error
	asked   []string
}

func (c *cluster) Live(_ context.Context, _ *argocd.Application, resource argocd.Resource) (json.RawMessage, error) {
	c.asked = append(c.asked, resource.Name)
	return nil, c.answers[resource.Name]
}

func TestLocateGoesOnPastAKindThatItMayNotRead(t *testing.T) {
	g := NewWithT(t)
	app := fixture.App(`status: {resourceHealthSource: appTree, resources: [
		{kind: ConfigMap, name: denied, status: OutOfSync}, {kind: ConfigMap, name: same-kind, status: OutOfSync},
		{group: apps, kind: Deployment, name: synced, status: Synced},
		{group: apps, kind: Deployment, name: there, status: OutOfSync}, {group: apps, kind: Deployment, name: gone, status: OutOfSync}]}`)
	live := &cluster{answers: map[string]error{"denied": argocd.ErrDenied, "gone": argocd.ErrNotFound}}

	located := Locate(t.Context(), live, app)

	g.Expect(live.asked).To(Equal([]string{"denied", "there", "gone"}))
	g.Expect(located.Resources).To(HaveExactElements(
		HaveField("Found", false), HaveField("Found", false), HaveField("Found", false), HaveField("Found", true), HaveField("Health", argocd.Missing)))
	g.Expect(app.Resources).To(HaveEach(HaveField("Health", BeEmpty())))
}
