// Package query is the controller that answers ApplicationQueries, and deletes those that are left behind.
package query

import (
	"context"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/adapter/authorizer"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
	"syncjob.argoproj.io/syncjob/internal/decide/query"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationqueries,verbs=get;list;watch;update;delete

const (
	lifetime = 2 * time.Minute
	// acknowledgeAfter is when a query that is still being worked on says so. The plugin gives up on one that says nothing.
	acknowledgeAfter = time.Second
)

// Reconciler answers queries. The work is done in the background, so a slow query keeps no other from being acknowledged.
type Reconciler struct {
	control.Loop
	Client client.Client
	// Executor must attach the record.
	Executor   argocd.Executor
	Authorizer *authorizer.Authorizer
	// Renderer is nil if rendering is off.
	Renderer Renderer

	jobs jobs
}

// SetupWithManager registers the controller.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager, options controller.Options) error {
	if _, err := manager.GetCache().GetInformer(ctx, &v1alpha1.ApplicationQuery{}); err != nil {
		return fmt.Errorf("watching the ApplicationQueries (is their CRD installed?): %w", err)
	}
	return ctrl.NewControllerManagedBy(manager).Named("query").WithOptions(options).For(&v1alpha1.ApplicationQuery{}).WatchesRawSource(r.Source()).Complete(r)
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	return r.Pass(ctx, request, r.serve)
}

func (r *Reconciler) serve(ctx context.Context, key control.Key) error {
	asked := &v1alpha1.ApplicationQuery{}
	if err := r.Client.Get(ctx, key, asked); err != nil {
		r.jobs.drop(key)
		return client.IgnoreNotFound(err)
	}
	end := asked.CreationTimestamp.Add(lifetime)
	if !r.Now().Before(end) {
		r.jobs.drop(key)
		return client.IgnoreNotFound(r.Client.Delete(ctx, asked, client.Preconditions{UID: &asked.UID}))
	}
	r.WakeAt(key, end)
	if answer := asked.Answer; answer != nil && (len(answer.Sealed) > 0 || answer.Refusal != "") {
		r.jobs.drop(key)
		return nil
	}
	answer, err := r.progress(ctx, asked)
	if answer == nil {
		return err
	}
	asked.Answer = answer
	return client.IgnoreNotFound(r.Client.Update(ctx, asked))
}

// progress starts the work on a query, and returns what there is to write, if anything.
func (r *Reconciler) progress(ctx context.Context, asked *v1alpha1.ApplicationQuery) (*v1alpha1.QueryAnswer, error) {
	key := client.ObjectKeyFromObject(asked)
	started := r.jobs.find(key, asked.UID)
	if started == nil {
		rights, err := r.Authorizer.RightsUnder(ctx, access.QueryPolicy)
		if err != nil {
			return nil, err
		}
		if refusal := r.refusal(asked, rights); refusal != "" {
			return &v1alpha1.QueryAnswer{Refusal: refusal}, nil
		}
		if rights == nil {
			if refusal, err := r.unguarded(ctx, asked); refusal != nil || err != nil {
				return refusal, err
			}
		}
		asked := asked.DeepCopy()
		started = r.jobs.start(ctx, asked, r.Now(), func(ctx context.Context) *v1alpha1.QueryAnswer { return r.answer(ctx, asked, rights) }, func() { r.Wake(key) })
	}
	switch answer, due := started.answer.Load(), started.since.Add(acknowledgeAfter); {
	case answer != nil || asked.Answer != nil:
		return answer.DeepCopy(), nil
	case r.Now().Before(due):
		r.WakeAt(key, due)
		return nil, nil
	default:
		return &v1alpha1.QueryAnswer{}, nil
	}
}

// unguarded refuses if every authenticated user could have asked. Without authorization, only the right to create a query
// guards the diffs. The controller's role lacks that right, so its own dry run passes only if everybody's would.
func (r *Reconciler) unguarded(ctx context.Context, asked *v1alpha1.ApplicationQuery) (*v1alpha1.QueryAnswer, error) {
	trial := &v1alpha1.ApplicationQuery{ObjectMeta: metav1.ObjectMeta{Namespace: asked.Namespace, GenerateName: "trial-"}, Spec: *asked.Spec.DeepCopy()}
	switch err := r.Client.Create(ctx, trial, client.DryRunAll); {
	case err == nil:
		return &v1alpha1.QueryAnswer{Refusal: "everybody may create a query, and nothing checks their rights; " +
			"delete the ClusterRoleBinding syncjob-querier, or install config/admission"}, nil
	// A full quota forbids it too, and proves nothing.
	case apierrors.IsForbidden(err) && !strings.Contains(err.Error(), "exceeded quota"):
		return nil, nil
	default:
		return nil, fmt.Errorf("finding out who may create a query: %w", err)
	}
}

func (r *Reconciler) refusal(asked *v1alpha1.ApplicationQuery, rights *access.Rights) string {
	switch {
	case asked.Spec.Diff == nil:
		return "the query asks nothing that this controller knows"
	case r.Renderer == nil:
		return "rendering is off; the controller needs --repo-server"
	default:
		return query.Unvouched(asked, rights)
	}
}
