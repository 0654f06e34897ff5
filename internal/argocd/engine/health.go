package engine

import (
	"slices"
	"strings"

	"github.com/argoproj/argo-cd/v2/util/lua"
	synccommon "github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/sync/hook"
	"github.com/argoproj/gitops-engine/pkg/sync/resource"
	"github.com/argoproj/gitops-engine/pkg/sync/syncwaves"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// newerChecks are the kinds, by group, whose health Argo CD 3.2 can judge and the libraries of 2.14 cannot. It lacks
// the CustomResourceDefinition, which gitops-engine awaits by itself, and the CronJob, whose health is that of a past run.
var newerChecks = map[string][]string{
	"apps.3scale.net": {"APIManager"},
	"capabilities.3scale.net": {"ActiveDoc", "Application", "ApplicationAuth", "Backend", "CustomPolicyDefinition",
		"DeveloperAccount", "DeveloperUser", "OpenAPI", "Product", "ProxyConfigPromote", "Tenant"},
	"clickhouse-keeper.altinity.com": {"ClickHouseKeeperInstallation"},
	"clickhouse.altinity.com":        {"ClickHouseInstallation"},
	"coralogix.com":                  {"Alert", "RecordingRuleGroupSet"},
	"core.spinkube.dev":              {"SpinApp"},
	"datadoghq.com":                  {"DatadogMetric"},
	"game.kruise.io":                 {"GameServer", "GameServerSet"},
	"gateway.networking.k8s.io":      {"GRPCRoute", "Gateway", "HTTPRoute"},
	"grafana.integreatly.org":        {"GrafanaDashboard", "GrafanaFolder"},
	"karpenter.k8s.aws":              {"EC2NodeClass"},
	"karpenter.sh":                   {"NodePool"},
	"kyverno.io":                     {"Policy"},
	"logstash.k8s.elastic.co":        {"Logstash"},
	"ocs.openshift.io":               {"StorageCluster"},
	"opentelemetry.io":               {"OpenTelemetryCollector"},
	"postgresql.cnpg.io":             {"Cluster"},
	"projectcontour.io":              {"ExtensionService", "HTTPProxy"},
	"promoter.argoproj.io":           {"ArgoCDCommitStatus", "ChangeTransferPolicy", "CommitStatus", "PromotionStrategy", "PullRequest"},
	"rabbitmq.com":                   {"Binding", "Exchange", "Permission", "Policy", "Queue", "Shovel", "User", "Vhost"},
}

// checkJudgeable refuses a sync in which Argo CD would wait for an object that the engine would take for healthy at once.
// objects are all that the sync applies or prunes.
func (a *attempt) checkJudgeable(target *unstructured.Unstructured, objects []*unstructured.Unstructured) error {
	kind := target.GroupVersionKind()
	newer := slices.Contains(newerChecks[kind.Group], kind.Kind) || strings.HasSuffix(kind.Group, ".crossplane.io") || strings.HasSuffix(kind.Group, ".upbound.io")
	if a.config.major < 3 || !newer {
		return nil
	}
	if script, _, err := (lua.VM{ResourceOverrides: a.config.overrides}).GetHealthScript(target); err != nil || script != "" {
		return err
	}
	waits := func(other *unstructured.Unstructured) bool {
		if hook.IsHook(other) && !slices.Contains(hook.Types(other), synccommon.HookTypeSync) {
			return slices.Contains(hook.Types(other), synccommon.HookTypePostSync)
		}
		prunedLast := a.options.pruneLast || resource.HasAnnotationOption(other, synccommon.AnnotationSyncOptions, synccommon.SyncOptionPruneLast)
		return syncwaves.Wave(other) > syncwaves.Wave(target) || (prunedLast && other.GetUID() != "")
	}
	if hook.IsHook(target) || slices.ContainsFunc(objects, waits) {
		return refuse("the sync must wait for the health of %s, and the engine lacks Argo CD 3's check for that kind; "+
			"add resource.customizations.health.%s_%s to argocd-cm", describe(target), kind.Group, kind.Kind)
	}
	return nil
}
