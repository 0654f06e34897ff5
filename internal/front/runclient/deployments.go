package runclient

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// EachDeployment visits the ApplicationDeployments as they are stored, a page at a time. An empty namespace or name means all.
func (c *Client) EachDeployment(ctx context.Context, namespace, name string, visit func(*v1alpha1.ApplicationDeployment)) error {
	options := metav1.ListOptions{Limit: pageSize}
	if name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
	}
	for {
		var page v1alpha1.ApplicationDeploymentList
		request := c.rest.Get().NamespaceIfScoped(namespace, namespace != "").Resource("applicationdeployments").VersionedParams(&options, c.parameters)
		if err := request.Do(ctx).Into(&page); err != nil {
			return explain(err)
		}
		for _, record := range page.Items {
			record.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.DeploymentKind))
			record.ManagedFields = nil
			visit(&record)
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return nil
		}
	}
}
