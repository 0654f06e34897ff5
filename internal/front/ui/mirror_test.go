package ui

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/fixture"
)

// fakeSource lists two runs, one to a page.
type fakeSource struct {
	listErr error
	open    func(metav1.ListOptions) watch.Interface
}

func (f fakeSource) List(_ context.Context, options metav1.ListOptions) (*v1alpha1.ApplicationSyncList, error) {
	if options.Continue == "" {
		return &v1alpha1.ApplicationSyncList{ListMeta: metav1.ListMeta{Continue: "more"}, Items: []v1alpha1.ApplicationSync{*fixture.Run(1, "")}}, f.listErr
	}
	return &v1alpha1.ApplicationSyncList{ListMeta: metav1.ListMeta{ResourceVersion: "2"}, Items: []v1alpha1.ApplicationSync{*fixture.Run(2, "")}}, nil
}

func (f fakeSource) Watch(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return f.open(options), nil
}

// linkAfter follows a source on a fake clock, and returns the link's state at each of the times.
func linkAfter(t *testing.T, open func(metav1.ListOptions) watch.Interface, times ...time.Duration) (states []linkState, last delta) {
	synctest.Test(t, func(t *testing.T) {
		runs, began := newStore(v1alpha1.SyncKind), time.Now()
		go newMirror(v1alpha1.SyncKind, fakeSource{open: open}, runs).follow(t.Context())
		for _, at := range times {
			time.Sleep(time.Until(began.Add(at)))
			synctest.Wait()
			last = runs.since(0)
			states = append(states, last.Link.State)
		}
	})
	return states, last
}

func TestAQuietClusterStaysLive(t *testing.T) {
	var versions []string
	states, last := linkAfter(t, func(options metav1.ListOptions) watch.Interface {
		versions = append(versions, options.ResourceVersion)
		w := watch.NewRaceFreeFake()
		w.Action(watch.Bookmark, fixture.Run(9, ""))
		time.AfterFunc(time.Duration(*options.TimeoutSeconds)*time.Second, w.Stop)
		return w
	}, 0, time.Second, 10*time.Second, 25*time.Second)
	g := NewWithT(t)
	g.Expect(states).To(HaveExactElements(linkConnecting, linkLive, linkLive, linkLive))
	g.Expect(versions).To(HaveExactElements("2", "9", "9"))
	g.Expect(last.Runs).To(HaveLen(2))
}

func TestASilentConnectionIsLost(t *testing.T) {
	states, last := linkAfter(t, func(metav1.ListOptions) watch.Interface { return watch.NewRaceFreeFake() }, 14*time.Second, 15*time.Second)
	g := NewWithT(t)
	g.Expect(states).To(HaveExactElements(linkLive, linkLost))
	g.Expect(last.Link.Problem).To(Equal(errSilent.Error()))
}

func TestAWatchThatFailsAtOnceIsNeverLive(t *testing.T) {
	expired := func(metav1.ListOptions) watch.Interface {
		w := watch.NewRaceFreeFake()
		w.Error(&apierrors.NewResourceExpired("too old").ErrStatus)
		return w
	}
	empty := func(metav1.ListOptions) watch.Interface { return watch.NewEmptyWatch() }
	for _, open := range []func(metav1.ListOptions) watch.Interface{expired, empty} {
		states, _ := linkAfter(t, open, 0, time.Second, 2100*time.Millisecond, time.Minute)
		NewWithT(t).Expect(states).To(HaveEach(linkLost))
	}
}

func TestAMissingKindIsExplained(t *testing.T) {
	m := newMirror(v1alpha1.SyncKind, fakeSource{listErr: apierrors.NewNotFound(schema.GroupResource{}, "")}, newStore())
	NewWithT(t).Expect(m.load(t.Context())).To(MatchError(ContainSubstring("is syncjob installed?")))
}
