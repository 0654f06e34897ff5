package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"
)

// managerToMigrate names the field manager whose fields a server-side apply takes over. By default it is that of `kubectl apply`.
func (a *attempt) managerToMigrate(app *application) string {
	if !a.config.release.has(fieldMigration) || !a.options.migrateFields {
		return ""
	}
	return cmp.Or(app.Annotations["argocd.argoproj.io/client-side-apply-migration-manager"], "kubectl-client-side-apply")
}

// migrateFields hands the fields of migrateFrom to a manager, whose next apply then removes those that Git does not have.
func (w *writer) migrateFields(ctx context.Context, manifest *unstructured.Unstructured, manager string) error {
	live := w.compared.live.find(kube.GetResourceKey(manifest))
	if live == nil || w.migrateFrom == "" || !slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == w.migrateFrom && entry.Operation == metav1.ManagedFieldsOperationUpdate
	}) {
		return nil
	}
	// The object was read as this kind, so this looks nothing up and is safe beside the wave's other writes.
	client, err := w.cluster.resourceAs(w.gate.whileLeading(w.cluster.writer), live.GroupVersionKind(), live.GetNamespace())
	if err != nil {
		return err
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		current, err := client.Get(ctx, live.GetName(), metav1.GetOptions{})
		if err != nil {
			return err
		}
		patch, err := csaupgrade.UpgradeManagedFieldsPatch(current, sets.New(w.migrateFrom), manager)
		if err == nil && patch != nil {
			_, err = client.Patch(ctx, live.GetName(), types.JSONPatchType, patch, metav1.PatchOptions{})
		}
		return err
	})
}
