package forge

import (
	"errors"
	"strings"
	"testing"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func TestLocate(t *testing.T) {
	for _, c := range []struct {
		provider              Provider
		repo, api, root, path string
	}{
		{GitHub, "https://user@GitHub.com/a/b.git/", "", "https://api.github.com", "a/b"},
		{GitHub, "http://github.com/a/.github", "", "https://api.github.com", "a/.github"},
		{GitHub, "ssh://git@ssh.github.com:443/a/b.git", "", "https://api.github.com", "a/b"},
		{GitHub, "corp@corp.ghe.com:a/b.git", "", "https://api.corp.ghe.com", "a/b"},
		{GitHub, "https://git.example:8443/a/b", "", "https://git.example:8443/api/v3", "a/b"},
		{GitHub, "git.example:a/b", "https://api.git.example/", "https://api.git.example", "a/b"},
		{GitLab, "git@gitlab.com:a/b/c.git", "", "https://gitlab.com/api/v4", "a/b/c"},
		{GitLab, "ssh://git@git.example:2222/a/b/c.git", "", "https://git.example/api/v4", "a/b/c"},
		{GitLab, "https://git.example/lab/a/b.git", "https://git.example/lab", "https://git.example/lab/api/v4", "a/b"},
		{GitLab, "git@git.example:lab/a/b.git", "https://git.example/lab/api/v4/", "https://git.example/lab/api/v4", "lab/a/b"},
		{Gitea, "http://git.example:3000/tools/tea/a/b.git", "", "http://git.example:3000/tools/tea/api/v1", "a/b"},
		{Gitea, "git@[2001:db8::1]:/a/b.git", "", "https://[2001:db8::1]/api/v1", "a/b"},
	} {
		at, err := locate(Config{Provider: c.provider, RepoURL: c.repo, APIURL: c.api})
		if err != nil || at.api.String() != c.root || at.path() != c.path {
			t.Errorf("%s: got %s at %v (%v), want %s at %s", c.repo, at.path(), at.api, err, c.path, c.root)
		}
	}
}

func TestDetect(t *testing.T) {
	for repo, want := range map[string]Provider{
		"git@github.com:a/b.git": GitHub, "https://corp.ghe.com/a/b": GitHub, "ssh://git@altssh.gitlab.com:443/a/b": GitLab, "https://gitea.com/a/b": Gitea,
		"https://github.com.example/a/b": "", "https://github.com@git.example/a/b": "", "https://gitlab.example/a/b": "", "/github.com/a/b": "", "": "",
	} {
		remote, _ := vcs.ParseRemote(repo)
		if got := Detect(remote); got != want {
			t.Errorf("%s: got %q, want %q", repo, got, want)
		}
	}
}

func TestNewRejectsBadConfigs(t *testing.T) {
	const repo = "https://git.example/a/b"
	for _, config := range []Config{
		{Provider: "Other", RepoURL: repo},
		{Provider: GitHub, RepoURL: repo + "/c"},
		{Provider: Gitea, RepoURL: "file:///a/b"},
		{Provider: Gitea, RepoURL: "https://git.example/a"},
		{Provider: Gitea, RepoURL: "https://user:secret@git.example/a/b"},
		{Provider: Gitea, RepoURL: "https://user:secret@git.example:port/a/b"},
		{Provider: GitLab, RepoURL: "https://git.example/a/%2e%2e/b"},
		{Provider: GitHub, RepoURL: "https://git.example/a/b%3Fc"},
		{Provider: Gitea, RepoURL: repo, APIURL: "git.example"},
		{Provider: Gitea, RepoURL: repo, APIURL: "https://user:secret@git.example"},
		{Provider: Gitea, RepoURL: repo, Token: "secret\nmore"},
		{Provider: Gitea, RepoURL: repo, CA: []byte("secret")},
	} {
		if _, err := New(config); !errors.Is(err, ErrRejected) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}
