// Package dist tests what `make dist` builds, as somebody would use it who has no checkout. Each way to install gets a
// cluster and an Argo CD of its own.
package dist

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const (
	version = "v0.7.0-rc.1"

	hostArchive    = "syncjob_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	windowsArchive = "syncjob_" + version + "_windows_amd64.zip"
	chartArchive   = "syncjob-0.7.0-rc.1.tgz"
)

var (
	// ctx ends on Ctrl-C, which fails the tests and lets them clean up.
	ctx      context.Context
	checkout string
	// release has what `make dist` wrote, and unpacked has the programs of the host's archive.
	release, unpacked string
)

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	ctx, _ = signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	if err := withRelease(m); err != nil {
		fmt.Fprintln(os.Stderr, "building the release:", err)
		os.Exit(1)
	}
}

func withRelease(m *testing.M) (err error) {
	if checkout, err = sandbox.Root(); err != nil {
		return err
	}
	if unpacked, err = os.MkdirTemp("", "syncjob-release-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(unpacked) }()
	release = filepath.Join(unpacked, "dist")
	if _, err := makeDist(release, version, runtime.GOOS+"/"+runtime.GOARCH+" windows/amd64"); err != nil {
		return err
	}
	if _, err := run(nil, "tar", "-xzf", filepath.Join(release, hostArchive), "-C", unpacked); err != nil {
		return err
	}
	m.Run()
	return nil
}

func makeDist(dir, version, platforms string) (string, error) {
	// The flags of the make that runs the tests are not for this one.
	return run([]string{"MAKEFLAGS="}, "make", "-C", checkout, "dist", "DIST="+dir, "VERSION="+version, "PLATFORMS="+platforms)
}

// run returns what a program prints, when it is started outside the checkout. An error has its complaints too.
func run(env []string, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = unpacked, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s%s", filepath.Base(program), strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), nil
}

// helm runs Helm apart from the user's own settings. With os.DevNull as the kubeconfig, it has no cluster.
func helm(t *testing.T, kubeconfig string, args ...string) (string, error) {
	home := t.TempDir()
	env := []string{"HELM_CONFIG_HOME=" + home, "HELM_CACHE_HOME=" + home, "HELM_DATA_HOME=" + home, "KUBECACHEDIR=" + home}
	return run(env, filepath.Join(checkout, "bin", "tools", "helm"), append(args, "--kubeconfig", kubeconfig)...)
}
