package sharedwatch

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// listener is interested in one Application.
type listener struct {
	app   string
	heard []string
}

func (l *listener) Interested(key types.NamespacedName) bool { return key.Name == l.app }
func (l *listener) Changed(app *argocd.Application)          { l.heard = append(l.heard, app.Name) }
func (l *listener) Resync()                                  { l.heard = append(l.heard, "resync") }
func (*listener) WantsAll() bool                             { return false }

func TestObserversShareOneWatch(t *testing.T) {
	g, shared, watches := NewWithT(t), &audience{}, make(chan context.Context, 2)
	watch := func(ctx context.Context, _ argocd.Observer) { watches <- ctx }
	change := func(name string) {
		shared.Changed(&argocd.Application{NamespacedName: types.NamespacedName{Name: name}})
	}
	early, late := &listener{app: "a"}, &listener{app: "b"}

	earlyCtx, cancel := context.WithCancel(t.Context())
	leaveEarly := shared.join(earlyCtx, early, watch)
	running := <-watches
	g.Expect(early.heard).To(BeEmpty(), "the watch has not connected")
	shared.Resync()
	leaveLate := shared.join(t.Context(), late, watch)
	change("a")
	change("b")
	g.Expect(shared.Interested(types.NamespacedName{Name: "c"})).To(BeFalse())

	cancel()
	leaveEarly()
	change("a")
	change("b")
	g.Expect(early.heard).To(HaveExactElements("resync", "a"))
	g.Expect(late.heard).To(HaveExactElements("resync", "b", "b"))
	g.Expect(running.Err()).NotTo(HaveOccurred())

	leaveLate()
	g.Expect(running.Err()).To(HaveOccurred())
	g.Expect(watches).To(BeEmpty())
}
