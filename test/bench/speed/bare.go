package main

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const parallelPatches = 32

// bareLoop is the least that syncs through Argo CD: it writes .operation and watches, with no queue, check or record.
func (s *site) bareLoop(ctx context.Context, f *fleet) error {
	patch := fmt.Sprintf(`{"operation": {"initiatedBy": {"username": "bare"}, "sync": {"revision": %q}}, "status": {"operationState": null}}`, f.commit)
	for _, step := range s.steps(f) {
		if err := s.patchAll(ctx, step, patch); err != nil {
			return err
		}
		if err := s.awaitDeployed(ctx, f, step); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) patchAll(ctx context.Context, apps []string, patch string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelPatches)
	for _, name := range apps {
		app := &unstructured.Unstructured{}
		app.SetGroupVersionKind(applicationKind)
		app.SetNamespace(sandbox.Namespace)
		app.SetName(name)
		group.Go(func() error { return s.Client.Patch(ctx, app, client.RawPatch(types.MergePatchType, []byte(patch))) })
	}
	return group.Wait()
}
