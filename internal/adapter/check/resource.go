package check

import (
	"cmp"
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

// watchObject makes the object if it is to be made, and judges each version of it, until there is a verdict or the watch ends.
func (r *Runner) watchObject(ctx context.Context, job *decide.Job, report func(decide.Result)) decide.Result {
	object, client, locateErr := r.locate(*job)
	criteria, criteriaErr := job.Criteria()
	if err := cmp.Or(locateErr, criteriaErr); err != nil {
		return hindered(err)
	}
	// Not cut short by a cancel, or the object could appear after its clean-up.
	callCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	if job.Check.Resource.Template != nil && !job.Created {
		if _, err := client.Create(callCtx, object, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict}); err != nil && !apierrors.IsAlreadyExists(err) {
			return hindered(err)
		}
		job.Created = true
	}

	named := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", object.GetName()).String()}
	found, err := client.List(callCtx, named)
	if err != nil {
		return hindered(err)
	}
	judge := func(versions ...unstructured.Unstructured) decide.Result {
		result := decide.Undecided("it does not exist")
		if len(versions) > 0 {
			result = criteria.JudgeObject(&versions[0])
		} else if job.Created {
			result = decide.Broken("it was deleted before it had a result")
		}
		result.Message = fmt.Sprintf("%s %s: %s", object.GetKind(), object.GetName(), result.Message)
		return result
	}
	result := judge(found.Items...)
	if report(result); result.Verdict != "" {
		return result
	}

	named.ResourceVersion = found.GetResourceVersion()
	changes, err := client.Watch(ctx, named)
	if err != nil {
		return hindered(err)
	}
	defer changes.Stop()
	for event := range changes.ResultChan() {
		switch changed, ok := event.Object.(*unstructured.Unstructured); {
		case !ok:
			return hindered(apierrors.FromObject(event.Object))
		case event.Type == watch.Deleted:
			result = judge()
		default:
			// The event's own version is judged, since an object may be deleted as soon as it has ended.
			result = judge(*changed)
		}
		if report(result); result.Verdict != "" {
			break
		}
	}
	return result
}

// deleteObject succeeds once the job's object is gone.
func (r *Runner) deleteObject(ctx context.Context, job decide.Job) decide.Result {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	object, client, err := r.locate(job)
	if err == nil {
		// A Job would by default leave its pods.
		err = client.Delete(ctx, object.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	}
	if err == nil || apierrors.IsNotFound(err) || meta.IsNoMatchError(err) || (lasting(err) && !job.Created) {
		return decide.Result{Verdict: v1alpha1.PhaseSucceeded}
	}
	return hindered(err)
}
