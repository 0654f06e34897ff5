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

// judgedByItsPast reports whether a resource's health is that of an earlier run, which applying it does not change.
func judgedByItsPast(resource v1alpha1.ResourceRef) bool {
	return (resource.Group == "batch" && resource.Kind == "CronJob") || (resource.Group == "argoproj.io" && resource.Kind == "CronWorkflow")
}

// untracked reports whether Argo CD can apply such a resource without marking it as the Application's. It then lists the
// resource only while the target has it.
func untracked(resource v1alpha1.ResourceRef) bool {
	return (resource.Group == "" && resource.Kind == "Namespace") || resource.Kind == "CustomResourceDefinition"
}

func isApplication(resource v1alpha1.ResourceRef) bool {
	return resource.Group == "argoproj.io" && resource.Kind == "Application"
}
