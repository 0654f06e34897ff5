package engine

import (
	"cmp"
	"context"
	"errors"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
)

// render returns the manifests of all sources at the given revisions, with Argo CD's marks, and what those resolve to.
func (e *Executor) render(ctx context.Context, app *application, project *argov1.AppProject, config *configuration, apis *apis, revisions []string,
) (manifests []*unstructured.Unstructured, resolved []string, err error) {
	kubeVersion, err := config.release.kubeVersion(apis)
	if err != nil {
		return nil, nil, err
	}
	sources := app.Spec.GetSources()
	result, err := e.repos.Render(ctx, reposerver.Request{
		Project: project, Sources: sources, Carried: app.carried, Revisions: revisions, ChoosesKustomize: config.release.has(kustomizeVersionList),
		ManifestRequest: apiclient.ManifestRequest{
			NoRevisionCache: true, HasMultipleSources: app.Spec.HasMultipleSources(), Namespace: app.Spec.Destination.Namespace,
			AppName: config.instance, AppLabelKey: config.labelKey, TrackingMethod: string(config.tracking), InstallationID: config.installationID,
			AnnotationManifestGeneratePaths: app.Annotations[argov1.AnnotationKeyManifestGeneratePaths],
			KubeVersion:                     kubeVersion, ApiVersions: argo.APIResourcesToStrings(apis.all, true),
		},
	})
	if fault, ok := errors.AsType[*reposerver.SourceError](err); ok {
		secrets, listErr := e.argoCDSecrets()
		err = cmp.Or(listErr, checkCredentials(secrets, sources[fault.Index].RepoURL), err)
	}
	if err != nil {
		return nil, nil, err
	}
	return result.Manifests, result.Revisions, nil
}
