package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
)

// apis are the kinds of a cluster that can be listed and watched, as only those count for Argo CD.
type apis struct {
	version        *version.Info
	all, preferred []kube.APIResourceInfo
}

// discover returns what the cluster serves now, less what Argo CD excludes.
func (c *cluster) discover(ctx context.Context, filter kube.ResourceFilter) (*apis, error) {
	served, err := c.reads.apis.get(ctx, c.Server, func(context.Context) (*apis, error) { return readAPIs(c.discovery) })
	if err != nil {
		return nil, fmt.Errorf("asking cluster %s for its kinds: %w", c.Server, err)
	}
	excluded := map[schema.GroupKind]bool{}
	for _, api := range served.all {
		// Exclusions match the cluster's URL in Argo CD, which need not be the address that is dialled.
		excluded[api.GroupKind] = filter.IsExcludedResource(api.GroupKind.Group, api.GroupKind.Kind, c.Server)
		if slices.Contains(api.Meta.Verbs, "get") {
			c.resources[api.GroupKind.WithVersion(api.GroupVersionResource.Version)] = api.Meta
		}
	}
	included := func(all []kube.APIResourceInfo) []kube.APIResourceInfo {
		return slices.DeleteFunc(slices.Clone(all), func(api kube.APIResourceInfo) bool { return excluded[api.GroupKind] })
	}
	return &apis{served.version, included(served.all), included(served.preferred)}, nil
}

// readAPIs gives what gitops-engine's GetServerVersion and GetAPIResources do, from one round of discovery.
func readAPIs(client discovery.DiscoveryInterface) (*apis, error) {
	info, err := client.ServerVersion()
	if err != nil {
		return nil, err
	}
	// As in Argo CD, a group whose server is down does not stop the sync.
	client = memory.NewMemCacheClient(client)
	_, all, err := client.ServerGroupsAndResources()
	if err != nil && len(all) == 0 {
		return nil, err
	}
	preferred, err := client.ServerPreferredResources()
	if err != nil && len(preferred) == 0 {
		return nil, err
	}
	return &apis{info, watchable(all), watchable(preferred)}, nil
}

func watchable(lists []*metav1.APIResourceList) (found []kube.APIResourceInfo) {
	for _, list := range lists {
		for _, api := range list.APIResources {
			if slices.Contains(api.Verbs, "list") && slices.Contains(api.Verbs, "watch") {
				resource := kube.ToGroupVersionResource(list.GroupVersion, &api)
				found = append(found, kube.APIResourceInfo{GroupKind: schema.GroupKind{Group: resource.Group, Kind: api.Kind}, Meta: api, GroupVersionResource: resource})
			}
		}
	}
	return found
}
