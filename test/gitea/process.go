package gitea

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const loopback = "127.0.0.1"

func findBinary() (string, error) {
	if path := os.Getenv("GITEA_BIN"); path != "" {
		return filepath.Abs(path)
	}
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if path, err := exec.LookPath(filepath.Join(dir, "bin", "tools", "gitea")); err == nil {
			return path, nil
		}
	}
	return "", errors.Join(errors.New("gitea is missing; `make bin/tools/gitea` installs it, or GITEA_BIN names it"), err)
}

// freePorts returns two loopback ports, below both the sandbox's and those of outgoing connections, so that neither
// takes one while Gitea starts.
func freePorts() (web, ssh string, err error) {
	const first, count = 10000, 2000
	var ports []string
	for _, offset := range rand.Perm(count) {
		port := strconv.Itoa(first + offset)
		if listener, err := net.Listen("tcp", net.JoinHostPort(loopback, port)); err == nil {
			_ = listener.Close()
			if ports = append(ports, port); len(ports) == 2 {
				return ports[0], ports[1], nil
			}
		}
	}
	return "", "", errors.New("no free port on loopback")
}

// command keeps the user's Git and Gitea settings away from Gitea.
func (s *Server) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, append([]string{"--work-path", s.dir, "--config", s.configFile()}, args...)...)
	cmd.Dir, cmd.SysProcAttr = s.dir, processAttributes()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "USER=" + sshUser, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (s *Server) run(ctx context.Context, args ...string) error {
	if output, err := s.command(ctx, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("gitea %s: %w\n%s", args[0], err, output)
	}
	return nil
}

// serve starts Gitea, which outlives ctx, and waits until ready returns nil.
func (s *Server) serve(ctx context.Context, ready func() error) error {
	log, err := os.Create(s.LogFile)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	cmd := s.command(context.WithoutCancel(ctx), "web")
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	s.pid, s.exited = cmd.Process.Pid, make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(s.exited)
	}()
	for err = ready(); err != nil; err = ready() {
		select {
		case <-s.exited:
			return fmt.Errorf("gitea ended with %s\n%s", cmd.ProcessState, s.Tail(20))
		case <-ctx.Done():
			return fmt.Errorf("waiting for Gitea: %w: %w\n%s", ctx.Err(), err, s.Tail(20))
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

// Stop kills Gitea and its children, and waits until it has ended. It may be called again.
func (s *Server) Stop() {
	if s.exited == nil {
		return
	}
	select {
	case <-s.exited:
	default:
		_ = syscall.Kill(-s.pid, syscall.SIGKILL)
		<-s.exited
	}
}

// Tail returns the last lines of Gitea's log.
func (s *Server) Tail(lines int) string {
	data, err := os.ReadFile(s.LogFile)
	if err != nil {
		return err.Error()
	}
	all := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n")
}
