package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/argoproj/argo-cd/v2/common"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
)

const claimKind = "PersistentVolumeClaim"

// ordinal ends the name of each claim that a StatefulSet makes.
var ordinal = regexp.MustCompile(`-\d+$`)

// isChild reports whether an object belongs to another, and so is never pruned. Some controllers copy the
// Application's mark to what they make without setting an owner reference.
func isChild(kind schema.GroupKind, object *metav1.ObjectMeta) bool {
	if len(object.OwnerReferences) > 0 {
		return true
	}
	switch kind.String() {
	case "Endpoints":
		return true
	case "Secret":
		return object.Annotations[corev1.ServiceAccountNameKey] != "" && object.Annotations[corev1.ServiceAccountUIDKey] != ""
	case "ClusterServiceVersion.operators.coreos.com":
		return object.Annotations["olm.operatorGroup"] != ""
	case claimKind:
		// One that no sync has applied may have outlived its StatefulSet, and still holds its data.
		return ordinal.MatchString(object.Name) && !wasApplied(object)
	default:
		return false
	}
}

func wasApplied(object *metav1.ObjectMeta) bool {
	return object.Annotations[corev1.LastAppliedConfigAnnotation] != "" ||
		slices.ContainsFunc(object.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == common.ArgoCDSSAManager })
}

// isClaimed reports whether an object is a claim that a StatefulSet uses, which makes it a child too.
func (c *cluster) isClaimed(ctx context.Context, claim reference) (bool, error) {
	if claim.kind.GroupKind().String() != claimKind || !ordinal.MatchString(claim.name) {
		return false, nil
	}
	client, err := appsclient.NewForConfig(c.reader)
	if err != nil {
		return false, err
	}
	sets, err := client.StatefulSets(claim.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return false, fmt.Errorf("looking for the StatefulSet of PersistentVolumeClaim %s/%s: %w", claim.namespace, claim.name, err)
	}
	stem := ordinal.ReplaceAllString(claim.name, "")
	for _, set := range sets.Items {
		for _, template := range set.Spec.VolumeClaimTemplates {
			if stem == template.Name+"-"+set.Name {
				return true, nil
			}
		}
	}
	return false, nil
}
