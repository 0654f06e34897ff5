package window

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

func TestEvaluate(t *testing.T) {
	app := &argocd.Application{
		NamespacedName: types.NamespacedName{Name: "shop-prod"},
		Destination:    argocd.Destination{Server: "https://prod.example", Namespace: "shop"},
	}
	now := time.Date(2030, 7, 1, 12, 29, 30, 0, time.UTC)
	const (
		all      = `applications: ["*"]`
		active   = `schedule: "0 12 * * *", duration: 1h`
		inactive = `schedule: "0 20 * * *", duration: 1h`
	)
	for name, c := range map[string]struct {
		windows string
		// cause is empty if the sync is allowed.
		cause   string
		recheck time.Duration
	}{
		"no windows":                      {windows: ""},
		"an active deny":                  {"{kind: deny, " + active + ", " + all + "}", "deny window", time.Minute},
		"an inactive deny":                {windows: "{kind: deny, " + inactive + ", " + all + "}"},
		"a deny that allows manual syncs": {windows: "{kind: deny, manualSync: true, " + active + ", " + all + "}"},
		"one of two denies allows them": {
			"{kind: deny, manualSync: true, " + active + ", " + all + "}, {kind: deny, " + active + ", " + all + "}", "is active", time.Minute,
		},
		"deny beats allow":        {"{kind: allow, " + active + ", " + all + "}, {kind: deny, " + active + ", " + all + "}", "deny", time.Minute},
		"an inactive allow":       {"{kind: allow, " + inactive + ", " + all + "}", "is not active", time.Minute},
		"one of two allows":       {windows: "{kind: allow, " + inactive + ", " + all + "}, {kind: allow, " + active + ", " + all + "}"},
		"a manual inactive allow": {windows: "{kind: allow, manualSync: true, " + inactive + ", " + all + "}"},
		"a deny about to end":     {`{kind: deny, schedule: "0 12 * * *", duration: 30m, ` + all + "}", "deny", 31 * time.Second},
		"an allow about to begin": {`{kind: allow, schedule: "30 12 * * *", duration: 1h, ` + all + "}", "allow", 31 * time.Second},
		"a zone in summer time":   {`{kind: deny, schedule: "0 14 * * *", duration: 1h, timeZone: Europe/Berlin, ` + all + "}", "Berlin", time.Minute},
		"an invalid schedule":     {`{kind: deny, schedule: never, duration: 1h, ` + all + "}", "is invalid", time.Minute},
		"another application":     {windows: "{kind: deny, " + active + ", applications: [blog-*]}"},
		"no criteria":             {windows: "{kind: deny, andOperator: true, " + active + "}"},
		"by cluster":              {"{kind: deny, " + active + `, applications: [blog], clusters: ["https://prod.*"]}`, "deny", time.Minute},
		"and, one failing":        {windows: "{kind: deny, andOperator: true, " + active + ", applications: [blog], namespaces: [shop]}"},
		"and, all matching":       {"{kind: deny, andOperator: true, " + active + ", applications: [shop-*], namespaces: [shop]}", "deny", time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var windows []Spec
			g.Expect(yaml.UnmarshalStrict([]byte("["+c.windows+"]"), &windows)).To(Succeed())
			got := Evaluate(windows, app, now)
			g.Expect(got.Open).To(Equal(c.cause == ""))
			g.Expect(got.ManualOnly).To(Equal(got.Open && strings.Contains(c.windows, "manualSync: true")))
			if !got.Open {
				g.Expect(got.Cause).To(ContainSubstring(c.cause))
				g.Expect(got.RecheckAt.Sub(now)).To(Equal(c.recheck))
			}
		})
	}
}

func TestAnUnknownFieldIsRefusedByName(t *testing.T) {
	_, err := Parse([]json.RawMessage{[]byte(`{"kind": "deny", "syncOverrun": true}`), []byte(`{"kind": "deny", "fromTheFuture": false}`)})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("spec.syncWindows[1] has fromTheFuture")))
}
