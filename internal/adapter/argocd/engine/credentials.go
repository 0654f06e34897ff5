package engine

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/argoproj/argo-cd/v2/common"
	argov1 "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
)

const (
	tokenLifetime = time.Hour
	// tokenReuse leaves a token enough life for the longest pass.
	tokenReuse = 10 * time.Minute
	// requestTimeout bounds each request to a destination.
	requestTimeout = time.Minute
)

// credentials returns a cluster as Argo CD knows it, and how to reach it. The result never holds the controller's own
// identity: a manifest applied under that could be a run in anybody's name.
func (e *Executor) credentials(ctx context.Context, server string) (*argov1.Cluster, *rest.Config, error) {
	known, err := e.repos.DB.GetCluster(ctx, server)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the Secret of cluster %s: %w", server, err)
	}
	var config *rest.Config
	if known.Server == argov1.KubernetesInternalAPIServerAddr {
		config, err = e.ownCluster(ctx, known.Config)
	} else {
		config, err = otherCluster(known)
	}
	if err != nil {
		return nil, nil, err
	}
	config.QPS, config.Burst, config.Timeout = argov1.K8sClientConfigQPS, argov1.K8sClientConfigBurst, requestTimeout
	config.WarningHandler = rest.NoWarnings{}
	return known, config, nil
}

func (e *Executor) ownCluster(ctx context.Context, given argov1.ClusterConfig) (*rest.Config, error) {
	settings, err := e.repos.Settings.GetConfigMapByName(common.ArgoCDConfigMapName)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", common.ArgoCDConfigMapName, err)
	}
	if settings.Data["cluster.inClusterEnabled"] == "false" {
		return nil, refuse("cluster.inClusterEnabled is false in %s", common.ArgoCDConfigMapName)
	}
	config := rest.AnonymousClientConfig(e.own)
	config.Username, config.Password, config.BearerToken = given.Username, given.Password, given.BearerToken
	if config.Username == "" && config.Password == "" && config.BearerToken == "" {
		config.BearerToken, err = e.token.get(tokenReuse, func() (string, error) { return e.applierToken(ctx) })
	}
	return config, err
}

func (e *Executor) applierToken(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	account := e.options.Applier
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLifetime.Seconds()))}}
	issued, err := e.client.CoreV1().ServiceAccounts(account.Namespace).CreateToken(ctx, account.Name, request, metav1.CreateOptions{})
	if err != nil {
		return "", fmt.Errorf("getting a token of service account %s: %w", account, err)
	}
	return issued.Status.Token, nil
}

func otherCluster(known *argov1.Cluster) (*rest.Config, error) {
	config, err := known.RawRestConfig()
	switch {
	case err != nil:
		return nil, refuse("the Secret of cluster %s is invalid: %v", known.Server, err)
	case config.ExecProvider != nil:
		if _, err := exec.LookPath(config.ExecProvider.Command); err != nil {
			return nil, refuse("the Secret of cluster %s needs the program %q, which the controller's image lacks", known.Server, config.ExecProvider.Command)
		}
	case config.BearerToken == "" && config.Username == "" && len(config.CertData) == 0:
		// gitops-engine would fall back on the token of the controller's pod.
		return nil, refuse("the Secret of cluster %s has no credentials", known.Server)
	}
	return config, nil
}

// checkUntrusted refuses an identity that the admission policies would take for the controller.
func checkUntrusted(ctx context.Context, config *rest.Config, namespace string) error {
	client, err := authorizationclient.NewForConfig(config)
	if err != nil {
		return err
	}
	review, err := client.SelfSubjectAccessReviews().Create(ctx, &authorizationv1.SelfSubjectAccessReview{
		Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &authorizationv1.ResourceAttributes{
			Group: "admission.syncjob.argoproj.io", Resource: "runs", Verb: "control", Namespace: namespace,
		}},
	}, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("checking the account that applies: %w", err)
	}
	if review.Status.Allowed {
		return refuse("the account that would apply it has the verb `control` on runs, which only the controller may have; give it a list of verbs in place of `*`")
	}
	return nil
}
