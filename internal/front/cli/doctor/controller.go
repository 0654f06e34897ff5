package doctor

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
)

const (
	controllerName = "syncjob-controller"
	// renewalPatience is how long a lease is watched. Its holder renews it every second, and gives up after this long.
	renewalPatience = 10 * time.Second
)

var (
	deployments = appsv1.SchemeGroupVersion.WithResource("deployments")
	leases      = coordinationv1.SchemeGroupVersion.WithResource("leases")
)

// controller is a Deployment of it, with the flags that matter here.
type controller struct {
	namespace, name, image string
	available              int32

	namespaces                []string
	executor, authorization   string
	repoServer                string
	renderWorkers             int
	leaderElect               bool
	leaseNamespace, leaseName string
}

func controllerOf(d *appsv1.Deployment) *controller {
	c := &controller{namespace: d.Namespace, name: d.Name, available: d.Status.AvailableReplicas}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsWhitelist.UnknownFlags = true
	flags.StringSliceVar(&c.namespaces, "namespaces", nil, "")
	flags.StringVar(&c.executor, "executor", "", "")
	flags.StringVar(&c.authorization, "authorization", "", "")
	flags.StringVar(&c.repoServer, "repo-server", "", "")
	flags.IntVar(&c.renderWorkers, "render-workers", 1, "")
	flags.BoolVar(&c.leaderElect, "leader-elect", false, "")
	flags.StringVar(&c.leaseName, "leader-election-id", controllerName, "")
	flags.StringVar(&c.leaseNamespace, "leader-election-namespace", c.namespace, "")
	if containers := d.Spec.Template.Spec.Containers; len(containers) > 0 {
		var args []string
		for _, arg := range containers[0].Args {
			args = append(args, strings.ReplaceAll(arg, "$(POD_NAMESPACE)", c.namespace))
		}
		c.image = containers[0].Image
		_ = flags.Parse(args) // With a malformed flag the controller is not available, which is reported.
	}
	return c
}

func (c *controller) serves(namespace string) bool {
	return len(c.namespaces) == 0 || slices.Contains(c.namespaces, namespace)
}

// controllers looks in the whole cluster if it may, and else where the controller usually is.
func (d *Doctor) controllers(ctx context.Context) (all []*controller, err error) {
	places := []string{d.ControllerNamespace}
	if d.ControllerNamespace == "" {
		places = []string{metav1.NamespaceAll, d.Namespace, "argocd"}
	}
	var denied error
	for _, namespace := range places {
		page, err := d.Cluster.Resource(deployments).Namespace(namespace).List(ctx, metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=" + controllerName})
		if denied = cmp.Or(denied, err); err != nil {
			continue
		}
		for _, item := range page.Items {
			var object appsv1.Deployment
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, &object); err != nil {
				return nil, err
			}
			all = append(all, controllerOf(&object))
		}
		if len(all) > 0 || denied == nil {
			return all, nil
		}
	}
	return nil, denied
}

func (d *Doctor) deployment(ctx context.Context) Finding {
	all, err := d.controllers(ctx)
	switch {
	case err != nil:
		return cannotRead("the controller's Deployment", err)
	case len(all) == 0:
		return found(Fault, "No Deployment has the label app.kubernetes.io/name=%s.", controllerName).
			advise("Install syncjob. If its controller runs outside the cluster, go by the other checks.")
	}
	i := slices.IndexFunc(all, func(c *controller) bool { return c.serves(d.Namespace) })
	if i < 0 {
		return found(Fault, "Deployment %s/%s serves %s, and not namespace %s.", all[0].namespace, all[0].name, list(all[0].namespaces), d.Namespace).
			advise("Give -n with the namespace of your Applications, or add this one to the controller's --namespaces.")
	}
	c := all[i]
	if d.controller = c; c.available == 0 {
		return found(Fault, "Deployment %s/%s has no available replica.", c.namespace, c.name).
			advise("See why with: kubectl describe -n %[1]s deployment/%[2]s; kubectl logs -n %[1]s deployment/%[2]s", c.namespace, c.name)
	}
	return found(OK, "Deployment %s/%s (%s) is available, and serves namespace %s.", c.namespace, c.name, c.image, d.Namespace)
}

// lease waits for a renewal, so that it does not depend on this machine's clock.
func (d *Doctor) lease(ctx context.Context) Finding {
	namespace, name, dead := cmp.Or(d.ControllerNamespace, d.Namespace), controllerName, Unknown
	if c := d.controller; c != nil {
		if namespace, name, dead = c.leaseNamespace, c.leaseName, Fault; !c.leaderElect {
			return found(Warning, "The controller has no --leader-elect, so two of it can work at once during a rollout.").advise("Add the flag.")
		}
	}
	const advice = "Read the controller's log; it needs the right to update leases in that namespace."
	var first *coordinationv1.Lease
	for deadline := time.Now().Add(renewalPatience); ; time.Sleep(250 * time.Millisecond) {
		switch now, err := read[coordinationv1.Lease](ctx, d.Cluster.Resource(leases).Namespace(namespace), name); {
		case apierrors.IsNotFound(err) && d.controller == nil:
			return found(Unknown, "There is no lease %s/%s, and no Deployment says where else it is.", namespace, name)
		case apierrors.IsNotFound(err):
			return found(Fault, "No controller has ever held the lease %s/%s.", namespace, name).advise(advice)
		case err != nil:
			return cannotRead("the controller's lease", err)
		case first == nil:
			first = &now
		case !now.Spec.RenewTime.Equal(first.Spec.RenewTime) && ptr.Deref(now.Spec.HolderIdentity, "") != "":
			return found(OK, "%s holds the lease %s/%s, and renews it.", *now.Spec.HolderIdentity, namespace, name)
		case time.Now().After(deadline):
			renewed, _ := ptr.Deref(now.Spec.RenewTime, metav1.MicroTime{}).MarshalQueryParameter() // It cannot fail.
			return found(dead, "Nobody renews the lease %s/%s; it was last renewed at %s.", namespace, name, renewed).advise(advice)
		}
	}
}
