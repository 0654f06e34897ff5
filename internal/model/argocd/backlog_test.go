package argocd

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
)

func TestBacklog(t *testing.T) {
	at := func(second int) time.Time { return time.Unix(int64(1000+second), 0) }
	app := func(name, version string) *Application {
		return &Application{NamespacedName: types.NamespacedName{Name: name}, ResourceVersion: version}
	}
	first, ours, last := app("first", "1"), app("ours", "1"), app("last", "1")
	for name, c := range map[string]struct {
		meanwhile func(*Backlog)
		want      time.Time
	}{
		"nothing is answered":             {func(*Backlog) {}, at(12)},
		"an earlier request is answered":  {func(b *Backlog) { b.Answered(first.NamespacedName, at(9)) }, at(19)},
		"an earlier request is worked on": {func(b *Backlog) { b.Waiting(app("first", "2"), at(9)) }, at(19)},
		"a later request passes it":       {func(b *Backlog) { b.Answered(last.NamespacedName, at(9)) }, at(12)},
		"one that was never asked":        {func(b *Backlog) { b.Answered(types.NamespacedName{Name: "other"}, at(9)) }, at(12)},
		"a reminder changes an earlier one": {func(b *Backlog) {
			b.Reminded(first.NamespacedName)
			b.Waiting(app("first", "2"), at(10))
		}, at(12)},
		"it has had its reminder": {func(b *Backlog) {
			b.Reminded(ours.NamespacedName)
			b.Answered(first.NamespacedName, at(9))
		}, time.Time{}},
	} {
		t.Run(name, func(t *testing.T) {
			g, backlog := NewWithT(t), &Backlog{}
			backlog.Waiting(first, at(0))
			backlog.Waiting(ours, at(2))
			backlog.Waiting(last, at(4))
			c.meanwhile(backlog)
			g.Expect(backlog.Waiting(ours, at(11))).To(Equal(c.want))
			g.Expect(backlog.Waiting(app("ours", "2"), at(20))).To(Equal(at(30)), "a new version starts afresh")
		})
	}
}
