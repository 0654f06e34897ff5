package engine

import (
	"slices"

	"github.com/argoproj/gitops-engine/pkg/sync/hook"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// Progress that did not fit the schema could never be stored, so what would not fit is refused before it is applied.
const (
	maxURLLength      = 2048
	maxRevisionLength = 256
	maxNameLength     = 253
	maxLongLength     = 512
	maxOptions        = 64
	// maxRoutineMessage keeps the progress of a large sync well within the size of one object.
	maxRoutineMessage = 160
)

func checkRequestFits(request v1alpha1.EngineRequest) error {
	if len(request.SyncOptions) > maxOptions || len(request.Retry) > maxLongLength {
		return refuse("it has more than %d sync options, or a retry strategy of more than %d characters", maxOptions, maxLongLength)
	}
	for i, source := range request.Sources {
		if len(source.RepoURL) > maxURLLength || max(len(source.Chart), len(source.Revision)) > maxRevisionLength {
			return refuse("source %d has a URL of more than %d characters, or a chart or revision of more than %d", i+1, maxURLLength, maxRevisionLength)
		}
	}
	return nil
}

func checkRevisionsFit(revisions []string) error {
	if i := slices.IndexFunc(revisions, func(r string) bool { return r == "" || len(r) > maxRevisionLength }); i >= 0 {
		return refuse("source %d resolves to no revision, or to one of more than %d characters", i+1, maxRevisionLength)
	}
	return nil
}

func checkPlanFits(plan *v1alpha1.EnginePlan, a *attempt) error {
	tasks, keys := 1, map[kube.ResourceKey]bool{} // One is for CreateNamespace.
	for _, target := range a.targets {
		if max(len(target.GetKind()), len(target.GetNamespace())) > maxNameLength ||
			max(len(target.GetAPIVersion()), len(target.GetName()), len(target.GetGenerateName())+maxNameLength) > maxLongLength {
			return refuse("the kind, namespace or name of %.100s is too long", describe(target))
		}
		tasks, keys[kube.GetResourceKey(target)] = tasks+max(1, len(hook.Types(target))), true
	}
	for _, object := range a.tracked {
		if !keys[object.key()] {
			tasks++
		}
	}
	switch {
	case tasks > v1alpha1.MaxEngineTasks:
		return refuse("it has more than %d resources and hooks", v1alpha1.MaxEngineTasks-1)
	case len(plan.Hooks) > v1alpha1.MaxEngineHookScopes:
		return refuse("its hooks have more than %d pairs of a kind and a namespace", v1alpha1.MaxEngineHookScopes)
	case len(plan.Server) > maxURLLength || len(plan.Impersonate) > maxLongLength:
		return refuse("the URL of its cluster, or the name of its service account, is too long")
	}
	return nil
}
