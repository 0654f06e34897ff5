package browser

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

// dashboard is a running `kubectl syncjob ui`.
type dashboard struct {
	url, origin, token string
	// stop presses Ctrl-C, and expects a clean end.
	stop func()
}

func (e *env) command(kubeconfig string, flags ...string) *exec.Cmd {
	if !slices.Contains(flags, "--all-namespaces") {
		flags = append(flags, "--namespace", e.Namespace)
	}
	return exec.Command(pluginBinary, append([]string{"ui", "--no-browser", "--kubeconfig", kubeconfig}, flags...)...)
}

func (e *env) serve(kubeconfig string, flags ...string) *dashboard {
	e.T.Helper()
	cmd, stdout, stderr := e.command(kubeconfig, flags...), gbytes.NewBuffer(), gbytes.NewBuffer()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	e.Must(cmd.Start())
	complaints := func() string { return string(stderr.Contents()) }
	d := &dashboard{stop: sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			e.T.Errorf("the dashboard ended with %v: %s", err, complaints())
		}
	})}
	e.T.Cleanup(d.stop)
	e.Eventually(stdout).Should(gbytes.Say(`^http://127\.0\.0\.1:\d+/#token=\w{26,}\n`), complaints)
	d.url = strings.TrimSpace(string(stdout.Contents()))
	d.origin, d.token, _ = strings.Cut(d.url, "/#token=")
	return d
}

func TestFailuresAtTheStart(t *testing.T) {
	e := newRecords(t, "start")
	out, err := e.command(e.User("stranger").Kubeconfig).CombinedOutput()
	e.Expect(err).To(HaveOccurred())
	e.Expect(string(out)).To(And(ContainSubstring("forbidden"), Not(ContainSubstring("#token="))))

	port := strings.TrimPrefix(e.serve(cluster.Kubeconfig).origin, "http://127.0.0.1:")
	out, err = e.command(cluster.Kubeconfig, "--port", port).CombinedOutput()
	e.Expect(err).To(HaveOccurred())
	e.Expect(string(out)).To(ContainSubstring("address already in use"))
}
