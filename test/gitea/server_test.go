package gitea_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"syncjob.argoproj.io/syncjob/test/gitea"
)

var (
	server *gitea.Server
	repos  atomic.Int32
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	dir, err := os.MkdirTemp("", "gitea")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if server, err = gitea.Start(context.Background(), dir); err != nil {
		return err
	}
	defer server.Stop()
	if m.Run() != 0 {
		return fmt.Errorf("the end of Gitea's log:\n%s", server.Tail(20))
	}
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func createRepo(t *testing.T, files map[string]string) gitea.Repo {
	t.Helper()
	repo, err := server.CreateRepo(fmt.Sprint("repo", repos.Add(1)), files)
	check(t, err)
	return repo
}

func TestGitOverHTTPAndSSH(t *testing.T) {
	repo, dir := createRepo(t, map[string]string{"app/values.yaml": "tag: 1\n", "README.md": "Mine.\n"}), t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "key"), server.SSHPrivateKey, 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "hosts"), server.KnownHosts, 0o600))
	git := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
			fmt.Sprintf("GIT_SSH_COMMAND=ssh -F /dev/null -i '%[1]s/key' -o IdentitiesOnly=yes -o StrictHostKeyChecking=yes -o UserKnownHostsFile='%[1]s/hosts'", dir))
		output, err := cmd.CombinedOutput()
		return strings.TrimSpace(string(output)), err
	}
	if _, err := git("ls-remote", repo.HTTPURL); err == nil {
		t.Error("the repository is not private")
	}
	as := func(secret string) string {
		return strings.Replace(repo.HTTPURL, "://", "://"+server.Username+":"+secret+"@", 1)
	}
	for name, url := range map[string]string{"password": as(server.Password), "token": as(server.Token), "ssh": repo.SSHURL} {
		var output string
		for _, args := range [][]string{
			{"clone", url, name}, {"-C", name, "commit", "--allow-empty", "-m", name}, {"-C", name, "push"}, {"-C", name, "rev-parse", "HEAD"},
		} {
			var err error
			if output, err = git(args...); err != nil {
				t.Fatalf("git %v: %v\n%s", args, err, output)
			}
		}
		if head, err := server.Head(repo.Name, "main"); head != output {
			t.Errorf("after a push by %s, main is at %s (%v), want %s", name, head, err, output)
		}
	}
}

func TestStopEndsTheServer(t *testing.T) {
	other, err := gitea.Start(t.Context(), t.TempDir())
	check(t, err)
	other.Stop()
	other.Stop()
	if conn, err := net.Dial("tcp", strings.TrimPrefix(other.URL, "http://")); err == nil {
		_ = conn.Close()
		t.Error("it still listens")
	}
}
