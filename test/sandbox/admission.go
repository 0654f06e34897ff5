package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/decide/access"
)

func hasMutatingPolicies(apiServer string) bool {
	help, _ := exec.Command(apiServer, "--help").Output() // One that cannot run fails to start too.
	return strings.Contains(string(help), "MutatingAdmissionPolicy=true|false (BETA")
}

// AwaitPolicies returns once a new run would be admitted and trusted, after the policies have just been installed.
func (c *Cluster) AwaitPolicies(ctx context.Context) error {
	trusted := time.Now().Add(access.Grace).Truncate(time.Second)
	forged := probe(Namespace)
	forged.Spec.RequestedBy = &v1alpha1.UserInfo{Username: "somebody-else"}
	err := poll(ctx, "the admission policies to take effect", func(ctx context.Context) bool {
		err := c.Client.Create(ctx, forged.DeepCopy(), client.DryRunAll)
		return err != nil && strings.Contains(err.Error(), "must be you") && time.Now().After(trusted)
	})
	if err != nil || !c.MutatingPolicies {
		return err
	}
	binding, err := c.Kubectl(ctx, "get", "mutatingadmissionpolicybinding", "syncjob-requester", "--ignore-not-found", "-o", "name")
	if err != nil || binding == "" {
		return err
	}
	return c.awaitFilling(ctx, Namespace)
}

// FillRequesters installs the optional mutating policy for one namespace, and waits until it works.
func (c *Cluster) FillRequesters(ctx context.Context, namespace string) error {
	shipped, err := os.ReadFile(c.Path("config", "admission", "mutating", "requester.yaml"))
	if err != nil {
		return err
	}
	policy, binding, _ := strings.Cut(string(shipped), "\n---\n")
	binding = strings.Replace(binding, " name: syncjob-requester", " name: syncjob-requester-"+namespace, 1) +
		"  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: " + namespace + "}}}"
	if err := c.Apply(ctx, policy+"\n---\n"+binding); err != nil {
		return err
	}
	return c.awaitFilling(ctx, namespace)
}

// The API server looks for new schemas every five seconds. Until it has ours, it refuses whatever the policy would change.
func (c *Cluster) awaitFilling(ctx context.Context, namespace string) error {
	return poll(ctx, "the mutating policy to take effect", func(ctx context.Context) bool {
		run := probe(namespace)
		return c.Client.Create(ctx, run, client.DryRunAll) == nil && run.Spec.RequestedBy != nil
	})
}

func probe(namespace string) *v1alpha1.ApplicationSync {
	return &v1alpha1.ApplicationSync{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "probe"}, Spec: v1alpha1.ApplicationSyncSpec{Application: "probe"},
	}
}

func poll(ctx context.Context, what string, done func(context.Context) bool) error {
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) { return done(ctx), nil })
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
