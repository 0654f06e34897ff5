package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/utils/ptr"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

const pageSize = 500

// search has all that the result of listMarked depends on, which is nothing of any one Application.
type search struct {
	server, namespace        string
	resource                 schema.GroupVersionResource
	labelKey, installationID string
	tracking                 argov1.TrackingMethod
	respectRBAC              bool
}

// marked has, by Application, the objects that bear its mark and are not known to be children.
type marked map[string][]reference

// kindsToSearch are all kinds for a sync that prunes. Any other only reports what is left over, and for that Argo CD's
// status tells well enough which kinds the Application has, unless it is known to be behind.
func (s *step) kindsToSearch(all []kube.APIResourceInfo, app *argocd.Application, targets []*unstructured.Unstructured) []kube.APIResourceInfo {
	if ptr.Deref(s.run.Spec.Prune, false) || app.RefreshPending || app.Compared.Failed || len(app.Compared.Revisions) == 0 {
		return all
	}
	known := map[schema.GroupKind]bool{}
	for _, resource := range app.Resources {
		known[schema.GroupKind{Group: resource.Group, Kind: resource.Kind}] = true
	}
	// A hook with a generated name is found again only by this search.
	for _, target := range targets {
		known[target.GroupVersionKind().GroupKind()] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(api kube.APIResourceInfo) bool { return !known[api.GroupKind] })
}

// findTracked goes through the metadata of all objects of some kinds for those with the Application's mark. The
// Application's status lists them too, but may be behind the last sync.
func (c *cluster) findTracked(ctx context.Context, kinds []kube.APIResourceInfo, config *configuration) (tracked []reference, err error) {
	client, err := metadata.NewForConfig(c.reader)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	find := func(ctx context.Context, api kube.APIResourceInfo, namespace string) error {
		key := search{c.Server, namespace, api.GroupVersionResource, config.labelKey, config.installationID, config.tracking, config.respectRBAC}
		found, err := c.reads.marked.get(ctx, key, func(ctx context.Context) (marked, error) { return listMarked(ctx, client, api, namespace, config) })
		if err != nil {
			return fmt.Errorf("looking for the Application's %s: %w", api.GroupVersionResource.GroupResource(), err)
		}
		for _, object := range found[config.instance] {
			if claimed, err := c.isClaimed(ctx, object); err != nil {
				return err
			} else if !claimed {
				mu.Lock()
				tracked = append(tracked, object)
				mu.Unlock()
			}
		}
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, api := range kinds {
		namespaces := c.Namespaces
		if !api.Meta.Namespaced || len(namespaces) == 0 {
			namespaces = []string{metav1.NamespaceAll}
		}
		for _, namespace := range namespaces {
			if c.manages(namespace) {
				group.Go(func() error { return find(ctx, api, namespace) })
			}
		}
	}
	err = group.Wait()
	return tracked, err
}

func listMarked(ctx context.Context, client metadata.Interface, api kube.APIResourceInfo, namespace string, config *configuration) (marked, error) {
	found, options := marked{}, metav1.ListOptions{Limit: pageSize}
	if config.tracking == argo.TrackingMethodLabel {
		options.LabelSelector = config.labelKey
	}
	for {
		page, err := client.Resource(api.GroupVersionResource).Namespace(namespace).List(ctx, options)
		if apierrors.IsNotFound(err) || (config.respectRBAC && apierrors.IsForbidden(err)) {
			return found, nil
		}
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			marks := &unstructured.Unstructured{}
			marks.SetLabels(item.Labels)
			marks.SetAnnotations(item.Annotations)
			if owner := config.owner(marks); owner != "" && !isChild(api.GroupKind, &item.ObjectMeta) {
				found[owner] = append(found[owner], reference{api.GroupKind.WithVersion(api.GroupVersionResource.Version), item.Namespace, item.Name})
			}
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return found, nil
		}
	}
}
