package engine

import (
	"context"
	"fmt"
	"strings"
	"sync"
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

// writer stands between gitops-engine and kubectl. It implements kube.ResourceOperations.
//
// The gate is asked once for each object, so that a stop never falls between the two halves of a forced replacement.
type writer struct {
	*attempt
	gate     *gate
	compared *comparison
	// migrateFrom is the field manager whose fields a server-side apply takes over, if any.
	migrateFrom string
	// stock are gitops-engine's own operations.
	stock  kube.ResourceOperations
	schema schemaGetter
}

// kubectlWith hands a writer to gitops-engine, which asks its Kubectl for one.
type kubectlWith struct {
	kube.Kubectl
	writer *writer
}

func (k kubectlWith) ManageResources(config *rest.Config, _ openapi.Resources) (_ kube.ResourceOperations, cleanup func(), err error) {
	w := k.writer
	// Without the schema kubectl would patch by other rules, so a stop must not cut its read short.
	w.schema = sync.OnceValues(func() (openapi.Resources, error) { return w.cluster.schema(context.WithoutCancel(w.gate.ctx)) })
	w.stock, cleanup, err = k.Kubectl.ManageResources(config, nil)
	return w, cleanup, err
}

func (w *writer) write(object *unstructured.Unstructured, write func(kube.ResourceOperations) (string, error)) (string, error) {
	if w.compared.created.find(kube.GetResourceKey(object)) != nil {
		return fmt.Sprintf("%s/%s created", strings.ToLower(object.GetKind()), object.GetName()), nil
	}
	if err := w.gate.pass(); err != nil {
		return "", err
	}
	message, err := write(w.stock)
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
	fresh, cleanup, err := kubectl.ManageResources(w.cluster.writer, nil)
	if err != nil {
		return "", err
	}
	defer cleanup()
	if err := w.gate.pass(); err != nil {
		return "", err
	}
	return write(fresh)
}

func (w *writer) ApplyResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force, validate, serverSide bool, manager string) (string, error) {
	if live := w.liveWith(object, synccommon.SyncOptionReplace); live != nil {
		return w.replaceAnyKind(ctx, object, live, dryRun, force)
	}
	force = force || w.liveWith(object, synccommon.SyncOptionForce) != nil
	// kubectl refuses to force a server-side apply.
	force = force && (!serverSide || !w.config.release.has(plainServerSideApply))
	// kubectl would parse a whole group's schema for each object, only to find that the server validates its fields.
	validate = validate && (!w.serverValidates || !scheme.Scheme.Recognizes(object.GroupVersionKind()))
	return w.write(object, func(to kube.ResourceOperations) (string, error) {
		if serverSide {
			if err := w.migrateFields(ctx, object, manager); err != nil {
				return "", fmt.Errorf("taking over the fields of %s: %w", w.migrateFrom, err)
			}
		}
		// Validation needs kubectl's own discovery.
		if validate || !w.canApply(object, dryRun, serverSide) {
			return to.ApplyResource(ctx, object, dryRun, force, validate, serverSide, manager)
		}
		return w.apply(object, dryRun, force, serverSide, manager)
	})
}

// liveWith returns a manifest's live object if that has a sync option, and the release obeys it there too.
func (w *writer) liveWith(manifest *unstructured.Unstructured, option string) *unstructured.Unstructured {
	live := w.compared.live.find(kube.GetResourceKey(manifest))
	if live == nil || !w.config.release.has(optionsOfLiveObjects) || !resource.HasAnnotationOption(live, synccommon.AnnotationSyncOptions, option) {
		return nil
	}
	return live
}

// replaceAnyKind only updates a CRD or a Namespace, as gitops-engine does. A forced replacement would delete all that is in it.
func (w *writer) replaceAnyKind(ctx context.Context, object, live *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force bool) (string, error) {
	if !kube.IsCRD(object) && object.GetKind() != kube.NamespaceKind {
		return w.ReplaceResource(ctx, object, dryRun, force)
	}
	update := object.DeepCopy()
	update.SetResourceVersion(live.GetResourceVersion())
	_, err := w.UpdateResource(ctx, update, dryRun)
	return fmt.Sprintf("%s/%s updated", object.GetKind(), object.GetName()), err
}

func (w *writer) ReplaceResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force bool) (string, error) {
	force = force || w.liveWith(object, synccommon.SyncOptionForce) != nil
	return w.write(object, func(to kube.ResourceOperations) (string, error) {
		return to.ReplaceResource(ctx, object, dryRun, force)
	})
}

func (w *writer) CreateResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, validate bool) (string, error) {
	return w.write(object, func(to kube.ResourceOperations) (string, error) {
		return to.CreateResource(ctx, object, dryRun, validate)
	})
}

func (w *writer) UpdateResource(ctx context.Context, object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy) (*unstructured.Unstructured, error) {
	if err := w.gate.pass(); err != nil {
		return nil, err
	}
	return w.stock.UpdateResource(ctx, object, dryRun)
}
