package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	synccommon "github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/sync/resource"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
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
	release    release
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

func (w *writer) ManageResources(config *rest.Config, schema openapi.Resources) (_ kube.ResourceOperations, cleanup func(), err error) {
	w.open = func() (kube.ResourceOperations, func(), error) { return w.Kubectl.ManageResources(config, schema) }
	stock, cleanup, err := w.open()
	guarded := *w.cluster
	guarded.writer = w.gate.whileLeading(w.cluster.writer)
	w.operations = newApplier(w.gate.ctx, stock, &guarded, w.release)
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
	if live := w.liveWith(object, synccommon.SyncOptionReplace); live != nil {
		return o.replaceAnyKind(ctx, object, live, dryRun, force)
	}
	force = force || w.liveWith(object, synccommon.SyncOptionForce) != nil
	// kubectl refuses to force a server-side apply.
	force = force && (!serverSide || !w.release.has(plainServerSideApply))
	return w.write(object, func(to kube.ResourceOperations) (string, error) {
		if serverSide {
			if err := w.migrateFields(ctx, object, manager); err != nil {
				return "", fmt.Errorf("taking over the fields of %s: %w", w.migrateFrom, err)
			}
		}
		return to.ApplyResource(ctx, object, dryRun, force, validate && w.worthValidating(object), serverSide, manager)
	})
}

// liveWith returns a manifest's live object if that has a sync option, and the release obeys it there too.
func (w *writer) liveWith(manifest *unstructured.Unstructured, option string) *unstructured.Unstructured {
	live := w.compared.live.find(kube.GetResourceKey(manifest))
	if live == nil || !w.release.has(optionsOfLiveObjects) || !resource.HasAnnotationOption(live, synccommon.AnnotationSyncOptions, option) {
		return nil
	}
	return live
}

// replaceAnyKind only updates a CRD or a Namespace, as gitops-engine does. A forced replacement would delete all that is in it.
func (o operations) replaceAnyKind(ctx context.Context, object, live *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force bool) (string, error) {
	if !kube.IsCRD(object) && object.GetKind() != kube.NamespaceKind {
		return o.ReplaceResource(ctx, object, dryRun, force)
	}
	update := object.DeepCopy()
	update.SetResourceVersion(live.GetResourceVersion())
	_, err := o.UpdateResource(ctx, update, dryRun)
	return fmt.Sprintf("%s/%s updated", object.GetKind(), object.GetName()), err
}

func (o operations) ReplaceResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force bool) (string, error) {
	force = force || o.w.liveWith(object, synccommon.SyncOptionForce) != nil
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
