package dist

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

func read(g *WithT, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	g.Expect(err).NotTo(HaveOccurred())
	return data
}

func TestTheChecksumsCoverTheRelease(t *testing.T) {
	g := NewWithT(t)
	var sums string
	names := []string{"alerts.yaml", "argocd-cm.yaml", "dashboard.json", "install.yaml", chartArchive, hostArchive, windowsArchive}
	for _, name := range names {
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(read(g, release, name)), name)
	}
	g.Expect(string(read(g, release, "checksums.txt"))).To(Equal(sums))
	g.Expect(fs.Glob(os.DirFS(release), "*")).To(ConsistOf(append(names, "checksums.txt")))
}

func TestEverythingKnowsItsVersion(t *testing.T) {
	g := NewWithT(t)
	expectVersion(g, unpacked)
	g.Expect(string(read(g, release, "install.yaml"))).To(ContainSubstring("image: syncjob-controller:" + version + "\n"))
	g.Expect(render(t, "image.repository=example")).To(ContainSubstring(`image: "example:` + version + `"`))
}

func expectVersion(g *WithT, programs string) {
	g.Expect(run(nil, filepath.Join(programs, "kubectl-syncjob"), "version")).To(HaveSuffix(" " + version + "\n"))
	g.Expect(run(nil, filepath.Join(programs, "syncjob-controller"), "--version")).To(HaveSuffix(" " + version + "\n"))
}

// Nothing here can run it.
func TestTheWindowsArchiveHasTheCLI(t *testing.T) {
	g := NewWithT(t)
	archive, err := zip.OpenReader(filepath.Join(release, windowsArchive))
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = archive.Close() }()
	g.Expect(fs.Glob(archive, "*")).To(ConsistOf("kubectl-syncjob.exe"))
	program, err := fs.ReadFile(archive, "kubectl-syncjob.exe")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(buildinfo.Read(bytes.NewReader(program))).To(HaveField("Settings", ContainElements(
		debug.BuildSetting{Key: "GOOS", Value: "windows"}, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}, debug.BuildSetting{Key: "-trimpath", Value: "true"})))
	g.Expect(bytes.Contains(program, []byte(version))).To(BeTrue(), "the version must be stamped")
}

func TestASecondReleaseReplacesTheFirst(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS(release))).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "syncjob-notes.txt"), nil, 0o600)).To(Succeed())
	g.Expect(makeDist(dir, version, "windows/amd64")).To(ContainSubstring(windowsArchive))
	g.Expect(fs.Glob(os.DirFS(dir), "syncjob*")).To(ConsistOf(chartArchive, windowsArchive, "syncjob-notes.txt"))
}

func TestABadReleaseWritesNothing(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	for _, c := range []struct{ version, platforms, complaint string }{
		{"1.2.3", "linux/amd64", "is not like v1.2.3"},
		{"v1.2.3+build", "linux/amd64", "is not like v1.2.3"},
		{version, "", "PLATFORMS is empty"},
		{version, "linux", "is not like linux/amd64"},
		{version, "linux/z80", "unsupported GOOS/GOARCH pair"},
	} {
		g.Expect(makeDist(dir, c.version, c.platforms)).Error().To(MatchError(ContainSubstring(c.complaint)))
	}
	g.Expect(os.ReadDir(dir)).To(BeEmpty())
}

// installManifest follows docs/installation.md.
func (s *site) installManifest() {
	s.t.Helper()
	s.kubectl("apply", "--server-side", "-f", filepath.Join(release, "install.yaml"))
	s.must(s.AwaitPolicies(ctx))
	s.rollOut(sandbox.Namespace)
}

func TestInstallYAMLWithTheArchive(t *testing.T) {
	s := newSite(t, unpacked)
	s.installManifest()
	s.Expect(s.installed()).To(ContainElements(
		HaveSuffix("/applicationwritebacks.syncjob.argoproj.io"), HaveSuffix("/syncjob-applicationwritebacks"), HaveSuffix("/syncjob-writer")))
	s.Expect(s.controllerMay(sandbox.Namespace, "get secrets -n "+sandbox.Namespace)).To(BeFalse())
	s.syncs(sandbox.Namespace)
	s.Expect(s.plugin(s.Kubeconfig, "history")).To(ContainSubstring("owner-of-app-1"))

	// As an upgrade does.
	s.installManifest()
	s.syncs(sandbox.Namespace)

	s.kubectl("delete", "applicationsyncpolicies,applicationsyncsequences,applicationwritebacks,applicationsyncs", "--all", "--all-namespaces", "--timeout=60s")
	s.stopController()
	s.kubectl("delete", "-f", filepath.Join(release, "install.yaml"), "--timeout=60s")
	s.Expect(s.installed()).To(BeEmpty())
}
