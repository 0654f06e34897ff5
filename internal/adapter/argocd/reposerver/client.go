// Package reposerver asks Argo CD's repo server for manifests, with the settings and credentials that Argo CD would use.
package reposerver

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"slices"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"github.com/argoproj/argo-cd/v2/util/db"
	"github.com/argoproj/argo-cd/v2/util/settings"
	"github.com/sirupsen/logrus"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
)

// Client reaches the repo server. Its Settings and DB wait for ever unless they may list ConfigMaps and Secrets.
type Client struct {
	Options
	Settings *settings.SettingsManager
	DB       db.ArgoDB

	trusted *x509.CertPool
	secrets coreclient.SecretInterface
}

// New returns a client that lives as long as ctx. namespace is Argo CD's.
func New(ctx context.Context, options Options, cluster kubernetes.Interface, namespace string) (*Client, error) {
	// What Argo CD's libraries log can quote a Secret. Errors are returned as well.
	logrus.SetOutput(io.Discard)
	trusted, err := readTrusted(options.CAFile)
	if err != nil {
		return nil, err
	}
	manager := settings.NewSettingsManager(ctx, cluster, namespace)
	return &Client{options, manager, db.NewDB(namespace, manager, cluster), trusted, cluster.CoreV1().Secrets(namespace)}, nil
}

// Request is a version to render.
type Request struct {
	// ManifestRequest has what is the same for all sources and does not come from Argo CD's settings: the Application's
	// name, namespace and marks, the cluster's version and APIs, and how caches are used.
	apiclient.ManifestRequest
	Project *argov1.AppProject
	Sources argov1.ApplicationSources
	// Carried has the result of EncodeCarried for each source.
	Carried   [][]byte
	Revisions []string
	// ChoosesKustomize is true if the repo server is known to choose the version of Kustomize by itself.
	ChoosesKustomize bool
}

// SourceError says which source could not be rendered. Its cause can quote the manifests.
type SourceError struct {
	Index, Of int
	Cause     error
}

func (e *SourceError) Error() string {
	return fmt.Sprintf("rendering source %d of %d through the repo server: %v", e.Index+1, e.Of, e.Cause)
}

func (e *SourceError) Unwrap() error { return e.Cause }

// Result is a rendered version.
type Result struct {
	Manifests []*unstructured.Unstructured
	// Revisions are what the request's resolve to.
	Revisions []string
	// Tools has the tool of each source, such as Helm. It is empty for a source that only has files for others.
	Tools []argov1.ApplicationSourceType
}

// Render returns the manifests of all sources.
func (c *Client) Render(ctx context.Context, request Request) (*Result, error) {
	result, err := c.render(ctx, request)
	// A source that refers to another resolves that one's branch by itself, perhaps to another commit.
	if err == nil && len(request.Revisions) > 1 && !slices.Equal(result.Revisions, request.Revisions) {
		request.Revisions = result.Revisions
		return c.render(ctx, request)
	}
	return result, err
}

func (c *Client) render(ctx context.Context, request Request) (*Result, error) {
	if err := c.addSettings(ctx, &request); err != nil {
		return nil, fmt.Errorf("reading Argo CD's settings for repositories: %w", err)
	}
	connection, err := c.Dial(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = connection.Close() }()

	result := &Result{}
	for i := range request.Sources {
		if err := c.renderSource(ctx, apiclient.NewRepoServerServiceClient(connection), request, i, result); err != nil {
			return nil, &SourceError{i, len(request.Sources), err}
		}
	}
	return result, nil
}

func (c *Client) addSettings(ctx context.Context, request *Request) error {
	project := request.Project
	request.ProjectName, request.ProjectSourceRepos = project.Name, project.Spec.SourceRepos
	charts, chartsErr := c.DB.ListHelmRepositories(ctx)
	credentials, credentialsErr := c.DB.GetAllHelmRepositoryCredentials(ctx)
	var errs [5]error
	request.Repos, errs[0] = argo.GetPermittedRepos(project, charts)
	request.HelmRepoCreds, errs[1] = argo.GetPermittedReposCredentials(project, credentials)
	request.EnabledSourceTypes, errs[2] = c.Settings.GetEnabledSourceTypes()
	request.HelmOptions, errs[3] = c.Settings.GetHelmSettings()
	// Only as a rollback does it take a ref source's revision from the list.
	request.RefSources, errs[4] = argo.GetRefSources(ctx, request.Sources, project.Name, c.DB.GetRepository, request.Revisions, true)
	return errors.Join(append(errs[:], chartsErr, credentialsErr)...)
}

func (c *Client) renderSource(ctx context.Context, server apiclient.RepoServerServiceClient, request Request, i int, result *Result) error {
	kustomize, err := c.Settings.GetKustomizeSettings()
	if err != nil {
		return err
	}
	wire, source := &request.ManifestRequest, &request.Sources[i]
	wire.ApplicationSource, wire.Revision = source, request.Revisions[i]
	wire.XXX_unrecognized = slices.Concat(request.Carried[i], encodeKustomizeVersions(kustomize.Versions))
	if wire.Repo, err = c.DB.GetRepository(ctx, source.RepoURL, request.Project.Name); err != nil {
		return err
	}
	if request.ChoosesKustomize {
		wire.KustomizeOptions = &argov1.KustomizeOptions{BuildOptions: kustomize.BuildOptions}
	} else if wire.KustomizeOptions, err = kustomize.GetOptions(*source); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	response, err := server.GenerateManifest(ctx, wire)
	if err != nil {
		return err
	}
	result.Revisions, result.Tools = append(result.Revisions, response.Revision), append(result.Tools, argov1.ApplicationSourceType(response.SourceType))
	for _, text := range response.Manifests {
		manifest, err := argov1.UnmarshalToUnstructured(text)
		if err != nil {
			return fmt.Errorf("reading a manifest: %w", err)
		}
		if manifest != nil {
			result.Manifests = append(result.Manifests, manifest)
		}
	}
	return nil
}

// Commit returns what Git says of a commit.
func (c *Client) Commit(ctx context.Context, project, url, revision string) (*argov1.RevisionMetadata, error) {
	repository, err := c.DB.GetRepository(ctx, url, project)
	if err != nil {
		return nil, err
	}
	connection, err := c.Dial(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = connection.Close() }()
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	return apiclient.NewRepoServerServiceClient(connection).GetRevisionMetadata(ctx, &apiclient.RepoServerRevisionMetadataRequest{Repo: repository, Revision: revision})
}
