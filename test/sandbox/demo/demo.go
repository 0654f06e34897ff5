// Package demo shows the main job on the sandbox.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const (
	// Application is the one that the examples sync.
	Application = "node-front-end"
	destination = "shop"
)

// Demo narrates on Out what it does to a cluster that runs Argo CD.
type Demo struct {
	Cluster *sandbox.Cluster
	Out     io.Writer
	// Plugin is the path of kubectl-syncjob.
	Plugin string
	// Repository holds the Application's manifests, once Prepare has run.
	Repository *sandbox.Repository

	shop *sandbox.Repository
}

// Say prints a heading.
func Say(out io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(out, "\n==> "+format+"\n", args...)
}

// Prepare creates the Application with version 1.0 running and version 2.0 in Git.
func (d *Demo) Prepare(ctx context.Context) (err error) {
	if d.Repository, err = d.Cluster.NewRepository(ctx, Application); err != nil {
		return err
	}
	manifest := func(version string) string {
		return sandbox.Deployment(Application, Application+":"+version, sandbox.Slow)
	}
	commit, err := d.Repository.Commit(ctx, map[string]string{"deployment.yaml": manifest("2.0")})
	if err != nil {
		return err
	}
	Say(d.Out, "Application %s runs version 1.0. Commit %.7s in its Git repository has 2.0. Auto-sync is off.", Application, commit)
	return d.Cluster.Apply(ctx, strings.Join([]string{
		"{apiVersion: v1, kind: Namespace, metadata: {name: " + destination + "}}",
		strings.Replace(manifest("1.0"), "metadata:\n", "metadata:\n  namespace: "+destination+"\n", 1),
		sandbox.Application(sandbox.Namespace, Application, d.Repository.URL(), destination),
	}, "\n---\n"))
}

// Sync creates the example run, follows it, and shows the change in the cluster.
func (d *Demo) Sync(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	image := []string{"get", "deployment", "-n", destination, "-o", "custom-columns=NAME:.metadata.name,IMAGE:.spec.template.spec.containers[0].image"}
	if err := d.kubectl(ctx, image...); err != nil {
		return err
	}
	Say(d.Out, "Asking for a sync.")
	watch, err := d.Cluster.Watch(ctx, &v1alpha1.ApplicationSyncList{}, sandbox.Namespace)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, watch.Stop)()
	defer watch.Stop()
	if err := d.kubectl(ctx, "create", "-n", sandbox.Namespace, "-f", "examples/application-sync.yaml"); err != nil {
		return err
	}

	var shown v1alpha1.RunStatus
	for event := range watch.ResultChan() {
		run, ok := event.Object.(*v1alpha1.ApplicationSync)
		if ok && d.show(&shown, run.Status.RunStatus) && shown.Phase.Finished() {
			break
		}
	}
	if shown.Phase != v1alpha1.PhaseSucceeded {
		return errors.Join(fmt.Errorf("the run did not succeed; its last phase was %q", shown.Phase), ctx.Err())
	}
	Say(d.Out, "The change is live, and the run stays as the record.")
	return errors.Join(d.kubectl(ctx, image...), d.kubectl(ctx, "get", "applicationsyncs", "-n", sandbox.Namespace))
}

// show prints a status and makes it the shown one, if it says something new.
func (d *Demo) show(shown *v1alpha1.RunStatus, status v1alpha1.RunStatus) bool {
	if status.Message == shown.Message || status.Reason == v1alpha1.ReasonWaitingForController {
		return false
	}
	*shown = status
	_, _ = fmt.Fprintf(d.Out, "    %-10s %-19s %s\n", shown.Phase, shown.Reason, shown.Message)
	return true
}

func (d *Demo) kubectl(ctx context.Context, args ...string) error {
	quoted := slices.Clone(args)
	for i, arg := range args {
		if strings.ContainsAny(arg, `[{"`) {
			quoted[i] = "'" + arg + "'"
		}
	}
	_, _ = fmt.Fprintf(d.Out, "$ kubectl %s\n", strings.Join(quoted, " "))
	kubectl := d.Cluster.KubectlCommand(ctx, args...)
	kubectl.Env = append(kubectl.Env, "PATH="+filepath.Dir(d.Plugin)+string(os.PathListSeparator)+os.Getenv("PATH"))
	kubectl.Stdout, kubectl.Stderr = d.Out, d.Out
	if err := kubectl.Run(); err != nil {
		return fmt.Errorf("kubectl %s: %w", args[0], err)
	}
	return nil
}
