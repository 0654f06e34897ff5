package retention

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// declared reports whether a run is one of an Application's lasting manifests. If it were collected, Argo CD would
// create it again, and it would sync again.
//
// A label proves nothing: Helm charts and people set the same one that Argo CD can track by. Nor does a tracking ID
// that names another object, as that of a copy does.
func declared(run metav1.Object) bool {
	annotations := run.GetAnnotations()
	applied := ArgoCDManager(run) != "" || strings.HasSuffix(annotations["argocd.argoproj.io/tracking-id"], "/"+run.GetName())
	return applied && annotations["argocd.argoproj.io/hook"] == "" && annotations["helm.sh/hook"] == ""
}

// ArgoCDManager returns the field manager under which Argo CD has written an object, or is empty. Argo CD applies as
// argocd-controller, and with Replace=true it creates under the name of its program.
func ArgoCDManager(object metav1.Object) string {
	for _, entry := range object.GetManagedFields() {
		if entry.Manager == "argocd-controller" || entry.Manager == "argocd-application-controller" {
			return entry.Manager
		}
	}
	return ""
}
