package argocd

import "testing"

func TestRepositoryAllowed(t *testing.T) {
	for _, c := range []struct {
		sourceRepos []string
		url         string
		want        bool
	}{
		{nil, "https://git.example/a", false},
		{[]string{"*"}, "git@git.example:a/b.git", true},
		{[]string{"https://git.example/team/*"}, "https://Git.example/team/app.git", true},
		{[]string{"https://git.example/team/*"}, "https://git.example/team/sub/app", false},
		{[]string{"https://git.example/team/**"}, "https://git.example/team/sub/app", true},
		{[]string{"ssh://git@git.example/team/*"}, "git@git.example:team/app.git", true},
		{[]string{"*", "!https://git.example/secret"}, "https://git.example/secret.git", false},
		{[]string{"!https://git.example/secret"}, "https://git.example/open", true},
	} {
		if got := RepositoryAllowed(c.sourceRepos, c.url); got != c.want {
			t.Errorf("RepositoryAllowed(%q, %q) = %t", c.sourceRepos, c.url, got)
		}
	}
}
