package doctor

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/duration"
)

const (
	// reconciledWithin is well over Argo CD's default period of three minutes.
	reconciledWithin = 15 * time.Minute
	// sample is how many Applications are read. One that was reconciled lately is proof enough.
	sample = 100
)

var argoCDAPI = schema.GroupVersion{Group: "argoproj.io", Version: "v1alpha1"}

func (d *Doctor) argoCD(ctx context.Context) Finding {
	if d.controller != nil && d.controller.executor == "api" {
		return found(Warning, "The controller reaches Argo CD through its API server, which is not checked from here.").
			advise("To try the way there: kubectl syncjob sync APP --dry-run")
	}
	switch missing, err := d.unserved(ctx, argoCDAPI, "Application"); {
	case err != nil:
		return cannotRead("the list of kinds", err)
	case len(missing) > 0 && d.controller == nil:
		return found(Unknown, "Argo CD is not installed in this cluster, which is right only for a controller with --executor=api.")
	case len(missing) > 0:
		return found(Fault, "Argo CD is not installed in this cluster.").advise("Install it, or give the controller --executor=api for one elsewhere.")
	}
	apps, err := d.Cluster.Resource(argoCDAPI.WithResource("applications")).Namespace(d.Namespace).List(ctx, metav1.ListOptions{Limit: sample})
	if err != nil {
		return cannotRead("the Applications of namespace "+d.Namespace, err)
	}
	var latest time.Time
	var overdue bool
	for _, app := range apps.Items {
		overdue = overdue || time.Since(app.GetCreationTimestamp().Time) > time.Minute
		source, _, _ := unstructured.NestedString(app.Object, "status", "resourceHealthSource")
		d.healthNotStored = d.healthNotStored || source == "appTree"
		text, _, _ := unstructured.NestedString(app.Object, "status", "reconciledAt")
		if at, err := time.Parse(time.RFC3339, text); err == nil && at.After(latest) {
			latest = at
		}
	}
	const advice = "Check that Argo CD's application controller is running, and serves this namespace."
	switch ago := max(time.Since(latest), 0); {
	case len(apps.Items) == 0:
		return found(Warning, "Namespace %s has no Applications.", d.Namespace).advise("A run belongs in the namespace of its Application; give -n.")
	case latest.IsZero() && !overdue:
		return found(Unknown, "The Applications are new, and Argo CD has yet to reconcile one.").advise("Try again in a minute.")
	case latest.IsZero():
		return found(Fault, "Argo CD has never reconciled an Application of namespace %s.", d.Namespace).advise(advice)
	case ago > reconciledWithin:
		return found(Warning, "Argo CD last reconciled an Application %s ago.", duration.HumanDuration(ago)).advise(advice + " Or its timeout.reconciliation is that long.")
	default:
		return found(OK, "Argo CD reconciled an Application %s ago.", duration.HumanDuration(ago))
	}
}

func (d *Doctor) health() Finding {
	if !d.healthNotStored {
		return Finding{}
	}
	return found(Warning, "Argo CD does not store each resource's health, so the controller uses dry runs to tell a deleted resource from one that has drifted.").
		advise(`Set controller.resource.health.persist: "true" in argocd-cmd-params-cm, and restart Argo CD's application controller.`)
}
