package deployment

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/controllers/internal/control"
	"syncjob.argoproj.io/syncjob/internal/adapter/runindex"
	"syncjob.argoproj.io/syncjob/internal/decide/syncrun"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// +kubebuilder:rbac:groups=syncjob.argoproj.io,resources=applicationsyncs/status,verbs=update

func awaitsImages(run *v1alpha1.ApplicationSync) bool { return run != nil && run.Status.ImagesPending }

// addImages completes the runs that have ended before their version was rendered, and reports whether one still waits.
// app is nil if it is gone.
func (r *Reconciler) addImages(ctx context.Context, key control.Key, app *argocd.Application) (pending bool, _ error) {
	runs, err := runindex.Started.Of(ctx, r.Client, key)
	if err != nil {
		return false, err
	}
	for _, run := range runs {
		if !awaitsImages(run) {
			continue
		}
		run = run.DeepCopy()
		if syncrun.AddImages(run, app, r.Now()); awaitsImages(run) {
			pending = true
		} else if err := r.Client.Status().Update(ctx, run); client.IgnoreNotFound(err) != nil {
			return false, fmt.Errorf("writing the images of ApplicationSync %s: %w", run.Name, err)
		}
	}
	return pending, nil
}
