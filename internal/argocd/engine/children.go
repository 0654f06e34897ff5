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

// ordinal ends the name of each claim that a StatefulSet makes.
var ordinal = regexp.MustCompile(`-\d+$`)

// isChild reports whether an object belongs to another, and so is never pruned. Some controllers copy the
// Application's mark to what they make without setting an owner reference.
func (c *cluster) isChild(ctx context.Context, kind schema.GroupKind, object *metav1.ObjectMeta) (bool, error) {
	if len(object.OwnerReferences) > 0 {
		return true, nil
	}
	switch kind.String() {
	case "Endpoints":
		return true, nil
	case "Secret":
		return object.Annotations[corev1.ServiceAccountNameKey] != "" && object.Annotations[corev1.ServiceAccountUIDKey] != "", nil
	case "ClusterServiceVersion.operators.coreos.com":
		return object.Annotations["olm.operatorGroup"] != "", nil
	case "PersistentVolumeClaim":
		if !ordinal.MatchString(object.Name) {
			return false, nil
		}
		// One that no sync has applied may have outlived its StatefulSet, and still holds its data.
		if !wasApplied(object) {
			return true, nil
		}
		return c.isClaimed(ctx, object)
	default:
		return false, nil
	}
}

func wasApplied(object *metav1.ObjectMeta) bool {
	return object.Annotations[corev1.LastAppliedConfigAnnotation] != "" ||
		slices.ContainsFunc(object.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == common.ArgoCDSSAManager })
}

// isClaimed reports whether a StatefulSet uses the claim.
func (c *cluster) isClaimed(ctx context.Context, claim *metav1.ObjectMeta) (bool, error) {
	client, err := appsclient.NewForConfig(c.reader)
	if err != nil {
		return false, err
	}
	sets, err := client.StatefulSets(claim.Namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return false, fmt.Errorf("looking for the StatefulSet of PersistentVolumeClaim %s/%s: %w", claim.Namespace, claim.Name, err)
	}
	stem := ordinal.ReplaceAllString(claim.Name, "")
	for _, set := range sets.Items {
		for _, template := range set.Spec.VolumeClaimTemplates {
			if stem == template.Name+"-"+set.Name {
				return true, nil
			}
		}
	}
	return false, nil
}
