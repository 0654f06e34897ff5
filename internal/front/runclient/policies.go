package runclient

import (
	"context"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Policies lists a namespace's policies. An empty namespace means all.
func (c *Client) Policies(ctx context.Context, namespace string) ([]v1alpha1.ApplicationSyncPolicy, error) {
	var list v1alpha1.ApplicationSyncPolicyList
	if err := c.rest.Get().NamespaceIfScoped(namespace, namespace != "").Resource("applicationsyncpolicies").Do(ctx).Into(&list); err != nil {
		return nil, explain(err)
	}
	for i := range list.Items {
		list.Items[i].SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.PolicyKind))
		list.Items[i].ManagedFields = nil
	}
	return list.Items, nil
}
