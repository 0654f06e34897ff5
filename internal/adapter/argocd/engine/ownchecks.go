package engine

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/argoproj/gitops-engine/pkg/health"
	"github.com/argoproj/gitops-engine/pkg/sync/hook"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// ownChecks cover the kinds that newer releases judge otherwise than the libraries, and that are too common to refuse. A
// check returns nil where the libraries are right.
var ownChecks = map[string]struct {
	since number
	check func(*unstructured.Unstructured) (*health.HealthStatus, error)
}{
	"Job.batch":                           {number{}, judgeResumedJob},
	"CronJob.batch":                       {cronJobHealth, judgeCronJob},
	"HorizontalPodAutoscaler.autoscaling": {autoscalerHealth, judgeAutoscaler},
	"Pod":                                 {restartPolicyIgnored, judgeLastingPod},
	"SealedSecret.bitnami.com":            {sealedSecretHealth, judgeSealedSecret},
	"CustomResourceDefinition.apiextensions.k8s.io": {newerHealthChecks, judgeCRD},
}

// metricsGrace is how long an autoscaler may lack its metrics before it counts as degraded.
const metricsGrace = 2 * time.Minute

// judgeResumedJob holds for every release. The libraries take a Job that was suspended once, as Kueue does, for complete.
func judgeResumedJob(job *unstructured.Unstructured) (*health.HealthStatus, error) {
	conditions, err := conditionsOf(job)
	resumed := conditions.find("Suspended", metav1.ConditionFalse) != nil
	if err != nil || !resumed || conditions.find("Complete", metav1.ConditionTrue) != nil || conditions.find("Failed", metav1.ConditionTrue) != nil {
		return nil, err
	}
	return &health.HealthStatus{Status: health.HealthStatusProgressing}, nil
}

// judgeCronJob finds fault only with one that has worked before, and whose last Job is over and did not succeed.
func judgeCronJob(object *unstructured.Unstructured) (*health.HealthStatus, error) {
	var cronJob batchv1.CronJob
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &cronJob); err != nil {
		return nil, err
	}
	switch status := cronJob.Status; {
	case cronJob.Spec.Suspend != nil && *cronJob.Spec.Suspend:
	case object.Object["status"] == nil:
		return &health.HealthStatus{Status: health.HealthStatusProgressing}, nil
	case len(status.Active) == 0 && status.LastSuccessfulTime.Before(status.LastScheduleTime):
		return &health.HealthStatus{Status: health.HealthStatusDegraded, Message: "its last Job did not succeed"}, nil
	}
	return &health.HealthStatus{Status: health.HealthStatusHealthy}, nil
}

func judgeCRD(crd *unstructured.Unstructured) (*health.HealthStatus, error) {
	conditions, err := conditionsOf(crd)
	if err != nil {
		return nil, err
	}
	fault := cmp.Or(conditions.find("NamesAccepted", metav1.ConditionFalse), conditions.find("NonStructuralSchema", metav1.ConditionTrue),
		conditions.find("Established", metav1.ConditionFalse, "InvalidCABundle"))
	switch {
	case crd.GetDeletionTimestamp() != nil, conditions.find("Terminating", metav1.ConditionTrue) != nil:
		return &health.HealthStatus{Status: health.HealthStatusProgressing, Message: "it is being deleted"}, nil
	case fault != nil:
		return &health.HealthStatus{Status: health.HealthStatusDegraded, Message: fault.Message}, nil
	case conditions.find("Established", metav1.ConditionTrue) == nil:
		return &health.HealthStatus{Status: health.HealthStatusProgressing, Message: "it is not established yet"}, nil
	default:
		return &health.HealthStatus{Status: health.HealthStatusHealthy}, nil
	}
}

// judgeAutoscaler looks for faults in all conditions. The libraries stop at the first that is good.
func judgeAutoscaler(autoscaler *unstructured.Unstructured) (*health.HealthStatus, error) {
	conditions, err := conditionsOf(autoscaler)
	// The version v1 has them in an annotation.
	if text := autoscaler.GetAnnotations()["autoscaling.alpha.kubernetes.io/conditions"]; text != "" && len(conditions) == 0 {
		err = json.Unmarshal([]byte(text), &conditions)
	}
	if err != nil {
		return nil, err
	}
	fault := cmp.Or(conditions.find("AbleToScale", metav1.ConditionFalse, "FailedGetScale", "FailedUpdateScale"),
		conditions.find("ScalingActive", metav1.ConditionFalse, "FailedComputeMetricsReplicas", "InvalidSelector"))
	switch blind := conditions.find("ScalingActive", metav1.ConditionFalse,
		"FailedGetResourceMetric", "FailedGetObjectMetric", "FailedGetPodsMetric", "FailedGetExternalMetric"); {
	case fault != nil:
		return &health.HealthStatus{Status: health.HealthStatusDegraded, Message: fault.Message}, nil
	case blind == nil:
		return nil, nil
	case time.Since(blind.LastTransitionTime.Time) < metricsGrace:
		return &health.HealthStatus{Status: health.HealthStatusProgressing, Message: blind.Message}, nil
	default:
		return &health.HealthStatus{Status: health.HealthStatusDegraded, Message: blind.Message}, nil
	}
}

// judgeLastingPod honours the annotation by which a Pod that is never restarted counts as healthy while it runs.
func judgeLastingPod(pod *unstructured.Unstructured) (*health.HealthStatus, error) {
	if pod.GetAnnotations()["argocd.argoproj.io/ignore-restart-policy"] != "true" || hook.IsHook(pod) {
		return nil, nil
	}
	pod = pod.DeepCopy()
	if err := unstructured.SetNestedField(pod.Object, string(corev1.RestartPolicyAlways), "spec", "restartPolicy"); err != nil {
		return nil, err
	}
	return health.GetResourceHealth(pod, nil)
}

// judgeSealedSecret does not trust conditions that are about an earlier generation.
func judgeSealedSecret(secret *unstructured.Unstructured) (*health.HealthStatus, error) {
	observed, found, err := unstructured.NestedInt64(secret.Object, "status", "observedGeneration")
	if err != nil || (found && observed == secret.GetGeneration()) {
		return nil, err
	}
	return &health.HealthStatus{Status: health.HealthStatusProgressing, Message: "it has not been unsealed yet"}, nil
}

type conditionList []metav1.Condition

func conditionsOf(object *unstructured.Unstructured) (conditionList, error) {
	var typed struct {
		Status struct {
			Conditions conditionList `json:"conditions"`
		} `json:"status"`
	}
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)
	return typed.Status.Conditions, err
}

// find returns the condition if it has the status, and one of the reasons if any are given.
func (l conditionList) find(name string, status metav1.ConditionStatus, reasons ...string) *metav1.Condition {
	for i, c := range l {
		if c.Type == name && c.Status == status && (len(reasons) == 0 || slices.Contains(reasons, c.Reason)) {
			return &l[i]
		}
	}
	return nil
}
