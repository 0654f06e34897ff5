package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/test/sandbox/demo"
)

// The controller runs here as config/default installs it: with those flags and that service account.
func TestTheDemoAndEveryExample(t *testing.T) {
	parallel(t)
	g, ctx := NewWithT(t), t.Context()
	controller, err := cluster.StartInstalledController(ctx, controllerBinary)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(controller.Kill)

	var out strings.Builder
	plugin, err := pluginBinary()
	g.Expect(err).NotTo(HaveOccurred())
	show := &demo.Demo{Cluster: cluster, Out: &out, Plugin: plugin}
	g.Expect(show.Prepare(ctx)).To(Succeed())
	g.Expect(show.Sync(ctx)).To(Succeed(), out.String)
	g.Expect(out.String()).To(MatchRegexp(`(?s)node-front-end:1\.0.*Queued.*Running.*Succeeded.*node-front-end:2\.0`))

	g.Expect(show.Promote(ctx)).To(Succeed(), out.String)
	g.Expect(out.String()).To(MatchRegexp(`(?s)WaitingForApproval.*Completed.*Rolled back: shop-dev, shop-staging.*(shop:1\.0.*){4}`))

	// The demo has run one sequence and the other has a test of its own. The integration suite runs the checks.
	examples, err := filepath.Glob(cluster.Path("examples", "*.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	examples = slices.DeleteFunc(examples, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "sequence") })
	g.Expect(examples).NotTo(BeEmpty())
	for _, example := range examples {
		name, err := cluster.Kubectl(ctx, "create", "-f", example, "-o", "name")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(cluster.Kubectl(ctx, "wait", "--for=condition=Complete", "--timeout=90s", strings.TrimSpace(name))).
			To(ContainSubstring("condition met"), example)
	}
	g.Expect(cluster.Kubectl(ctx, "get", "appsync", "-l", "syncjob.argoproj.io/observed", "-o", "name")).To(BeEmpty(), "no run is taken for another's sync")
	g.Expect(controller.Log()).NotTo(ContainSubstring("forbidden"))
	g.Expect(controller.Stop()).To(BeTrue())
}
