package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/argoproj/argo-cd/v2/util/settings"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"k8s.io/apimachinery/pkg/version"
)

// apis are the kinds of a cluster that can be listed and watched, as only those count for Argo CD.
type apis struct {
	version        *version.Info
	all, preferred []kube.APIResourceInfo
}

// discover returns what the cluster serves now, less what Argo CD excludes.
func (c *cluster) discover(ctx context.Context, filter kube.ResourceFilter) (*apis, error) {
	served, err := c.reads.apis.get(ctx, c.Server, c.readAPIs)
	if err != nil {
		return nil, fmt.Errorf("asking cluster %s for its kinds: %w", c.Server, err)
	}
	for _, api := range served.all {
		if slices.Contains(api.Meta.Verbs, "get") {
			c.resources[api.GroupKind.WithVersion(api.GroupVersionResource.Version)] = api.Meta
		}
	}
	included := func(all []kube.APIResourceInfo) []kube.APIResourceInfo {
		// Exclusions match the cluster's URL in Argo CD, which need not be the address that is dialled.
		return slices.DeleteFunc(slices.Clone(all), func(api kube.APIResourceInfo) bool {
			return filter.IsExcludedResource(api.GroupKind.Group, api.GroupKind.Kind, c.Server)
		})
	}
	return &apis{served.version, included(served.all), included(served.preferred)}, nil
}

// readAPIs leaves out only what Argo CD always excludes. As there, a group whose server is down does not stop the sync.
func (c *cluster) readAPIs(context.Context) (*apis, error) {
	info, err := c.discovery.ServerVersion()
	if err != nil {
		return nil, err
	}
	all, allErr := kubectl.GetAPIResources(c.reader, false, &settings.ResourcesFilter{})
	preferred, preferredErr := kubectl.GetAPIResources(c.reader, true, &settings.ResourcesFilter{})
	return &apis{info, all, preferred}, cmp.Or(allErr, preferredErr)
}
