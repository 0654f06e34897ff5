package vcs

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestSpellingsShareAKey(t *testing.T) {
	g := NewWithT(t)
	for url, location := range map[string]string{
		"https://example.com/team/app":              "https://example.com/team/app",
		"HTTPS://me@Example.COM:8443/Team/App.git/": "https://Example.COM:8443/Team/App.git/",
		"http://example.com.//team/%61pp/.git":      "http://example.com.//team/%61pp/.git",
		"ssh://example.com:2222/team/app.git":       "ssh://git@example.com:2222/team/app.git",
		"deploy@example.com:team/app.git":           "deploy@example.com:team/app.git",
		"example.com:/team/app":                     "git@example.com:/team/app",
	} {
		r, err := ParseRemote(url)
		g.Expect([]string{r.String(), r.Host(), r.Key(), r.Location()}, err).To(Equal([]string{url, "example.com", "example.com/team/app", location}))
		g.Expect(r.SSH()).To(Equal(!strings.HasPrefix(location, "http")))
	}
	g.Expect(ParseRemote("git@[2001:DB8:0::1]:app")).To(HaveField("Key()", "2001:db8::1/app"))
	g.Expect(ParseRemote("file:///srv/my app.git")).To(HaveField("Key()", "/srv/my app"))
}

func TestBadURLsAreRefusedUnquoted(t *testing.T) {
	for _, url := range []string{
		"", "/srv/app", "app", "ext::hunter2", "fd::3", "git://example.com/app", "ext::https://example.com/app",
		"--option", "-oOption:app", "ssh://-oOption/app", "ssh://-u@example.com/app", "ssh://%2du@example.com/app", "example.com:-app",
		"https://me:hunter2@example.com/app", "https://me%3Ahunter2@example.com/app", "me:hunter2@example.com:app",
		"https://me:hunter2/x@example.com/app", "https://me:12/hunter2?@example.com/app", "ftp://me:hunter2@example.com/app",
		"https://example.com/app\n", "https://example.com/a%0ab", "https://example.com/a b", "https://example.com/\xff",
		"https://example.com/a/../b", "https://example.com/a/%2e%2E/b", "https://example.com/a/..;/b", "https://example.com/a/./b",
		"https://example.com/a%2fb", "https://example.com/a%252e", "https://example.com/a\\b", "https://example.com/a%zz",
		"https://example.com/app?token=hunter2", "https://example.com#@example.org/app", "ssh://example.com/a@[example.org]/b",
		"https://example.com", "https:///app", "https://example.com:0/app", "https://example.com:99999/app", "https://[:]/app",
		"file://example.com/app", "example.com:$(app)", "https://example.com/" + strings.Repeat("a", maxURLBytes),
	} {
		NewWithT(t).Expect(ParseRemote(url)).Error().To(And(MatchError(ErrInvalid), MatchError(Not(ContainSubstring("hunter2")))), url)
	}
}

func TestUnder(t *testing.T) {
	const https, scp = "https://example.com/team/app.git", "git@example.com:team/app.git"
	for _, c := range []struct {
		url, prefix string
		want        bool
	}{
		{https, "https://example.com", true},
		{https, "https://EXAMPLE.com:443/Team/", true},
		{https, "https://example.com/team/app", true},
		{https, "http://example.com/team", true},
		{"https://example.com/team/app", https, true},
		{scp, "ssh://git@example.com:22/team", true},
		{scp, "git@example.com", true},
		{scp, "git@example.com:", true},
		{https, "", false},
		{https, "https://", false},
		{https, "https://example.co", false},
		{https, "https://example.com/te", false},
		{https, "https://example.com/team.git", false},
		{https, "https://example.com/team/app/more", false},
		{https, "https://example.com:8443", false},
		{https, "http://example.com:8080", false},
		{https, "git@example.com:team", false},
		{scp, "https://example.com:22", false},
		{"http://example.com:443/team/app", "https://example.com", false},
		{"https://example.com.example.org/app", "https://example.com", false},
		{"https://example.com@example.org/app", "https://example.com", false},
	} {
		remote, err := ParseRemote(c.url)
		NewWithT(t).Expect(remote.Under(c.prefix), err).To(Equal(c.want), "%s under %q", c.url, c.prefix)
	}
}
