package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// render returns the manifests of all sources at the given revisions, and what those resolve to.
func (e *Executor) render(ctx context.Context, app *application, project *argov1.AppProject, config *configuration, apis *apis, revisions []string,
) (manifests []*unstructured.Unstructured, resolved []string, err error) {
	sources := app.Spec.GetSources()
	request, err := e.sharedRequest(ctx, app, project, config, revisions)
	if err != nil {
		return nil, nil, fmt.Errorf("reading Argo CD's settings for repositories: %w", err)
	}
	request.ApiVersions = argo.APIResourcesToStrings(apis.all, true)
	if request.KubeVersion, err = config.release.kubeVersion(apis); err != nil {
		return nil, nil, err
	}
	kustomize, err := e.settings.GetKustomizeSettings()
	if err != nil {
		return nil, nil, fmt.Errorf("reading Argo CD's settings for Kustomize: %w", err)
	}
	connection, err := e.repos.dial(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = connection.Close() }()

	generate := func(i int) (*apiclient.ManifestResponse, error) {
		request.ApplicationSource, request.Revision, request.XXX_unrecognized = &sources[i], revisions[i], app.carried[i]
		if request.Repo, err = e.db.GetRepository(ctx, sources[i].RepoURL, project.Name); err != nil {
			return nil, err
		}
		if config.release.has(kustomizeVersionList) {
			request.KustomizeOptions = &argov1.KustomizeOptions{BuildOptions: kustomize.BuildOptions}
			request.XXX_unrecognized = slices.Concat(app.carried[i], encodeKustomizeVersions(kustomize.Versions))
		} else if request.KustomizeOptions, err = kustomize.GetOptions(sources[i]); err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, e.options.RepoServer.Timeout)
		defer cancel()
		return apiclient.NewRepoServerServiceClient(connection).GenerateManifest(ctx, request)
	}
	for i := range sources {
		response, err := generate(i)
		if err != nil {
			secrets, listErr := e.argoCDSecrets()
			return nil, nil, cmp.Or(listErr, checkCredentials(secrets, sources[i].RepoURL),
				fmt.Errorf("rendering source %d of %d through the repo server: %w", i+1, len(sources), err))
		}
		resolved = append(resolved, response.Revision)
		for _, text := range response.Manifests {
			manifest, err := argov1.UnmarshalToUnstructured(text)
			if err != nil {
				return nil, nil, fmt.Errorf("reading a manifest of source %d: %w", i+1, err)
			}
			if manifest != nil {
				manifests = append(manifests, manifest)
			}
		}
	}
	return manifests, resolved, nil
}

// sharedRequest fills in what is the same for all sources.
func (e *Executor) sharedRequest(ctx context.Context, app *application, project *argov1.AppProject, config *configuration, revisions []string,
) (*apiclient.ManifestRequest, error) {
	request := &apiclient.ManifestRequest{
		NoRevisionCache: true, HasMultipleSources: app.Spec.HasMultipleSources(), Namespace: app.Spec.Destination.Namespace,
		AppName: config.instance, AppLabelKey: config.labelKey, TrackingMethod: string(config.tracking), InstallationID: config.installationID,
		ProjectName: project.Name, ProjectSourceRepos: project.Spec.SourceRepos,
		AnnotationManifestGeneratePaths: app.Annotations[argov1.AnnotationKeyManifestGeneratePaths],
	}
	charts, chartsErr := e.db.ListHelmRepositories(ctx)
	credentials, credentialsErr := e.db.GetAllHelmRepositoryCredentials(ctx)
	var errs [5]error
	request.Repos, errs[0] = argo.GetPermittedRepos(project, charts)
	request.HelmRepoCreds, errs[1] = argo.GetPermittedReposCredentials(project, credentials)
	request.EnabledSourceTypes, errs[2] = e.settings.GetEnabledSourceTypes()
	request.HelmOptions, errs[3] = e.settings.GetHelmSettings()
	// Only as a rollback does it take a ref source's revision from the list.
	request.RefSources, errs[4] = argo.GetRefSources(ctx, app.Spec.GetSources(), project.Name, e.db.GetRepository, revisions, true)
	return request, errors.Join(append(errs[:], chartsErr, credentialsErr)...)
}
