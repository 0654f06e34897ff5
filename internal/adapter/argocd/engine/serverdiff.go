package engine

import (
	"context"
	"fmt"
	"strconv"

	"github.com/argoproj/argo-cd/v2/common"
	synccommon "github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/sync/resource"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// diffsOnServer reports whether Argo CD uses its server-side diff for an Application.
func (e *Executor) diffsOnServer(app *application, installed release) (bool, error) {
	policy := app.Spec.SyncPolicy
	switch {
	case resource.HasAnnotationOption(app, common.AnnotationCompareOptions, "ServerSideDiff=false"):
		return false, nil
	case resource.HasAnnotationOption(app, common.AnnotationCompareOptions, "ServerSideDiff=true"),
		installed.has(serverSideDiffImplied) && policy != nil && policy.SyncOptions.HasOption(synccommon.SyncOptionServerSideApply):
		return true, nil
	}
	parameters, err := e.repos.Settings.GetConfigMapByName(common.ArgoCDCmdParamsConfigMapName)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("reading %s: %w", common.ArgoCDCmdParamsConfigMapName, err)
	}
	enabled, _ := strconv.ParseBool(parameters.Data["controller.diff.server.side"])
	return enabled, nil
}

// dryRunner asks the cluster what an apply would make of an object. It implements diff.ServerSideDryRunner.
type dryRunner struct {
	// ctx is the step's, since the libraries pass none.
	ctx     context.Context
	cluster *cluster
	live    liveObjects
}

func (d dryRunner) Run(_ context.Context, manifest *unstructured.Unstructured, manager string) (string, error) {
	client, err := d.cluster.resourceAs(d.cluster.writer, manifest.GroupVersionKind(), manifest.GetNamespace())
	if err != nil {
		return "", err
	}
	predicted, err := client.Apply(d.ctx, manifest.GetName(), manifest, metav1.ApplyOptions{FieldManager: manager, Force: true, DryRun: []string{metav1.DryRunAll}})
	if err != nil {
		return "", err
	}
	// These two also move when only an ignored field does.
	if live := d.live.find(kube.GetResourceKey(manifest)); live != nil {
		predicted.SetResourceVersion(live.GetResourceVersion())
		predicted.SetGeneration(live.GetGeneration())
	}
	text, err := predicted.MarshalJSON()
	return string(text), err
}
