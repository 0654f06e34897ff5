//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheBrowsersCommandLineHasNoToken(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	for _, opener := range []string{"xdg-open", "open"} {
		g.Expect(os.WriteFile(filepath.Join(dir, opener), []byte("#!/bin/sh\nprintf %s \"$*\" >\"$PATH/arguments\""), 0o700)).To(Succeed())
	}
	t.Setenv("PATH", dir)
	cleanUp := openBrowser("http://127.0.0.1:8000/#token=SECRET")

	var launcher string
	g.Eventually(func() string {
		arguments, _ := os.ReadFile(filepath.Join(dir, "arguments"))
		launcher = string(arguments)
		return launcher
	}, "1m").Should(HaveSuffix(".html"))
	g.Expect(launcher).NotTo(ContainSubstring("SECRET"))
	g.Expect(os.Stat(launcher)).To(HaveField("Mode()", os.FileMode(0o600)))
	g.Expect(os.ReadFile(launcher)).To(ContainSubstring("SECRET"))
	cleanUp()
	g.Expect(launcher).NotTo(BeAnExistingFile())
}
