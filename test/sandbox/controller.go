package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const controllerName = "syncjob-controller"

// Controller is a running syncjob-controller.
type Controller struct {
	*Process
	metricsAddress string
}

// StartController runs the controller with a kubeconfig and flags, and waits until it is ready.
func (c *Cluster) StartController(ctx context.Context, binary, kubeconfig string, args ...string) (*Controller, error) {
	metrics, metricsErr := freeAddress()
	probes, probesErr := freeAddress()
	if err := errors.Join(metricsErr, probesErr); err != nil {
		return nil, err
	}
	controller := &Controller{metricsAddress: metrics, Process: &Process{
		path: binary,
		args: append([]string{"--metrics-bind-address", metrics, "--health-probe-bind-address", probes}, args...),
		env:  []string{"KUBECONFIG=" + kubeconfig, "GORACE=halt_on_error=1 atexit_sleep_ms=0"},
		ready: func(ctx context.Context) error {
			_, liveErr := get(ctx, "http://"+probes+"/healthz")
			_, readyErr := get(ctx, "http://"+probes+"/readyz")
			return errors.Join(liveErr, readyErr)
		},
	}}
	return controller, c.start(ctx, controllerName, controller.Process)
}

// StartInstalledController runs the controller as its Deployment would: with those flags and that service account.
func (c *Cluster) StartInstalledController(ctx context.Context, binary string) (*Controller, error) {
	var deployment appsv1.Deployment
	if err := c.Client.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: controllerName}, &deployment); err != nil {
		return nil, err
	}
	pod := deployment.Spec.Template.Spec
	kubeconfig, err := c.ServiceAccountKubeconfig(ctx, Namespace, pod.ServiceAccountName)
	if err != nil {
		return nil, err
	}
	args := pod.Containers[0].Args
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "$(POD_NAMESPACE)", Namespace)
	}
	return c.StartController(ctx, binary, kubeconfig, args...)
}

// Metrics returns the controller's metrics in Prometheus's text format.
func (c *Controller) Metrics(ctx context.Context) (string, error) {
	return get(ctx, "http://"+c.metricsAddress+"/metrics")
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
