package check

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

const (
	callTimeout = 15 * time.Second
	retryAfter  = 2 * time.Second
)

// object returns the object to create, or one that names the object to observe.
func (j Job) object() (*unstructured.Unstructured, error) {
	spec, object := j.Check.Resource, &unstructured.Unstructured{}
	if ref := spec.Ref; ref != nil {
		object.SetAPIVersion(ref.APIVersion)
		object.SetKind(ref.Kind)
		object.SetNamespace(ref.Namespace)
		object.SetName(ref.Name)
	} else if err := utiljson.Unmarshal(spec.Template.Raw, &object.Object); err != nil {
		return nil, fmt.Errorf("template: %w", err)
	}
	if _, err := j.Variables.expandJSON(object.Object); err != nil {
		return nil, err
	}
	if object.GetAPIVersion() == "" || object.GetKind() == "" {
		return nil, errors.New("the template needs an apiVersion and a kind")
	}
	if object.GetNamespace() == "" {
		object.SetNamespace(j.Owner.Namespace)
	}
	if spec.Ref != nil {
		return object, nil
	}

	if object.GetName() != "" || object.GetGenerateName() != "" {
		return nil, errors.New("the template must have no name or generateName, because its name is generated")
	}
	own, _, err := unstructured.NestedStringMap(object.Object, "metadata", "labels")
	if err != nil {
		return nil, fmt.Errorf("template: %w", err)
	}
	object.SetName(j.ID)
	// On a run, admission keeps these labels for the controller.
	if object.GroupVersionKind().Group != v1alpha1.GroupVersion.Group {
		object.SetLabels(labels.Merge(own, labels.Set{v1alpha1.SequenceLabel: j.Variables.Sequence, v1alpha1.StepLabel: j.Variables.Step}))
	}
	return object, nil
}

// locate returns the job's object and a client for it, with the rights of the job's service account.
func (r *Runner) locate(job Job) (*unstructured.Unstructured, dynamic.ResourceInterface, error) {
	object, err := job.object()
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
func (r *Runner) watchObject(ctx context.Context, job Job, report func(Result)) {
	for ctx.Err() == nil {
		result := Result{}
		err := r.followObject(ctx, &job, func(latest Result) {
			result = latest
			result.Created = job.Created
			report(result)
		})
		switch {
		case result.Verdict != "" || ctx.Err() != nil:
			return
		case lasting(err):
			result = broken("%v", err)
		case err != nil:
			result = undecided("%v", err)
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
func (r *Runner) followObject(ctx context.Context, job *Job, report func(Result)) error {
	object, client, err := r.locate(*job)
	if err != nil {
		return err
	}
	criteria, err := newCriteria("object", job.Check.Resource.Criteria, job.Variables)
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
	decided := func(result Result) bool {
		result.Message = fmt.Sprintf("%s %s: %s", object.GetKind(), object.GetName(), result.Message)
		report(result)
		return result.Verdict != ""
	}
	result := undecided("it does not exist")
	if len(found.Items) > 0 {
		result = judgeObject(criteria, &found.Items[0])
	} else if job.Created {
		result = broken("it was deleted before it had a result")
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
		if event.Type == watch.Deleted || decided(judgeObject(criteria, changed)) {
			return nil
		}
	}
	pause(ctx, retryAfter)
	return nil
}

// deleteObject tries until the job's object is gone.
func (r *Runner) deleteObject(ctx context.Context, job Job, report func(Result)) {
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
			report(Result{Verdict: v1alpha1.PhaseSucceeded})
			return
		case lasting(err):
			report(broken("%v", err))
			return
		}
		report(undecided("%v", err))
	}
}
