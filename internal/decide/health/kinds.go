package health

import (
	"slices"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// runsOnce reports whether a resource runs to an end, after which a TTL may remove it.
func runsOnce(resource v1alpha1.ResourceRef) bool {
	return slices.Contains(map[string][]string{
		"":                          {"Pod"},
		"batch":                     {"Job"},
		"argoproj.io":               {"Workflow", "AnalysisRun"},
		"tekton.dev":                {"PipelineRun", "TaskRun"},
		v1alpha1.GroupVersion.Group: {"ApplicationSync", "ApplicationSyncSequence", "ApplicationWriteBack"},
	}[resource.Group], resource.Kind)
}

// keepsPods reports whether a resource has pods for as long as it exists, unless it is scaled to zero.
func keepsPods(resource v1alpha1.ResourceRef) bool {
	return slices.Contains(map[string][]string{"apps": {"DaemonSet", "Deployment", "StatefulSet"}, "argoproj.io": {"Rollout"}}[resource.Group], resource.Kind)
}

// judgedByItsPast reports whether a resource's health is that of an earlier run, which applying it does not change.
func judgedByItsPast(resource v1alpha1.ResourceRef) bool {
	return (resource.Group == "batch" && resource.Kind == "CronJob") || (resource.Group == "argoproj.io" && resource.Kind == "CronWorkflow")
}

// getsInjected reports whether controllers routinely write to such a resource just after it is applied, as they do a CA
// bundle. That it turns OutOfSync then is no sign that it is gone.
func getsInjected(resource v1alpha1.ResourceRef) bool {
	return slices.Contains([]string{"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io"}, resource.Group)
}

// untracked reports whether Argo CD can apply such a resource without marking it as the Application's. It then lists the
// resource only while the target has it.
func untracked(resource v1alpha1.ResourceRef) bool {
	return (resource.Group == "" && resource.Kind == "Namespace") || resource.Kind == "CustomResourceDefinition"
}

func isApplication(resource v1alpha1.ResourceRef) bool {
	return resource.Group == "argoproj.io" && resource.Kind == "Application"
}
