// Package clusters tells the server of one of Argo CD's clusters from its name. Only their Secrets say that, and the
// controller need not have the right to read those.
package clusters

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// keepFor is how long an answer is used, and a refusal too.
	keepFor     = time.Minute
	listTimeout = 10 * time.Second
)

// Directory keeps the clusters' names and servers, and nothing else of their Secrets.
type Directory struct {
	// Secrets are those of Argo CD's namespace.
	Secrets typedcorev1.SecretInterface

	mu      sync.Mutex
	servers map[string]string
	readAt  time.Time
}

// ServerOf returns the server of the cluster with that name. It is empty if that cannot be told.
func (d *Directory) ServerOf(ctx context.Context, name string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.readAt) > keepFor {
		d.servers, d.readAt = serversByName(d.list(ctx)), time.Now()
	}
	return d.servers[name]
}

// list returns nothing if the Secrets cannot be read. The limits are then stricter, never looser.
func (d *Directory) list(ctx context.Context) []corev1.Secret {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := d.Secrets.List(ctx, metav1.ListOptions{LabelSelector: "argocd.argoproj.io/secret-type=cluster"})
	if err == nil {
		return list.Items
	}
	if !apierrors.IsForbidden(err) {
		log.FromContext(ctx).Error(err, "Cannot read the names of Argo CD's clusters")
	}
	return nil
}

func serversByName(secrets []corev1.Secret) map[string]string {
	servers := map[string]string{}
	for _, secret := range secrets {
		name, server := string(secret.Data["name"]), string(secret.Data["server"])
		if other, taken := servers[name]; taken && other != server {
			server = "" // The name is ambiguous.
		}
		servers[name] = server
	}
	return servers
}
