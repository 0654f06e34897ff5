package engine

import (
	"slices"
	"strings"

	synccommon "github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/sync/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// syncOptions are the options of a whole sync.
type syncOptions struct {
	validate, createNamespace, pruneLast, replace, serverSideApply, migrateFields bool
	outOfSyncOnly, failOnShared, respectIgnored, skipDryRunOnMissing              bool
	propagation                                                                   metav1.DeletionPropagation
}

var propagations = map[string]metav1.DeletionPropagation{
	"foreground": metav1.DeletePropagationForeground, "background": metav1.DeletePropagationBackground, "orphan": metav1.DeletePropagationOrphan,
}

// parseOptions refuses an option that it does not know, which a newer Argo CD might obey.
func parseOptions(options []string) (syncOptions, error) {
	o := syncOptions{validate: true, migrateFields: true, propagation: metav1.DeletePropagationForeground}
	switches := map[string]*bool{
		"Validate": &o.validate, "CreateNamespace": &o.createNamespace, "PruneLast": &o.pruneLast, "Replace": &o.replace,
		"ServerSideApply": &o.serverSideApply, "ClientSideApplyMigration": &o.migrateFields, "ApplyOutOfSyncOnly": &o.outOfSyncOnly,
		"FailOnSharedResource": &o.failOnShared, "RespectIgnoreDifferences": &o.respectIgnored, "SkipDryRunOnMissingResource": &o.skipDryRunOnMissing,
	}
	seen := map[string]string{}
	for _, option := range options {
		key, value, _ := strings.Cut(option, "=")
		switch earlier, repeated := seen[key]; {
		case repeated && earlier != value:
			return syncOptions{}, refuse("the sync option %s is given as both %q and %q", key, earlier, value)
		case switches[key] != nil && (value == "true" || value == "false"):
			*switches[key] = value == "true"
		case key == "PrunePropagationPolicy" && propagations[value] != "":
			o.propagation = propagations[value]
		case option == synccommon.SyncOptionDisableDeletion, option == synccommon.SyncOptionDeleteRequireConfirm:
			// These concern the deletion of the Application, which stays with Argo CD.
		default:
			return syncOptions{}, refuse("the engine does not know the sync option %q", option)
		}
		seen[key] = value
	}
	return o, nil
}

// resourceOptions are those that gitops-engine obeys on a resource, or that concern only the Application's deletion.
var resourceOptions = []string{
	"Prune=false", "Prune=confirm", "PruneLast=true", "Replace=true", "Force=true", "Validate=false",
	"ServerSideApply=true", "ServerSideApply=false", "SkipDryRunOnMissingResource=true", "Delete=false", "Delete=confirm",
}

// checkResource refuses an option of a resource that would be ignored. One that only restates the sync's own is not.
func (o syncOptions) checkResource(object *unstructured.Unstructured, force bool) error {
	restates := map[string]bool{
		"Prune=true": true, "Delete=true": true, "PruneLast=false": !o.pruneLast, "Replace=false": !o.replace, "Force=false": !force,
		"Validate=true": o.validate, "SkipDryRunOnMissingResource=false": !o.skipDryRunOnMissing,
	}
	for _, option := range resource.GetAnnotationCSVs(object, synccommon.AnnotationSyncOptions) {
		if !slices.Contains(resourceOptions, option) && !restates[option] {
			return refuse("%s has the sync option %q, which the engine cannot honour on a resource", describe(object), option)
		}
	}
	return nil
}
