package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Process is a program that the sandbox has started. It can be stopped and started again.
type Process struct {
	// LogFile has its output, over all its starts.
	LogFile string

	path string
	args []string
	env  []string
	// ready returns nil once the program serves.
	ready func(context.Context) error

	mu     sync.Mutex
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs the program and waits until it serves.
func (p *Process) Start(ctx context.Context) error {
	log, err := os.OpenFile(p.LogFile, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	cmd, exited := exec.Command(p.path, p.args...), make(chan struct{})
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), p.env...), log, log
	// In a group of its own, Ctrl-C does not reach it, and the sandbox stops things in order.
	cmd.SysProcAttr = processAttributes()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	p.mu.Lock()
	p.cmd, p.exited = cmd, exited
	p.mu.Unlock()

	var notReady error
	err = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		if !p.Running() {
			return false, fmt.Errorf("it ended with %s", cmd.ProcessState)
		}
		notReady = p.ready(ctx)
		return notReady == nil, nil
	})
	if err != nil {
		p.Kill()
		return fmt.Errorf("starting %s: %w (%v)\n%s", strings.TrimSuffix(filepath.Base(p.LogFile), ".log"), err, notReady, p.Tail(20)) //nolint:errorlint // notReady may be nil.
	}
	return nil
}

// Running reports whether the program has been started and has not ended.
func (p *Process) Running() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-p.exited:
		return false
	default:
		return p.cmd != nil
	}
}

// Signal sends a signal to the program and its children.
func (p *Process) Signal(signal syscall.Signal) {
	if p.Running() {
		p.mu.Lock()
		defer p.mu.Unlock()
		_ = syscall.Kill(-p.cmd.Process.Pid, signal)
	}
}

// Kill ends the program as a crash would.
func (p *Process) Kill() { p.end(syscall.SIGKILL) }

// Stop asks the program to end, and reports whether it did so cleanly within ten seconds. If not, it is killed.
func (p *Process) Stop() bool { return p.end(syscall.SIGTERM) }

func (p *Process) end(signal syscall.Signal) bool {
	p.mu.Lock()
	cmd, exited := p.cmd, p.exited
	p.mu.Unlock()
	if cmd == nil {
		return true
	}
	p.Signal(signal)
	kill := time.AfterFunc(10*time.Second, func() { p.Signal(syscall.SIGKILL) })
	defer kill.Stop()
	<-exited
	return cmd.ProcessState.Success()
}

// PeakMemory returns the most bytes that the running program has had resident. It works only on Linux.
func (p *Process) PeakMemory() (int64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	var kibibytes int64
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(line, &kibibytes)
	return kibibytes << 10, err
}

// Log returns all that the program has printed.
func (p *Process) Log() string {
	data, err := os.ReadFile(p.LogFile)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

// Tail returns the last lines of the log.
func (p *Process) Tail(lines int) string {
	all := strings.Split(strings.TrimSpace(p.Log()), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n")
}

// output runs a command to its end and returns what it printed, or an error with what it complained of.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return string(stdout), fmt.Errorf("%s %s: %w\n%s", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, &stderr)
	}
	return string(stdout), nil
}

func listening(address string) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
