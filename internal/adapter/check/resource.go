package check

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	decide "syncjob.argoproj.io/syncjob/internal/decide/check"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	callTimeout = 15 * time.Second
	retryAfter  = 2 * time.Second
)

// locate returns the job's object and a client for it, with the rights of the job's service account.
func (r *Runner) locate(job decide.Job) (*unstructured.Unstructured, dynamic.ResourceInterface, error) {
	object, err := job.Object()
	if err != nil {
		return nil, nil, err
	}
	kind := object.GroupVersionKind()
	mapping, err := r.Mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return nil, nil, err
	}
	client, err := r.clientFor(job)
	if err != nil {
		return nil, nil, err
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		object.SetNamespace("")
	}
	return object, client.Resource(mapping.Resource).Namespace(object.GetNamespace()), nil
}

// watchObject makes the object if it is to be made, and judges each version of it, until there is a verdict.
func (r *Runner) watchObject(ctx context.Context, job decide.Job, report func(decide.Result)) {
	for ctx.Err() == nil {
		result := decide.Result{}
		err := r.followObject(ctx, &job, func(latest decide.Result) {
			result = latest
			result.Created = job.Created
			report(result)
		})
		switch {
		case result.Verdict != "" || ctx.Err() != nil:
			return
		case lasting(err):
			result = decide.Broken("%v", err)
		case err != nil:
			result = decide.Undecided("%v", err)
		default:
			continue
		}
		result.Created = job.Created
		if report(result); result.Verdict != "" {
			return
		}
		pause(ctx, retryAfter)
	}
}

// lasting reports whether trying again would not help.
func lasting(err error) bool {
	return (apierrors.IsForbidden(err) && !lifecycle.OverQuota(err)) || lifecycle.Rejected(err) || apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
}

// followObject returns after a verdict, and when the object is deleted or the watch ends.
func (r *Runner) followObject(ctx context.Context, job *decide.Job, report func(decide.Result)) error {
	object, client, err := r.locate(*job)
	if err != nil {
		return err
	}
	criteria, err := job.Criteria()
	if err != nil {
		return err
	}
	// Not cut short by a cancel, or the object could appear after its clean-up.
	callCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	if job.Check.Resource.Template != nil && !job.Created {
		if _, err := client.Create(callCtx, object, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict}); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
		job.Created = true
	}

	named := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", object.GetName()).String()}
	found, err := client.List(callCtx, named)
	if err != nil {
		return err
	}
	decided := func(result decide.Result) bool {
		result.Message = fmt.Sprintf("%s %s: %s", object.GetKind(), object.GetName(), result.Message)
		report(result)
		return result.Verdict != ""
	}
	result := decide.Undecided("it does not exist")
	if len(found.Items) > 0 {
		result = criteria.JudgeObject(&found.Items[0])
	} else if job.Created {
		result = decide.Broken("it was deleted before it had a result")
	}
	if decided(result) {
		return nil
	}

	named.ResourceVersion = found.GetResourceVersion()
	changes, err := client.Watch(ctx, named)
	if err != nil {
		return err
	}
	defer changes.Stop()
	for event := range changes.ResultChan() {
		// The event's own version is judged, since an object may be deleted as soon as it has ended.
		changed, ok := event.Object.(*unstructured.Unstructured)
		if !ok {
			return apierrors.FromObject(event.Object)
		}
		if event.Type == watch.Deleted || decided(criteria.JudgeObject(changed)) {
			return nil
		}
	}
	pause(ctx, retryAfter)
	return nil
}

// deleteObject tries until the job's object is gone.
func (r *Runner) deleteObject(ctx context.Context, job decide.Job, report func(decide.Result)) {
	for ; ctx.Err() == nil; pause(ctx, retryAfter) {
		object, client, err := r.locate(job)
		if err == nil {
			callCtx, cancel := context.WithTimeout(ctx, callTimeout)
			// A Job would by default leave its pods.
			err = client.Delete(callCtx, object.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
			cancel()
		}
		switch {
		case err == nil, apierrors.IsNotFound(err), meta.IsNoMatchError(err), lasting(err) && !job.Created:
			report(decide.Result{Verdict: v1alpha1.PhaseSucceeded})
			return
		case lasting(err):
			report(decide.Broken("%v", err))
			return
		}
		report(decide.Undecided("%v", err))
	}
}
