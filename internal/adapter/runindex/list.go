package runindex

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// List returns syncs that share memory with the cache, and must not be changed.
func List(ctx context.Context, cache client.Reader, options ...client.ListOption) ([]*v1alpha1.ApplicationSync, error) {
	var list v1alpha1.ApplicationSyncList
	return shared(ctx, cache, "ApplicationSyncs", &list, &list.Items, options)
}

// Sequences is List for sequences.
func Sequences(ctx context.Context, cache client.Reader, options ...client.ListOption) ([]*v1alpha1.ApplicationSyncSequence, error) {
	var list v1alpha1.ApplicationSyncSequenceList
	return shared(ctx, cache, "ApplicationSyncSequences", &list, &list.Items, options)
}

// WriteBacks is List for write-backs.
func WriteBacks(ctx context.Context, cache client.Reader, options ...client.ListOption) ([]*v1alpha1.ApplicationWriteBack, error) {
	var list v1alpha1.ApplicationWriteBackList
	return shared(ctx, cache, "ApplicationWriteBacks", &list, &list.Items, options)
}

// Policies is List for policies.
func Policies(ctx context.Context, cache client.Reader, options ...client.ListOption) ([]*v1alpha1.ApplicationSyncPolicy, error) {
	var list v1alpha1.ApplicationSyncPolicyList
	return shared(ctx, cache, "ApplicationSyncPolicies", &list, &list.Items, options)
}

// Deployments is List for ApplicationDeployments.
func Deployments(ctx context.Context, cache client.Reader, options ...client.ListOption) ([]*v1alpha1.ApplicationDeployment, error) {
	var list v1alpha1.ApplicationDeploymentList
	return shared(ctx, cache, "ApplicationDeployments", &list, &list.Items, options)
}

func shared[T any](ctx context.Context, cache client.Reader, kinds string, list client.ObjectList, items *[]T, options []client.ListOption) ([]*T, error) {
	if err := cache.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		return nil, fmt.Errorf("listing %s: %w", kinds, err)
	}
	all := make([]*T, len(*items))
	for i := range all {
		all[i] = &(*items)[i]
	}
	return all, nil
}
