// Package keystore keeps the installation's key for digests in a Secret.
package keystore

import (
	"context"
	"crypto/rand"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// SecretName is that of the Secret. It is installed empty, because the right to create one cannot be limited by name.
const SecretName = "syncjob-key"

const (
	field     = "key"
	minLength = 16
)

// Load returns the key, and makes it first if the Secret has none. Of replicas that start at once, the first write counts.
func Load(ctx context.Context, secrets corev1client.SecretInterface) (key argocd.Key, _ error) {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret, err := secrets.Get(ctx, SecretName, metav1.GetOptions{})
		if err == nil && len(secret.Data[field]) == 0 {
			secret.Data = map[string][]byte{field: []byte(rand.Text())}
			secret, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
		}
		if err != nil {
			return err
		}
		if len(secret.Data[field]) < minLength {
			return fmt.Errorf("its field %q must be empty, or have at least %d random bytes", field, minLength)
		}
		key = argocd.NewKey(secret.Data[field])
		return nil
	})
	return key, err
}
