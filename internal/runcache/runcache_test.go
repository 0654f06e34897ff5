package runcache

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func finished(n int) *api.ApplicationSync {
	run := &api.ApplicationSync{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("run", n)}}
	run.Status.Phase, run.Status.Message = api.PhaseFailed, fmt.Sprint("message ", n)
	run.Status.History = []api.HistoryEntry{{Phase: api.PhaseFailed, Reason: api.ReasonSyncFailed, Message: run.Status.Message}}
	run.Status.Resources = append(make([]api.ResourceResult, 0, 8),
		api.ResourceResult{ResourceRef: api.ResourceRef{Kind: "ConfigMap", Name: strings.Clone("settings")}, Result: api.ResourceSynced},
		api.ResourceResult{ResourceRef: api.ResourceRef{Kind: "Job", Name: fmt.Sprint("hook", n)}, Result: api.ResourceFailed, Hook: "PreSync"})
	return run
}

func TestAListComesInPagesAndLosesNothing(t *testing.T) {
	const total = 2*pageSize + 1
	g, pages := NewWithT(t), 0
	server := &toolscache.ListWatch{ListFunc: func(options metav1.ListOptions) (runtime.Object, error) {
		pages++
		g.Expect(options.ResourceVersion).To(BeEmpty())
		page := &api.ApplicationSyncList{ListMeta: metav1.ListMeta{ResourceVersion: "7"}}
		next, _ := strconv.Atoi(options.Continue)
		for ; next < total && len(page.Items) < int(options.Limit); next++ {
			run := finished(next)
			run.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "somebody"}}
			page.Items = append(page.Items, *run)
		}
		if next < total {
			page.Continue = strconv.Itoa(next)
		}
		return page, nil
	}}

	list, err := paged{server, &compactor{}}.List(metav1.ListOptions{ResourceVersion: "0"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(pages).To(Equal(3))
	g.Expect(list).To(HaveField("ListMeta", metav1.ListMeta{ResourceVersion: "7"}))
	items, err := meta.ExtractList(list)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(items).To(HaveLen(total))
	names := map[*byte]bool{}
	for n, item := range items {
		run, _ := item.(*api.ApplicationSync)
		g.Expect(run).To(Equal(finished(n)))
		g.Expect(run.Status.Resources).To(HaveCap(2))
		names[unsafe.StringData(run.Status.Resources[0].Name)] = true
	}
	g.Expect(names).To(HaveLen(1))
}
