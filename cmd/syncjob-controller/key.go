package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"syncjob.argoproj.io/syncjob/internal/adapter/keystore"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// podNamespace is empty outside a pod.
func podNamespace() string {
	namespace, _ := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
	return string(namespace)
}

func loadKey(ctx context.Context, config *rest.Config, o *options) (argocd.Key, error) {
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return argocd.Key{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	namespace := cmp.Or(podNamespace(), o.leaderElectionNamespace, o.argoCDNamespace)
	key, err := keystore.Load(ctx, core.Secrets(namespace))
	if err != nil {
		return key, fmt.Errorf("loading the key from the Secret %s/%s (apply config/rbac/key.yaml there): %w", namespace, keystore.SecretName, err)
	}
	return key, nil
}
