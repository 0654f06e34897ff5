package engine

import (
	"path"
	"slices"

	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/glob"
	"github.com/argoproj/argo-cd/v2/util/lua"
	"github.com/argoproj/gitops-engine/pkg/health"
	synccommon "github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/sync/hook"
	"github.com/argoproj/gitops-engine/pkg/sync/resource"
	"github.com/argoproj/gitops-engine/pkg/sync/syncwaves"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// judge gives the health of hooks and waves as a release of Argo CD would. It implements health.HealthOverride.
type judge struct {
	release   release
	overrides map[string]argov1.ResourceOverride
}

// GetResourceHealth returns nil to leave the object to the checks that gitops-engine has built in.
func (j judge) GetResourceHealth(object *unstructured.Unstructured) (status *health.HealthStatus, err error) {
	kind := object.GroupVersionKind()
	configured := j.isConfigured(kind)
	if configured {
		if status, err = j.runConfigured(object); status != nil || err != nil {
			return status, err
		}
	}
	// A check in argocd-cm hides Argo CD's scripts even if it declines, but not what gitops-engine has built in.
	if configured && health.GetHealthCheckFunc(kind) == nil {
		return nil, nil
	}
	if own, found := ownChecks[kind.GroupKind().String()]; found && j.release.has(own.since) {
		if status, err = own.check(object); status != nil || err != nil {
			return status, err
		}
	}
	return lua.ResourceHealthOverrides{}.GetResourceHealth(object)
}

// isConfigured reports whether argocd-cm has a check for the kind, which then takes the place of Argo CD's own.
func (j judge) isConfigured(kind schema.GroupVersionKind) bool {
	for pattern, override := range j.overrides {
		if override.HealthLua != "" && glob.Match(pattern, lua.GetConfigMapKey(kind)) {
			return true
		}
	}
	return false
}

// runConfigured returns nil if the check does, and the release takes that for no opinion.
func (j judge) runConfigured(object *unstructured.Unstructured) (*health.HealthStatus, error) {
	script, openLibs, err := lua.VM{ResourceOverrides: j.overrides}.GetHealthScript(object)
	if err != nil {
		return nil, err
	}
	// The libraries give the same result for nil as for an empty table, so the script has to tell them apart.
	const declined = "the check returned nil"
	if j.release.has(checkMayDecline) {
		script = "return (function() " + script + "\nend)() or {status = 'Unknown', message = '" + declined + "'}"
	}
	status, err := lua.VM{UseOpenLibs: openLibs}.ExecuteHealthLua(object, script)
	if err != nil || status.Message == declined {
		return nil, err
	}
	return status, nil
}

// lacksCheck reports whether Argo CD has, or may have, a check for the kind that the engine does not have.
func (j judge) lacksCheck(object *unstructured.Unstructured) bool {
	kind := object.GroupVersionKind()
	_, own := ownChecks[kind.GroupKind().String()]
	switch {
	case own, j.isConfigured(kind), !j.release.has(newerHealthChecks):
		return false
	case hasNewerCheck(kind.GroupKind()):
		return true
	case !j.release.mayJudgeUnknownKinds(), scheme.Scheme.Recognizes(kind), health.GetHealthCheckFunc(kind) != nil:
		return false
	}
	script, _, _ := lua.VM{}.GetHealthScript(object)
	return script == ""
}

func hasNewerCheck(kind schema.GroupKind) bool {
	for group, kinds := range newerChecks {
		if matches, _ := path.Match(group, kind.Group); matches && (slices.Contains(kinds, kind.Kind) || slices.Contains(kinds, "*")) {
			return true
		}
	}
	return false
}

// checkJudgeable refuses a sync whose course depends on the health of an object that the engine cannot judge as Argo CD
// would. targets are what the sync applies, and leftovers what it prunes or reports.
func (a *attempt) checkJudgeable(targets, leftovers []*unstructured.Unstructured) error {
	targets = slices.DeleteFunc(slices.Clone(targets), hook.Skip)
	for _, target := range targets {
		if a.config.judge().lacksCheck(target) && a.awaits(target, targets, leftovers) {
			kind := target.GroupVersionKind()
			return refuse("the sync must wait for the health of %s, and the engine lacks the check that Argo CD %s may have for that kind; "+
				"add resource.customizations.health.%s_%s to argocd-cm", describe(target), a.config.release, kind.Group, kind.Kind)
		}
	}
	return nil
}

// awaits reports whether the sync waits for an object's health: it is a hook, or something keeps the sync going after it.
func (a *attempt) awaits(object *unstructured.Unstructured, targets, leftovers []*unstructured.Unstructured) bool {
	wave := syncwaves.Wave(object)
	// A hook follows even in the object's own wave.
	appliedLater := func(other *unstructured.Unstructured) bool {
		if !hook.IsHook(other) {
			return syncwaves.Wave(other) > wave
		}
		phases := hook.Types(other)
		return slices.Contains(phases, synccommon.HookTypePostSync) || (slices.Contains(phases, synccommon.HookTypeSync) && syncwaves.Wave(other) >= wave)
	}
	// Leftovers have their wave even in a sync that does not prune.
	prunedLater := func(other *unstructured.Unstructured) bool {
		last := a.options.pruneLast || resource.HasAnnotationOption(other, synccommon.AnnotationSyncOptions, synccommon.SyncOptionPruneLast)
		return !hook.IsHook(other) && (last || syncwaves.Wave(other) > wave)
	}
	return hook.IsHook(object) || slices.ContainsFunc(targets, appliedLater) || slices.ContainsFunc(leftovers, prunedLater)
}
