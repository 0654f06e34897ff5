// Command dist is behind `make dist`. It runs at the top of the checkout.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const stampedVariable = "syncjob.argoproj.io/syncjob/internal/version.stamped"

var (
	// A version is also the chart's, which must be semantic, and an image's tag, which cannot have a plus.
	versionPattern  = regexp.MustCompile(`^v(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)
	platformPattern = regexp.MustCompile(`^(linux|darwin|windows)/[a-z0-9]+$`)
)

// files are contents by name.
type files map[string][]byte

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// release is held in memory until it is whole, so that a failed build leaves no half of one behind.
type release struct {
	version string
	helm    string
	files   files
}

func main() {
	r := &release{files: files{}}
	flag.StringVar(&r.version, "version", "", "The version, such as v1.2.3.")
	flag.StringVar(&r.helm, "helm", "helm", "The program that packages the chart.")
	platforms := flag.String("platforms", "", "GOOS/GOARCH pairs, separated by spaces.")
	out := flag.String("out", "dist", "The folder to write to.")
	flag.Parse()
	err := r.build(strings.Fields(*platforms))
	if err == nil {
		err = r.write(*out)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func (r *release) build(platforms []string) error {
	if !versionPattern.MatchString(r.version) {
		return fmt.Errorf("VERSION %q is not like v1.2.3 or v1.2.3-rc.1", r.version)
	}
	if len(platforms) == 0 {
		return errors.New("PLATFORMS is empty")
	}
	for _, platform := range platforms {
		if !platformPattern.MatchString(platform) {
			return fmt.Errorf("PLATFORMS: %q is not like linux/amd64, darwin/arm64 or windows/amd64", platform)
		}
	}
	if err := errors.Join(r.addManifests(), r.addChart()); err != nil {
		return err
	}
	for _, platform := range platforms {
		fmt.Printf("==> Building %s for %s (a few minutes the first time)\n", r.version, platform)
		if err := r.addArchive(platform); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
	}
	var sums []byte
	for _, name := range r.files.names() {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(r.files[name]), name)
	}
	r.files["checksums.txt"] = sums
	return nil
}

func (r *release) addManifests() (err error) {
	for _, path := range []string{"config/install.yaml", "config/argocd/argocd-cm.yaml", "config/monitoring/alerts.yaml", "config/monitoring/dashboard.json"} {
		if r.files[filepath.Base(path)], err = os.ReadFile(filepath.Clean(path)); err != nil {
			return err
		}
	}
	const image = "image: syncjob-controller:"
	before, after, found := bytes.Cut(r.files["install.yaml"], []byte(image+"dev\n"))
	if !found {
		return errors.New("config/install.yaml does not have the image syncjob-controller:dev")
	}
	r.files["install.yaml"] = slices.Concat(before, []byte(image+r.version+"\n"), after)
	return nil
}

func (r *release) addChart() error {
	chart, err := produce(func(dir string) *exec.Cmd {
		return exec.Command(r.helm, "package", "config/helm/syncjob", //nolint:gosec // The caller chooses the program.
			"--version", strings.TrimPrefix(r.version, "v"), "--app-version", r.version, "--destination", dir)
	})
	maps.Copy(r.files, chart)
	return err
}

func (r *release) addArchive(platform string) error {
	goos, goarch, _ := strings.Cut(platform, "/")
	packages, extension, pack := []string{"./cmd/kubectl-syncjob", "./cmd/syncjob-controller"}, "tar.gz", tarball
	if goos == "windows" {
		packages, extension, pack = packages[:1], "zip", zipped
	}
	programs, err := produce(func(dir string) *exec.Cmd {
		flags := []string{"build", "-trimpath", "-ldflags=-s -w -X " + stampedVariable + "=" + r.version, "-o", dir}
		cmd := exec.Command("go", append(flags, packages...)...) //nolint:gosec // The version has been checked.
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
		return cmd
	})
	if err != nil {
		return err
	}
	r.files[fmt.Sprintf("syncjob_%s_%s_%s.%s", r.version, goos, goarch, extension)], err = pack(programs)
	return err
}

// produce runs a command that writes into a folder, and returns what it wrote.
func produce(command func(dir string) *exec.Cmd) (files, error) {
	dir, err := os.MkdirTemp("", "syncjob-dist-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	cmd := command(dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, out)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	written := files{}
	for _, entry := range entries {
		if written[entry.Name()], err = os.ReadFile(filepath.Clean(filepath.Join(dir, entry.Name()))); err != nil {
			return nil, err
		}
	}
	return written, nil
}

// write replaces an earlier release in the folder, and touches nothing else there.
func (r *release) write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil { //nolint:gosec // A release is for everybody to read.
		return err
	}
	earlier, _ := os.ReadFile(filepath.Clean(filepath.Join(dir, "checksums.txt"))) // There may be none.
	for line := range strings.Lines(string(earlier)) {
		if _, name, _ := strings.Cut(strings.TrimSpace(line), "  "); strings.HasPrefix(name, "syncjob") {
			if err := os.Remove(filepath.Join(dir, filepath.Base(name))); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
	}
	for _, name := range r.files.names() {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, r.files[name], 0o644); err != nil { //nolint:gosec // As above.
			return err
		}
		fmt.Println(path)
	}
	return nil
}
