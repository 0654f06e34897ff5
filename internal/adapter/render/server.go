package render

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"
	strictjson "sigs.k8s.io/json"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
)

// Server is the Backend that asks the repo server.
//
// It asks for manifests without Argo CD's tracking marks. Those are no part of a version, and the repo server caches by
// them. So no request of ours can replace what it has cached for Argo CD, random values included.
type Server struct {
	installation *installation
	renders      *prometheus.CounterVec
}

// NewServer returns a Backend that lives as long as ctx. It reads Argo CD's settings through config, in Argo CD's namespace.
func NewServer(ctx context.Context, options reposerver.Options, config *rest.Config, namespace string, renders *prometheus.CounterVec) (*Server, error) {
	installed, err := newInstallation(ctx, options, config, namespace)
	return &Server{installed, renders}, err
}

// unavailable is an error that no further try would mend.
type unavailable struct{ error }

// Version is a version with its manifests.
type Version struct {
	// Content has a Digest even if the manifests differ each time.
	content.Content
	Manifests []Manifest
	// templated is true if a tool took part that can give another result each time.
	templated bool
}

// Manifests renders a version, and waits for that. An error can quote the sources' parameters and the manifests.
func (s *Server) Manifests(ctx context.Context, app *argocd.Application, question argocd.Question) (*Version, error) {
	return s.render(ctx, app, question, false)
}

// Content implements Backend.
func (s *Server) Content(ctx context.Context, app *argocd.Application, question argocd.Question, known func(string) bool) content.Content {
	version, err := s.render(ctx, app, question, false)
	if err == nil && version.templated && !known(version.Digest) {
		question.Revisions = version.Revisions
		var again *Version
		if again, err = s.render(ctx, app, question, true); err == nil && again.Digest != version.Digest {
			version.Digest, version.Why = "", "its manifests differ each time that they are rendered, as with a random value or the time"
		}
	}
	switch {
	case errors.As(err, &unavailable{}):
		return content.Content{Why: err.Error()}
	case err != nil:
		return content.Content{State: content.Failed, Why: Withhold(err)}
	default:
		return version.Content
	}
}

func (s *Server) render(ctx context.Context, app *argocd.Application, question argocd.Question, afresh bool) (*Version, error) {
	request := reposerver.Request{Revisions: question.Revisions, ManifestRequest: apiclient.ManifestRequest{
		AppName: app.InstanceName(), Namespace: question.Destination.Namespace, HasMultipleSources: question.MultiSource,
		NoCache: afresh || question.Afresh, NoRevisionCache: !question.After.IsZero(),
	}}
	for _, source := range question.Sources {
		if err := addSource(&request, source); err != nil {
			return nil, err
		}
	}
	var err error
	if request.Project, err = s.installation.project(ctx, app, request.Sources...); err != nil {
		return nil, err
	}
	if request.KubeVersion, request.ApiVersions, err = s.installation.capabilities(app, question.Destination); err != nil {
		return nil, err
	}
	result, err := s.installation.Render(ctx, request)
	if err != nil {
		s.renders.WithLabelValues("failed").Inc()
		return nil, err
	}
	s.renders.WithLabelValues("rendered").Inc()

	manifests := sorted(result.Manifests, question.Destination.Namespace)
	version := &Version{Manifests: manifests, Content: content.Content{
		State: content.Rendered, Revisions: result.Revisions, Digest: app.Key.Digest(app.UID, question.Destination, sumOf(manifests)), Images: imagesOf(manifests),
		Resources: make([]content.Resource, len(manifests)),
	}}
	for i, manifest := range manifests {
		version.Resources[i] = manifest.Resource
	}
	for i, tool := range result.Tools {
		templated := s.installation.templates(tool, request.Sources[i])
		version.templated = version.templated || templated
		version.Assumed = version.Assumed || (templated && !question.Destination.InCluster() && !namesCapabilities(request.Sources[i]))
	}
	return version, nil
}

// addSource refuses a source with a field that would not reach the repo server.
func addSource(request *reposerver.Request, source argocd.Source) error {
	var typed argov1.ApplicationSource
	var fields map[string]any
	dropped, err := strictjson.UnmarshalStrict(source.Raw, &typed, strictjson.DisallowUnknownFields)
	if err = errors.Join(err, json.Unmarshal(source.Raw, &fields)); err != nil {
		return unavailable{errors.New("one of its sources could not be read")}
	}
	for _, fault := range dropped {
		if field, ok := errors.AsType[strictjson.FieldError](fault); ok && !reposerver.Carries("spec.source."+field.FieldPath()) {
			return unavailable{fmt.Errorf("one of its sources has the field %s, which syncjob does not know", field.FieldPath())}
		}
	}
	request.Sources, request.Carried = append(request.Sources, typed), append(request.Carried, reposerver.EncodeCarried(fields))
	return nil
}

// namesCapabilities reports whether a source itself says which cluster to render for.
func namesCapabilities(source argov1.ApplicationSource) bool {
	return source.GetKubeVersionOrDefault("") != "" && len(source.GetAPIVersionsOrDefault(nil)) > 0
}

// Commit implements Backend.
func (s *Server) Commit(ctx context.Context, app *argocd.Application, source argocd.Source, revision string) content.Commit {
	project, err := s.installation.project(ctx, app, argov1.ApplicationSource{RepoURL: source.RepoURL})
	if err != nil {
		return content.Commit{State: content.Failed}
	}
	commit, err := s.installation.Commit(ctx, project.Name, source.RepoURL, revision)
	if err != nil {
		return content.Commit{State: content.Failed}
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(commit.Message), "\n")
	return content.Commit{State: content.Rendered, Subject: strings.Clone(subject), Author: commit.Author}
}

// harmlessCauses are phrases of the repo server's errors that quote nothing.
var harmlessCauses = []string{
	"connection refused", "no such host", "i/o timeout", "deadline exceeded", "authentication required", "repository not found",
	"app path does not exist", "unable to resolve", "not our ref", "asks for a client certificate", "handshake failed",
}

// Withhold returns what may be said of an error to somebody who may not read the Application. The repo server's errors
// quote Helm's command line, parameters included, and pieces of the manifests.
func Withhold(err error) string {
	fault, ok := errors.AsType[*reposerver.SourceError](err)
	if !ok {
		return err.Error()
	}
	text := fmt.Sprintf("the repo server could not render source %d of %d", fault.Index+1, fault.Of)
	if i := slices.IndexFunc(harmlessCauses, func(cause string) bool { return strings.Contains(strings.ToLower(err.Error()), cause) }); i >= 0 {
		return text + ": " + harmlessCauses[i]
	}
	return text + ", and its log says why"
}
