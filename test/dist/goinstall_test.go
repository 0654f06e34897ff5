package dist

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/test/sandbox"
)

const module = "syncjob.argoproj.io/syncjob"

// publish returns a Git repository with the files that a commit of the checkout would have, tagged with the version.
func (s *site) publish() *sandbox.Repository {
	repo, err := s.NewRepository(ctx, "syncjob")
	s.must(err)
	names, err := run(nil, "git", "-C", checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	s.must(err)
	files := map[string]string{}
	for name := range strings.SplitSeq(names, "\x00") {
		// Git also lists what was deleted and not yet committed.
		if data, _ := os.ReadFile(filepath.Join(checkout, name)); len(data) > 0 {
			files[name] = string(data)
		}
	}
	_, err = repo.Commit(ctx, files)
	s.must(err)
	_, err = repo.Git(ctx, "tag", version)
	s.must(err)
	return repo
}

// `go install PACKAGE@VERSION` refuses a module with replace directives, and builds only what is committed.
func TestGoInstallFromGit(t *testing.T) {
	s := newSite(t, t.TempDir())
	repo := s.publish()

	// Go asks the module's host where its repository is, and takes no file: address for an answer. This server is
	// Go's proxy for all hosts. It forwards nothing, and refuses HTTPS, after which Go tries HTTP.
	const address = "https://git.invalid/syncjob"
	hosts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		_, _ = fmt.Fprintf(w, `<meta name="go-import" content="%s git %s">`, module, address)
	}))
	defer hosts.Close()
	downloaded, err := run(nil, "go", "env", "GOMODCACHE")
	s.must(err)

	_, err = run([]string{
		"HTTP_PROXY=" + hosts.URL, "HTTPS_PROXY=" + hosts.URL, "NO_PROXY=none.invalid", "GONOPROXY=syncjob.argoproj.io", "GOINSECURE=syncjob.argoproj.io",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url." + repo.URL() + ".insteadOf", "GIT_CONFIG_VALUE_0=" + address, "GIT_ALLOW_PROTOCOL=file",
		// The made-up version must stay out of the user's module cache, which only supplies the dependencies.
		"GOMODCACHE=" + t.TempDir(), "GOPROXY=file://" + strings.TrimSpace(downloaded) + "/cache/download", "GOSUMDB=off",
		// With the flags of `make dist`, the dependencies are already compiled.
		"CGO_ENABLED=0", "GOFLAGS=" + os.Getenv("GOFLAGS") + " -trimpath -modcacherw", "GOBIN=" + s.programs,
	}, "go", "install", module+"/cmd/kubectl-syncjob@"+version, module+"/cmd/syncjob-controller@"+version)
	s.must(err)

	expectVersion(s.WithT, s.programs)
	s.installManifest()
	s.syncs(sandbox.Namespace)
	s.Expect(s.plugin(s.Kubeconfig, "get")).To(ContainSubstring("Succeeded"))
}
