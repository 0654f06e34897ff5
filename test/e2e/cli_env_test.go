package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	api "syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

var pluginBinary = sync.OnceValues(func() (string, error) { return sandbox.Build(context.Background(), "kubectl-syncjob") })

// plugin is the built CLI in the hands of one user.
type plugin struct {
	e    *env
	user *sandbox.User
}

// servedEnv returns a namespace with a controller.
func servedEnv(t *testing.T) *env {
	e := newEnv(t, "operation")
	e.start("--health-settle=200ms")
	return e
}

func (e *env) plugin(name string, roles ...string) plugin { return plugin{e, e.User(name, roles...)} }

// call is one use of the plugin.
type call struct {
	e              *env
	cmd            *exec.Cmd
	stdout, stderr *gbytes.Buffer
	done           chan struct{}
}

// prepare splits a line at its spaces. more are passed whole.
func (p plugin) prepare(line string, more ...string) *call {
	p.e.T.Helper()
	binary, err := pluginBinary()
	p.e.Must(err)
	c := &call{e: p.e, stdout: gbytes.NewBuffer(), stderr: gbytes.NewBuffer(), done: make(chan struct{})}
	c.cmd = exec.CommandContext(p.e.Ctx, binary, append(append(strings.Fields(line), more...), "-n", p.e.Namespace)...)
	c.cmd.Env = []string{"KUBECONFIG=" + p.user.Kubeconfig, "GORACE=halt_on_error=1 atexit_sleep_ms=0"}
	c.cmd.Stdout, c.cmd.Stderr = c.stdout, c.stderr
	return c
}

func (c *call) start() *call {
	c.e.T.Helper()
	c.e.Must(c.cmd.Start())
	go func() {
		defer close(c.done)
		_ = c.cmd.Wait() // exits looks at the code.
	}()
	return c
}

func (p plugin) start(line string, more ...string) *call {
	p.e.T.Helper()
	return p.prepare(line, more...).start()
}

// run expects an exit code.
func (p plugin) run(code int, line string, more ...string) *call {
	p.e.T.Helper()
	return p.start(line, more...).exits(code)
}

func (c *call) exits(code int) *call {
	c.e.T.Helper()
	c.e.Eventually(c.done).WithPolling(10*time.Millisecond).Should(BeClosed(), c.String)
	c.e.Expect(c.cmd.ProcessState.ExitCode()).To(Equal(code), c.String)
	c.e.T.Logf("%.2000s", c)
	return c
}

func (c *call) String() string {
	return fmt.Sprintf("$ %s\n%s%s", strings.Join(c.cmd.Args[1:], " "), c.out(), c.stderr.Contents())
}

func (c *call) out() string { return string(c.stdout.Contents()) }

// says waits until each pattern has appeared on one of the streams.
func (c *call) says(patterns ...string) *call {
	c.e.T.Helper()
	for _, pattern := range patterns {
		said := regexp.MustCompile("(?m)" + pattern)
		found := func() bool { return said.Match(c.stdout.Contents()) || said.Match(c.stderr.Contents()) }
		c.e.Eventually(func() bool { return found() || c.over() }).Should(BeTrue(), c.String)
		c.e.Expect(found()).To(BeTrue(), "%q is not in:\n%s", pattern, c)
	}
	return c
}

func (c *call) over() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// created returns the name of the first run that the call creates.
func (c *call) created() string {
	c.e.T.Helper()
	const line = `\.io/(\S+) created`
	return regexp.MustCompile(line).FindStringSubmatch(c.says(line).String())[1]
}

func (c *call) signal(signal os.Signal) *call {
	c.e.T.Helper()
	c.e.Must(c.cmd.Process.Signal(signal))
	return c
}

func decoded[T any](c *call) (value T) {
	c.e.T.Helper()
	c.e.Expect(json.Unmarshal(c.stdout.Contents(), &value)).To(Succeed(), c.String)
	return value
}

func (e *env) storedSync(name string) *api.ApplicationSync {
	e.T.Helper()
	run := &api.ApplicationSync{}
	e.Must(cluster.Client.Get(e.Ctx, e.Key(name), run))
	return run
}

// relay is a way to the sandbox's API server that can be cut.
type relay struct {
	address string
	mu      sync.Mutex
	cut     bool
	open    []net.Conn
}

func (e *env) relay() *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	e.Must(err)
	r := &relay{address: "https://" + listener.Addr().String()}
	e.T.Cleanup(func() {
		_ = listener.Close()
		r.setCut(true)
	})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			r.pass(conn)
		}
	}()
	return r
}

func (r *relay) pass(client net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.cut {
		if server, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(cluster.Config.Host, "https://"), "/")); err == nil {
			r.open = append(r.open, client, server)
			go func() { _, _ = io.Copy(client, server) }()
			go func() { _, _ = io.Copy(server, client) }()
			return
		}
	}
	_ = client.Close()
}

func (r *relay) setCut(cut bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.open {
		_ = conn.Close()
	}
	r.cut, r.open = cut, nil
}
