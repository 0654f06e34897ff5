package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// Root returns the top folder of the checkout that the working directory is in.
func Root() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "config", "crd")); err == nil {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("the sandbox must be started inside a checkout of syncjob"), err)
}

// ArgoCDVersion is the Argo CD release that the sandbox runs, unless ARGOCD_BIN names another binary.
func ArgoCDVersion() string { return cmp.Or(os.Getenv("ARGOCD_VERSION"), "3.6") }

// tools finds the programs that `make tools` installs.
type tools struct{ root string }

func (t tools) dir() string { return filepath.Join(t.root, "bin", "tools") }

func (t tools) kubernetes(program string) (string, error) {
	return find(filepath.Join(cmp.Or(os.Getenv("KUBEBUILDER_ASSETS"), filepath.Join(t.dir(), "kubernetes")), program))
}

func (t tools) argoCD() (string, error) {
	return find(cmp.Or(os.Getenv("ARGOCD_BIN"), filepath.Join(t.dir(), "argocd-"+ArgoCDVersion(), "argocd")))
}

func (t tools) argoCDCRDs() (string, error) {
	return find(cmp.Or(os.Getenv("ARGOCD_CRDS"), filepath.Join(t.dir(), "argocd-"+ArgoCDVersion(), "crds")))
}

func find(path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s is missing; `make tools` installs it: %w", filepath.Base(path), err)
	}
	return filepath.Abs(path)
}

// FindKubectl returns the path of the kubectl that a cluster would have, without starting one.
func FindKubectl() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	return tools{root}.kubernetes("kubectl")
}

// Tool returns the path of a program in bin/tools.
func (c *Cluster) Tool(name string) (string, error) { return find(filepath.Join(c.tools.dir(), name)) }

// Build compiles a program of cmd/, with the race detector if this program has it, and returns its path.
func Build(ctx context.Context, program string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(root, "bin", program)
	args := []string{"build"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		binary, args = filepath.Join(root, "bin", "race", program), append(args, "-race")
	}
	build := exec.CommandContext(ctx, "go", append(args, "-o", binary, "./cmd/"+program)...)
	build.Dir = root
	if _, err := output(build); err != nil {
		return "", err
	}
	return binary, nil
}
