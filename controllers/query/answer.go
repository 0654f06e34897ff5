package query

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/adapter/render"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/query"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/content"
	"syncjob.argoproj.io/syncjob/internal/model/deployed"
	"syncjob.argoproj.io/syncjob/internal/model/diff"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
	"syncjob.argoproj.io/syncjob/internal/model/sealed"
)

// Renderer gives whole manifests, as render.Server does.
type Renderer interface {
	Manifests(ctx context.Context, app *argocd.Application, question argocd.Question) (*render.Version, error)
	Content(ctx context.Context, app *argocd.Application, question argocd.Question, known func(digest string) bool) content.Content
	SensitiveAnnotations(ctx context.Context) ([]string, error)
}

func (r *Reconciler) answer(ctx context.Context, asked *v1alpha1.ApplicationQuery, rights *access.Rights) *v1alpha1.QueryAnswer {
	spec := &asked.Spec
	result, err := r.diff(ctx, asked, rights)
	if err != nil {
		result = diff.Failed(spec.Application, diff.Unknown, "%v", err)
	}
	answer, err := sealed.Seal(spec.PublicKey, result)
	if errors.Is(err, sealed.ErrTooLarge) {
		result = diff.Failed(spec.Application, diff.Unknown, "its diff cannot be sent, since %v; ask for the summary, or for single resources", err)
		answer, err = sealed.Seal(spec.PublicKey, result)
	}
	if err != nil {
		return &v1alpha1.QueryAnswer{Refusal: lifecycle.Clip(err.Error(), v1alpha1.MaxMessageLength)}
	}
	log.FromContext(ctx).Info("Query answered", "application", spec.Application, "user", spec.RequestedBy.Username, "outcome", result.Outcome)
	return &v1alpha1.QueryAnswer{Sealed: answer}
}

// diff reads nothing before it has checked the requester's rights. An error is fit for them to see.
func (r *Reconciler) diff(ctx context.Context, asked *v1alpha1.ApplicationQuery, rights *access.Rights) (none diff.Application, err error) {
	spec := &asked.Spec
	var denial string
	if err := r.Authorizer.Decide(ctx, asked.Namespace, rights, func() { denial = query.Denial(spec, rights) }); err != nil {
		return none, err
	}
	if denial != "" {
		return diff.Failed(spec.Application, diff.Denied, "%s", denial), nil
	}
	c := query.Comparison{Asked: spec.Diff}
	if c.App, err = r.Executor.Get(ctx, control.Key{Namespace: asked.Namespace, Name: spec.Application}, ""); errors.Is(err, argocd.ErrNotFound) {
		return none, fmt.Errorf("namespace %s has no such Application", asked.Namespace)
	} else if err != nil {
		return none, fmt.Errorf("the controller could not read the Application: %w", err)
	}
	if c.Versions, err = query.VersionsOf(c.App, spec.Diff, r.Now()); err != nil {
		return none, err
	}
	if c.To, err = r.render(ctx, c.App, c.Versions.To); err == nil && c.Versions.From != nil {
		c.From, err = r.render(ctx, c.App, *c.Versions.From)
	}
	if err == nil {
		c.SensitiveAnnotations, err = r.Renderer.SensitiveAnnotations(ctx)
	}
	if err != nil {
		return none, err
	}
	result := c.Diff()
	if len(spec.Diff.From) > 0 {
		result.From.Digest, result.To.Digest = r.steadyDigest(ctx, c.App, c.From), r.steadyDigest(ctx, c.App, c.To)
	}
	return result, nil
}

// steadyDigest is empty for manifests that differ each time that they are rendered. Finding that out can take a rendering
// past the repo server's cache.
func (r *Reconciler) steadyDigest(ctx context.Context, app *argocd.Application, rendering query.Rendering) string {
	recorded := func(digest string) bool {
		return slices.ContainsFunc(deployed.Timeline(app.Deployed), func(past v1alpha1.Deployment) bool { return past.ContentDigest == digest })
	}
	return r.Renderer.Content(ctx, app, app.At(rendering.Revisions), recorded).Digest
}

func (r *Reconciler) render(ctx context.Context, app *argocd.Application, question argocd.Question) (query.Rendering, error) {
	version, err := r.Renderer.Manifests(ctx, app, question)
	if err != nil {
		// Even somebody who may read the Application must not see the piece of a Secret that an error can quote.
		return query.Rendering{}, fmt.Errorf("at %s, %s", argocd.Abbreviate(question.Revisions...), render.Withhold(err))
	}
	rendering := query.Rendering{Content: version.Content, Objects: map[content.Resource][]map[string]any{}}
	for _, manifest := range version.Manifests {
		rendering.Objects[manifest.Resource] = manifest.Objects
	}
	return rendering, nil
}
