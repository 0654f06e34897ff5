package engine

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/argoproj/argo-cd/v2/common"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"github.com/argoproj/argo-cd/v2/util/git"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

// RepoServer says how to reach Argo CD's repo server.
type RepoServer struct {
	Address   string
	PlainText bool
	// CAFile has the certificates to trust. Without it, as in Argo CD, the server's is not checked.
	CAFile  string
	Timeout time.Duration
}

func (r RepoServer) clientset() (apiclient.Clientset, error) {
	tls := apiclient.TLSConfiguration{DisableTLS: r.PlainText}
	if r.CAFile != "" {
		pem, err := os.ReadFile(r.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--repo-server-ca-file: %w", err)
		}
		tls.StrictValidation, tls.Certificates = true, x509.NewCertPool()
		if !tls.Certificates.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--repo-server-ca-file: %s has no certificate", r.CAFile)
		}
	}
	return apiclient.NewRepoServerClientset(r.Address, 0, tls), nil
}

// render returns the manifests of all sources at the given revisions, and what those resolve to.
func (e *Executor) render(ctx context.Context, app *application, project *argov1.AppProject, config *configuration, apis *apis, revisions []string,
) (manifests []*unstructured.Unstructured, resolved []string, err error) {
	sources := app.Spec.GetSources()
	request, err := e.sharedRequest(ctx, app, project, config, revisions)
	if err != nil {
		return nil, nil, fmt.Errorf("reading Argo CD's settings for repositories: %w", err)
	}
	request.KubeVersion, request.ApiVersions = apis.version, argo.APIResourcesToStrings(apis.all, true)
	kustomize, err := e.settings.GetKustomizeSettings()
	if err != nil {
		return nil, nil, fmt.Errorf("reading Argo CD's settings for Kustomize: %w", err)
	}
	connection, client, err := e.repos.NewRepoServerClient()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = connection.Close() }()

	generate := func(i int) (*apiclient.ManifestResponse, error) {
		request.ApplicationSource, request.Revision = &sources[i], revisions[i]
		if request.Repo, err = e.db.GetRepository(ctx, sources[i].RepoURL, project.Name); err != nil {
			return nil, err
		}
		if request.KustomizeOptions, err = kustomize.GetOptions(sources[i]); err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, e.options.RepoServer.Timeout)
		defer cancel()
		return client.GenerateManifest(ctx, request)
	}
	for i := range sources {
		response, err := generate(i)
		if err != nil {
			if err := e.checkRepositoryKeys(sources[i].RepoURL); err != nil {
				return nil, nil, err
			}
			return nil, nil, fmt.Errorf("rendering source %d of %d through the repo server: %w", i+1, len(sources), err)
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

// checkRepositoryKeys explains a failure to render by credentials that the libraries of Argo CD 2.14 do not pass on.
func (e *Executor) checkRepositoryKeys(url string) error {
	lister, err := e.settings.GetSecretsLister()
	if err != nil {
		return err
	}
	secrets, err := lister.Secrets(e.ArgoCDNamespace).List(labels.Everything())
	if err != nil {
		return err
	}
	return checkSecretKeys(secrets, url)
}

func checkSecretKeys(secrets []*corev1.Secret, url string) error {
	for _, secret := range secrets {
		kind, own := secret.Labels[common.LabelKeySecretType], string(secret.Data["url"])
		applies := (kind == common.LabelValueSecretTypeRepository && git.SameURL(own, url)) ||
			(kind == common.LabelValueSecretTypeRepoCreds && strings.HasPrefix(git.NormalizeGitURL(url), git.NormalizeGitURL(own)))
		for _, key := range []string{"bearerToken", "useAzureWorkloadIdentity", "insecureOCIForceHttp"} {
			if value := string(secret.Data[key]); applies && value != "" && value != "false" {
				return refuse("a source could not be rendered, and its repository's Secret %q has the key %s, which the engine does not support", secret.Name, key)
			}
		}
	}
	return nil
}
