package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"syncjob.argoproj.io/syncjob/test/harness"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const shopImage = "registry.example.com/shop"

const chartValues = `# The shop.
image:
  repository: ` + shopImage + `
  tag: "1.0" # set by CI
replicas: 1
greeting: hello
`

// shopChart is a chart in the folder "chart". Its Deployment and ConfigMap have the Application's name.
func shopChart() files {
	const name = "{{ .Release.Name }}"
	return files{
		"chart/Chart.yaml":            "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
		"chart/values.yaml":           chartValues,
		"chart/templates/web.yaml":    sandbox.Deployment(`"`+name+`"`, `"{{ .Values.image.repository }}:{{ .Values.image.tag }}"`, sandbox.Works),
		"chart/templates/config.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\ndata:\n  value: {{ .Values.greeting | quote }}\n",
	}
}

// appAt creates an Application from the fields of its source.
func (e *env) appAt(name, repoURL, source string) {
	e.T.Helper()
	e.Must(cluster.Apply(e.Ctx, strings.Replace(sandbox.Application(e.Namespace, name, repoURL, e.Namespace), "path: .", source, 1)))
	e.T.Cleanup(func() { _ = cluster.Client.Delete(e.Ctx, e.AppRef(name)) })
}

// chartApp is appAt for shopChart, with further Helm settings.
func (e *env) chartApp(name, repoURL, helm string) {
	e.T.Helper()
	e.appAt(name, repoURL, fmt.Sprintf("path: chart, helm: {releaseName: %s, %s}", name, helm))
}

// overrideFile names the override of an Application outside Argo CD's own namespace.
func (e *env) overrideFile(dir, app string) string {
	return fmt.Sprintf("%s/.argocd-source-%s_%s.yaml", dir, e.Namespace, app)
}

func (e *env) inShop(args ...string) string {
	e.T.Helper()
	out, err := e.repo("shop").Git(e.Ctx, args...)
	e.Must(err)
	return out
}

// changedLines returns the lines that a commit of the repository "shop" removes and adds.
func (e *env) changedLines(commit string) (lines []string) {
	for line := range strings.SplitSeq(e.inShop("show", "--format=", "--unified=0", commit), "\n") {
		if (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")) && !strings.HasPrefix(line, "+++") && !strings.HasPrefix(line, "---") {
			lines = append(lines, line)
		}
	}
	return lines
}

func (e *env) deployedImage(name string) string {
	e.T.Helper()
	var live appsv1.Deployment
	e.Expect(e.exists(name, &live)).To(BeTrue())
	return live.Spec.Template.Spec.Containers[0].Image
}

func (e *env) writeExample(name string) *harness.WriteBack {
	e.T.Helper()
	return e.WriteBackNamed(e.Kubectl("create", "-f", "examples/write-back/"+name, "-o", "jsonpath={.metadata.name}"))
}

// holdPushes makes pushes to the repository "shop" wait in a hook. reached waits for the first, and release lets all go.
func (e *env) holdPushes(hook string) (reached, release func()) {
	dir := filepath.Join(e.repo("shop").Dir, ".git")
	script := "#!/bin/sh\ntouch reached\nwhile [ -e held ]; do sleep 0.1; done\n"
	e.Must(os.WriteFile(filepath.Join(dir, "held"), nil, 0o600))
	e.Must(os.MkdirAll(filepath.Join(dir, "hooks"), 0o700))
	e.Must(os.WriteFile(filepath.Join(dir, "hooks", hook), []byte(script), 0o700))
	release = func() { _ = os.Remove(filepath.Join(dir, "held")) }
	e.T.Cleanup(release)
	marker := filepath.Join(dir, "reached")
	return func() { e.Eventually(marker).Should(BeAnExistingFile()) }, release
}
