package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/util/openapi"
)

const (
	newKindTries = 3
	newKindPause = 300 * time.Millisecond
)

// writer stands between gitops-engine and whatever writes the manifests, which is any kube.ResourceOperations.
//
// The gate is asked once for each object, so that a stop never falls between the two halves of a forced replacement.
type writer struct {
	kube.Kubectl
	// open returns operations that know nothing yet of the cluster's kinds.
	open       func() (kube.ResourceOperations, func(), error)
	operations kube.ResourceOperations
	cluster    *cluster
	gate       *gate
	compared   *comparison
	// migrateFrom is the field manager whose fields a server-side apply takes over, if any.
	migrateFrom string
	// serverValidates is true if the cluster has field validation for all built-in kinds.
	serverValidates bool
}

// worthValidating spares kubectl a look-up that costs more than the apply. It parses a whole group's schema for each
// object, to find that it has nothing to check if the server has field validation.
func (w *writer) worthValidating(object *unstructured.Unstructured) bool {
	return !w.serverValidates || !scheme.Scheme.Recognizes(object.GroupVersionKind())
}

// migrateFrom follows Argo CD 3, which hands over what `kubectl apply` has set.
func (a *attempt) migrateFrom(app *application) string {
	if a.config.major < 3 || !a.options.migrateFields {
		return ""
	}
	return cmp.Or(app.Annotations["argocd.argoproj.io/client-side-apply-migration-manager"], "kubectl-client-side-apply")
}

func (w *writer) ManageResources(config *rest.Config, schema openapi.Resources) (_ kube.ResourceOperations, cleanup func(), err error) {
	w.open = func() (kube.ResourceOperations, func(), error) { return w.Kubectl.ManageResources(config, schema) }
	stock, cleanup, err := w.open()
	guarded := *w.cluster
	guarded.writer = w.gate.whileLeading(w.cluster.writer)
	w.operations = newApplier(w.gate.ctx, stock, &guarded)
	return operations{w}, cleanup, err
}

func (w *writer) write(object *unstructured.Unstructured, write func(kube.ResourceOperations) (string, error)) (string, error) {
	if w.compared.created.find(kube.GetResourceKey(object)) != nil {
		return fmt.Sprintf("%s/%s created", strings.ToLower(object.GetKind()), object.GetName()), nil
	}
	if err := w.gate.pass(); err != nil {
		return "", err
	}
	message, err := write(w.operations)
	// kubectl remembers the kinds from before a CRD of the same wave, and discovery can lag behind the CRD.
	for try := 1; try <= newKindTries && err != nil && strings.Contains(err.Error(), "no matches for kind"); try++ {
		message, err = w.writeAfresh(write)
	}
	if isSecret(object) {
		return secretOutcome(message, err)
	}
	return message, err
}

func (w *writer) writeAfresh(write func(kube.ResourceOperations) (string, error)) (string, error) {
	sleep(w.gate.ctx, newKindPause)
	fresh, cleanup, err := w.open()
	if err != nil {
		return "", err
	}
	defer cleanup()
	if err := w.gate.pass(); err != nil {
		return "", err
	}
	return write(fresh)
}

// operations implements kube.ResourceOperations.
type operations struct{ w *writer }

func (o operations) ApplyResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force, validate, serverSide bool, manager string) (string, error) {
	w := o.w
	return w.write(object, func(to kube.ResourceOperations) (string, error) {
		live := w.compared.live.find(kube.GetResourceKey(object))
		if serverSide && live != nil && w.migrateFrom != "" &&
			slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == w.migrateFrom }) {
			// This brings the last applied configuration up to date, from which the apply below migrates.
			if _, err := to.ApplyResource(ctx, object, dryRun, false, false, false, w.migrateFrom); err != nil {
				return "", fmt.Errorf("taking over the fields of %s: %w", w.migrateFrom, err)
			}
		}
		return to.ApplyResource(ctx, object, dryRun, force, validate && w.worthValidating(object), serverSide, manager)
	})
}

func (o operations) ReplaceResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force bool) (string, error) {
	return o.w.write(object, func(to kube.ResourceOperations) (string, error) {
		return to.ReplaceResource(ctx, object, dryRun, force)
	})
}

func (o operations) CreateResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, validate bool) (string, error) {
	return o.w.write(object, func(to kube.ResourceOperations) (string, error) {
		return to.CreateResource(ctx, object, dryRun, validate)
	})
}

func (o operations) UpdateResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy) (*unstructured.Unstructured, error) {
	if err := o.w.gate.pass(); err != nil {
		return nil, err
	}
	return o.w.operations.UpdateResource(ctx, object, dryRun)
}
