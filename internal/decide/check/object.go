package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Object returns the object to create, or one that names the object to observe.
func (j Job) Object() (*unstructured.Unstructured, error) {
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

// JudgeObject applies the criteria to an object, unless its status is older than its spec.
func (c Criteria) JudgeObject(object *unstructured.Unstructured) Result {
	if behind(object) {
		return Undecided("its status is older than its generation %d", object.GetGeneration())
	}
	return c.judge(object.Object, readiness(object))
}

func conditions(object *unstructured.Unstructured) (all []map[string]any) {
	list, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
	for _, item := range list {
		if condition, ok := item.(map[string]any); ok {
			all = append(all, condition)
		}
	}
	return all
}

// behind reads the status's observedGeneration, or else the conditions'. An Argo Rollout writes it as a string.
func behind(object *unstructured.Unstructured) bool {
	older := func(observed any) bool {
		generation, err := strconv.ParseInt(fmt.Sprint(observed), 10, 64)
		return observed != nil && (err != nil || generation < object.GetGeneration())
	}
	if observed, found, _ := unstructured.NestedFieldNoCopy(object.Object, "status", "observedGeneration"); found {
		return older(observed)
	}
	return slices.ContainsFunc(conditions(object), func(condition map[string]any) bool { return older(condition["observedGeneration"]) })
}

// readiness is kstatus, but for where that calls an object current without its having succeeded: a Job or a Pod that has
// merely started or has failed, and a custom resource of which it knows nothing.
func readiness(object *unstructured.Unstructured) Result {
	plain := object.DeepCopy()
	// It has been checked, and kstatus wants it as a number.
	if status, ok := plain.Object["status"].(map[string]any); ok && status["observedGeneration"] != nil {
		status["observedGeneration"] = object.GetGeneration()
	}
	computed, err := kstatus.Compute(plain)
	if err != nil {
		return Undecided("its status cannot be read: %v", err)
	}
	isTrue := func(types ...any) bool {
		return slices.ContainsFunc(conditions(object), func(c map[string]any) bool {
			kind, _ := c["type"].(string)
			return c["status"] == "True" && slices.Contains(types, any(kind))
		})
	}
	phase, _, _ := unstructured.NestedString(object.Object, "status", "phase")
	restart, _, _ := unstructured.NestedString(object.Object, "spec", "restartPolicy")
	kind := object.GroupVersionKind().GroupKind().String()

	switch known := kstatus.GetLegacyConditionsFn(object) != nil; {
	case computed.Status == kstatus.FailedStatus, kind == "Pod" && phase == "Failed":
		return failure("%s", computed.Message)
	case computed.Status != kstatus.CurrentStatus,
		kind == "Job.batch" && !isTrue("Complete"),
		kind == "Pod" && restart != "Always" && phase != "Succeeded":
		return Undecided("%s", computed.Message)
	case !known && !isTrue("Ready", "Complete"):
		return Undecided("it has no true Ready or Complete condition, and its status.phase is %q", phase)
	default:
		return Result{Verdict: v1alpha1.PhaseSucceeded, Message: computed.Message}
	}
}
