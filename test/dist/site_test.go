package dist

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// site is a cluster with Argo CD and without syncjob, seen from a folder outside the checkout.
type site struct {
	*WithT
	*sandbox.Cluster
	t    *testing.T
	argo *sandbox.ArgoCD
	// programs is the folder of the controller and the CLI.
	programs   string
	controller *sandbox.Controller
	apps       int
}

// newSite makes the test parallel, since it shares nothing and mostly waits.
func newSite(t *testing.T, programs string) *site {
	t.Parallel()
	s := &site{WithT: NewWithT(t), t: t, programs: programs}
	s.SetDefaultEventuallyTimeout(90 * time.Second)
	s.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	var err error
	s.Cluster, err = sandbox.StartCluster(ctx)
	s.must(err)
	t.Cleanup(s.Stop)
	s.kubectl("delete", "-k", "config/default")
	s.Expect(s.installed()).To(BeEmpty())
	s.argo, err = s.StartArgoCD(ctx)
	s.must(err)
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	s.Expect(err).NotTo(HaveOccurred())
}

func (s *site) kubectl(args ...string) string {
	s.t.Helper()
	out, err := s.Kubectl(ctx, args...)
	s.must(err)
	return out
}

// installed names syncjob's objects, in all namespaces.
func (s *site) installed() []string {
	s.t.Helper()
	kinds := "crd,clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,deployments,services,networkpolicies," +
		"validatingadmissionpolicies,validatingadmissionpolicybindings"
	if s.MutatingPolicies {
		kinds += ",mutatingadmissionpolicies,mutatingadmissionpolicybindings"
	}
	return slices.DeleteFunc(strings.Fields(s.kubectl("get", kinds, "--all-namespaces", "-o", "name")), func(name string) bool {
		return !strings.Contains(name, "syncjob")
	})
}

// rollOut replaces the controller with the one that the Deployment in a namespace describes.
func (s *site) rollOut(namespace string) {
	s.t.Helper()
	s.stopController()
	var err error
	s.controller, err = s.StartDeployedController(ctx, filepath.Join(s.programs, "syncjob-controller"), namespace)
	s.must(err)
	s.t.Cleanup(s.stopController)
}

func (s *site) stopController() {
	if controller := s.controller; controller != nil {
		s.controller = nil
		if s.t.Failed() {
			s.t.Logf("the controller's log ends:\n%s", controller.Tail(25))
		}
		s.Expect(controller.Stop()).To(BeTrue(), "the controller must stop cleanly")
		s.Expect(controller.Log()).NotTo(ContainSubstring("is forbidden"))
	}
}

// newApp creates an Application that deploys a ConfigMap of its own name, and returns that name.
func (s *site) newApp(namespace string) string {
	s.t.Helper()
	s.apps++
	name := fmt.Sprint("app-", s.apps)
	repo, err := s.NewRepository(ctx, name)
	s.must(err)
	_, err = repo.Commit(ctx, map[string]string{"config.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"})
	s.must(err)
	s.must(s.Apply(ctx, sandbox.Application(namespace, name, repo.URL(), "default")))
	return name
}

// syncer returns a user with the shipped role in a namespace.
func (s *site) syncer(name, namespace string) *sandbox.User {
	s.t.Helper()
	user, err := s.AddUser(name)
	s.must(err)
	s.kubectl("create", "rolebinding", name, "-n", namespace, "--clusterrole=syncjob-syncer", "--user", name)
	s.Eventually(func() error {
		_, err := s.Kubectl(ctx, "auth", "can-i", "create", "applicationsyncs", "-n", namespace, "--as", name)
		return err
	}).Should(Succeed())
	return user
}

// plugin runs `kubectl syncjob`, with the CLI found on the PATH.
func (s *site) plugin(kubeconfig string, args ...string) (string, error) {
	env := []string{"PATH=" + s.programs + string(os.PathListSeparator) + os.Getenv("PATH"), "KUBECONFIG=" + kubeconfig, "HOME=" + s.t.TempDir()}
	return run(env, s.KubectlPath, append([]string{"syncjob"}, args...)...)
}

// syncs does the main job: somebody with the shipped role syncs a new Application with the CLI.
func (s *site) syncs(namespace string) {
	s.t.Helper()
	app := s.newApp(namespace)
	_, err := s.plugin(s.syncer("owner-of-"+app, namespace).Kubeconfig, "sync", app, "-n", namespace, "--timeout=90s")
	s.must(err)
	s.must(s.Client.Get(ctx, client.ObjectKey{Namespace: "default", Name: app}, &corev1.ConfigMap{}))
	s.Expect(s.kubectl("get", "applicationsyncs", "-n", namespace, "--field-selector=spec.application="+app,
		"-o", "jsonpath={.items[*].status.phase} {.items[*].spec.requestedBy.username}")).To(Equal("Succeeded owner-of-" + app))
	s.Eventually(func() string {
		return s.kubectl("get", "applicationdeployment", app, "-n", namespace, "--ignore-not-found", "-o", "jsonpath={.status.current.contentDigest}")
	}).ShouldNot(BeEmpty(), "every install must render")
}
