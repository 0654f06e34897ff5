package demo

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

var environments = []string{"dev", "staging", "prod-eu", "prod-us"}

// PrepareShop creates the Applications that examples/sequence.yaml promotes through, with version 1.0 in Git.
func (d *Demo) PrepareShop(ctx context.Context) (err error) {
	if d.shop, err = d.Cluster.NewRepository(ctx, "shop"); err != nil {
		return err
	}
	commit, err := d.commitShop(ctx, "1.0", "")
	if err != nil {
		return err
	}
	Say(d.Out, "The shop has four Applications, for %s. Commit %.7s has version 1.0.", strings.Join(environments, ", "), commit)
	var manifests []string
	for _, environment := range environments {
		name := "shop-" + environment
		tier, _, _ := strings.Cut(environment, "-")
		manifests = append(manifests, "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+"}}", strings.NewReplacer(
			"path: .", "path: "+environment, "metadata: {", "metadata: {labels: {app: shop, env: "+tier+"}, ",
		).Replace(sandbox.Application(sandbox.Namespace, name, d.shop.URL(), name)))
	}
	return d.Cluster.Apply(ctx, strings.Join(manifests, "\n---\n"))
}

func (d *Demo) commitShop(ctx context.Context, version, failsIn string) (string, error) {
	files := map[string]string{}
	for _, environment := range environments {
		behavior := sandbox.Works
		if environment == failsIn {
			behavior = sandbox.Fails
		}
		files[environment+"/deployment.yaml"] = sandbox.Deployment("shop", "shop:"+version, behavior)
	}
	return d.shop.Commit(ctx, files)
}

// Promote takes a good commit through every environment, and then a bad one as far as staging.
func (d *Demo) Promote(ctx context.Context) error {
	if err := d.PrepareShop(ctx); err != nil {
		return err
	}
	if err := d.release(ctx, v1alpha1.PhaseSucceeded); err != nil {
		return err
	}
	commit, err := d.commitShop(ctx, "2.0", "staging")
	if err != nil {
		return err
	}
	Say(d.Out, "Commit %.7s has version 2.0, which will not come up in staging.", commit)
	if err := d.release(ctx, v1alpha1.PhaseFailed); err != nil {
		return err
	}
	Say(d.Out, "Prod never saw it, and dev and staging are back at 1.0.")
	return errors.Join(
		d.kubectl(ctx, "get", "deployments", "--all-namespaces", "--field-selector", "metadata.name=shop",
			"-o", "custom-columns=NAMESPACE:.metadata.namespace,IMAGE:.spec.template.spec.containers[0].image"),
		d.kubectl(ctx, "get", "applicationsyncsequences", "-n", sandbox.Namespace),
		d.kubectl(ctx, "syncjob", "history", "shop-staging"),
	)
}

// release creates the example sequence, follows it, and approves it when asked.
func (d *Demo) release(ctx context.Context, want v1alpha1.Phase) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	watch, err := d.Cluster.Watch(ctx, &v1alpha1.ApplicationSyncSequenceList{}, sandbox.Namespace)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, watch.Stop)()
	defer watch.Stop()
	if err := d.kubectl(ctx, "create", "-n", sandbox.Namespace, "-f", "examples/sequence.yaml"); err != nil {
		return err
	}

	var shown v1alpha1.RunStatus
	for event := range watch.ResultChan() {
		sequence, ok := event.Object.(*v1alpha1.ApplicationSyncSequence)
		// The last sequence may still be being released.
		if !ok || (shown.Phase == "" && sequence.Status.Phase.Finished() && sequence.Status.StartedAt != nil) || !d.show(&shown, sequence.Status.RunStatus) {
			continue
		}
		if shown.Reason == v1alpha1.ReasonWaitingForApproval {
			if err := d.kubectl(ctx, "syncjob", "approve", sequence.Name, "--yes"); err != nil {
				return err
			}
		}
		if shown.Phase.Finished() {
			break
		}
	}
	if shown.Phase != want {
		return errors.Join(fmt.Errorf("the sequence should have ended %s; its last phase was %q", want, shown.Phase), ctx.Err())
	}
	return nil
}
