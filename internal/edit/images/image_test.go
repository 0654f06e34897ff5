package images

import (
	"strings"
	"testing"
)

var (
	oldDigest = "sha256:" + strings.Repeat("a", 64)
	newDigest = "sha256:" + strings.Repeat("b", 64)
)

func TestParse(t *testing.T) {
	for ref, want := range map[string]Image{
		"nginx":                       {Name: "nginx"},
		"nginx:1.10":                  {Name: "nginx", Tag: "1.10"},
		"registry:5000/a/b":           {Name: "registry:5000/a/b"},
		"[::1]:5000/a:1":              {Name: "[::1]:5000/a", Tag: "1"},
		"a@" + newDigest:              {Name: "a", Digest: newDigest},
		"APP=r:5000/a:1@" + newDigest: {Name: "APP", NewName: "r:5000/a", Tag: "1", Digest: newDigest},
	} {
		if got, err := Parse(ref); err != nil || got != want || got.String() != ref {
			t.Errorf("%s: got %#v, %v", ref, got, err)
		}
	}
	for _, ref := range []string{"", ":1", "a:", "a@", "a=", "=a", "a=:1", "a:1=b", "a=b=c", "--help", "a b", "a:1,b=2", "a:$X", "a:1\n", "a@sha256:ab", "https://r/a"} {
		if got, err := Parse(ref); err == nil {
			t.Errorf("%q was read as %#v", ref, got)
		}
	}
}

func TestSame(t *testing.T) {
	groups := [][]string{
		{"nginx", "library/nginx", "docker.io/nginx", "index.docker.io/library/nginx"},
		{"team/nginx", "docker.io/team/nginx"},
		{"ghcr.io/nginx", "GHCR.io/nginx"},
		{"ghcr.io/library/nginx"}, {"localhost/nginx"}, {"docker.io/localhost/nginx"}, {"nginx-exporter"},
	}
	for i, group := range groups {
		for j, other := range groups {
			for _, name := range group {
				if got := Same(name, other[0]); got != (i == j) {
					t.Errorf("Same(%s, %s) is %t", name, other[0], got)
				}
			}
		}
	}
}
