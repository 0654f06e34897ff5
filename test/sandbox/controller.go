package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const controllerName = "syncjob-controller"

// Controller is a running syncjob-controller.
type Controller struct {
	*Process
	MetricsAddress string
}

// StartController runs the controller with a kubeconfig and flags, and waits until it is ready. Its metrics are open, so
// that reading them adds nothing to the requests that they count.
func (c *Cluster) StartController(ctx context.Context, binary, kubeconfig string, args ...string) (*Controller, error) {
	return c.startController(ctx, binary, kubeconfig, append([]string{"--metrics-secure=false"}, args...))
}

func (c *Cluster) startController(ctx context.Context, binary, kubeconfig string, args []string) (*Controller, error) {
	metrics, metricsErr := freeAddress()
	probes, probesErr := freeAddress()
	if err := errors.Join(metricsErr, probesErr); err != nil {
		return nil, err
	}
	controller := &Controller{MetricsAddress: metrics, Process: &Process{
		path: binary,
		args: append([]string{"--metrics-bind-address", metrics, "--health-probe-bind-address", probes}, args...),
		env: []string{
			"KUBECONFIG=" + kubeconfig, "KUBECACHEDIR=" + filepath.Join(c.Dir, "controller-cache"), "TMPDIR=" + c.Dir,
			"GORACE=halt_on_error=1 atexit_sleep_ms=0",
		},
		ready: func(ctx context.Context) error {
			_, liveErr := get(ctx, "http://"+probes+"/healthz")
			_, readyErr := get(ctx, "http://"+probes+"/readyz")
			return errors.Join(liveErr, readyErr)
		},
	}}
	return controller, c.start(ctx, controllerName, controller.Process)
}

// StartInstalledController runs the controller of config/default as its Deployment would.
func (c *Cluster) StartInstalledController(ctx context.Context, binary string) (*Controller, error) {
	return c.StartDeployedController(ctx, binary, Namespace)
}

// StartDeployedController does the kubelet's work for the controller's Deployment in a namespace: it runs the binary
// with those flags, that service account, and the files of those Secrets. Argo CD must have been started.
func (c *Cluster) StartDeployedController(ctx context.Context, binary, namespace string) (*Controller, error) {
	var deployment appsv1.Deployment
	if err := c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: controllerName}, &deployment); err != nil {
		return nil, err
	}
	pod := deployment.Spec.Template.Spec
	kubeconfig, err := c.ServiceAccountKubeconfig(ctx, namespace, pod.ServiceAccountName)
	if err != nil {
		return nil, err
	}
	if c.repoServer == "" {
		return nil, errors.New("the deployed controller needs a repo server; start Argo CD first")
	}
	container, replacements := pod.Containers[0], []string{"argocd-repo-server." + Namespace + ".svc:8081", c.repoServer}
	if namespace == Namespace {
		replacements = append(replacements, "argocd-repo-server:8081", c.repoServer)
	}
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace" {
			replacements = append(replacements, "$("+variable.Name+")", namespace)
		}
	}
	for _, mount := range container.VolumeMounts {
		volume := pod.Volumes[slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		if volume.Secret == nil {
			continue
		}
		dir, err := c.mountSecret(ctx, client.ObjectKey{Namespace: namespace, Name: volume.Secret.SecretName})
		if err != nil {
			return nil, err
		}
		replacements = append(replacements, mount.MountPath, dir)
	}
	// In a pod, the controller finds this namespace in a file.
	args, replacer := []string{"--leader-election-namespace", namespace}, strings.NewReplacer(replacements...)
	for _, arg := range container.Args {
		args = append(args, replacer.Replace(arg))
	}
	return c.startController(ctx, binary, kubeconfig, args)
}

func (c *Cluster) mountSecret(ctx context.Context, key client.ObjectKey) (string, error) {
	var secret corev1.Secret
	if err := c.Client.Get(ctx, key, &secret); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(c.Dir, key.Name)
	if err != nil {
		return "", err
	}
	for name, data := range secret.Data {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir, err
}

// Metrics returns the metrics of a controller from StartController, in Prometheus's text format.
func (c *Controller) Metrics(ctx context.Context) (string, error) {
	return get(ctx, "http://"+c.MetricsAddress+"/metrics")
}

func get(ctx context.Context, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", url, response.Status, body)
	}
	return string(body), err
}
