package forge_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"syncjob.argoproj.io/syncjob/internal/adapter/forge"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

type gitHub struct{ *server }

func newGitHub(t *testing.T) *server {
	s, url := newServer(t)
	s.config.RepoURL, s.config.APIURL = "git@github.com:team/deploy.git", url
	gitHub{s}.serve("")
	return s
}

func newGitHubEnterprise(t *testing.T) *server {
	s, url := newServer(t)
	s.config.RepoURL = url + "/team/deploy.git"
	gitHub{s}.serve("/api/v3")
	return s
}

func (g gitHub) serve(root string) {
	g.config.Provider = forge.GitHub
	repo := " " + root + "/repos/team/deploy"
	g.handle("GET"+repo+"/pulls", g.list)
	g.handle("POST"+repo+"/pulls", g.create)
	g.handle("GET"+repo+"/pulls/{number}", func(c call) (int, any) {
		defer func() { c.pull.checked = true }()
		return http.StatusOK, g.full(c, c.pull)
	})
	g.handle("PATCH"+repo+"/pulls/{number}", func(c call) (int, any) {
		if c.pull.state == vcs.Merged {
			return invalid("state cannot be changed")
		}
		if c.text("state") == "closed" {
			c.pull.state = vcs.Closed
		}
		return http.StatusOK, g.full(c, c.pull)
	})
	g.handle("PUT"+repo+"/pulls/{number}/merge", g.accept)
	g.handle("POST"+repo+"/issues/{number}/labels", func(c call) (int, any) {
		for _, name := range c.body.([]any) {
			c.pull.label(name.(string))
		}
		return paged(c, c.pull.labels, func(name string) object { return object{"name": name} })
	})
	g.handle("GET"+repo+"/issues/{number}/comments", listComments)
	g.handle("POST"+repo+"/issues/{number}/comments", func(c call) (int, any) {
		c.pull.comments = append(c.pull.comments, c.text("body"))
		return http.StatusCreated, c.body
	})
}

func invalid(why string) (int, any) {
	return http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{{"code": "custom", "message": why}}}
}

func (gitHub) brief(p *pull) object {
	return object{
		"number": p.number, "html_url": fmt.Sprint("https://example.com/team/deploy/pull/", p.number),
		"state": map[bool]string{true: "open", false: "closed"}[p.state == vcs.Open],
		"head":  object{"ref": p.branch, "sha": p.head, "repo": object{"id": p.repoID}},
		"base":  object{"ref": p.base, "repo": object{"id": ownID}},
	}
}

func (g gitHub) full(c call, p *pull) object {
	pull := g.brief(p)
	pull["merged"] = p.state == vcs.Merged
	if c.Header.Get("X-GitHub-Api-Version") < "2026-03-10" {
		pull["merge_commit_sha"] = cmp.Or(p.mergeCommit, "a trial merge")
	}
	switch {
	case !p.checked:
		pull["mergeable_state"] = "unknown"
	case g.conflicting[p.head]:
		pull["mergeable_state"] = "dirty"
	case g.protected && !g.passed[p.head]:
		pull["mergeable_state"] = "blocked"
	default:
		pull["mergeable_state"] = "clean"
	}
	return pull
}

func (g gitHub) list(c call) (int, any) {
	query := c.URL.Query()
	// A head without its owner is ignored.
	_, branch, _ := strings.Cut(query.Get("head"), "team:")
	var pulls []*pull
	for _, p := range g.between(branch, query.Get("base")) {
		if p.state == vcs.Open || query.Get("state") == "all" {
			pulls = append(pulls, p)
		}
	}
	return paged(c, pulls, g.brief)
}

func (g gitHub) create(c call) (int, any) {
	switch {
	case g.isOpen(c.text("head"), c.text("base")):
		return invalid("A pull request already exists for team:" + c.text("head") + ".")
	case utf8.RuneCountInString(c.text("body")) > 65536 || utf8.RuneCountInString(c.text("title")) > 256:
		return invalid("too long")
	}
	return http.StatusCreated, g.full(c, g.add(ownID, c.text("head"), c.text("base"), c.text("body")))
}

// accept ignores branch protection, as GitHub does for an administrator.
func (g gitHub) accept(c call) (int, any) {
	method := map[string]forge.Method{"": forge.Merge, "merge": forge.Merge, "squash": forge.Squash, "rebase": forge.Rebase}[c.text("merge_method")]
	switch {
	case c.pull.state != vcs.Open || g.conflicting[c.pull.head]:
		return http.StatusMethodNotAllowed, message("Pull vcs.PullRequest is not mergeable")
	case cmp.Or(c.text("sha"), c.pull.head) != c.pull.head:
		return http.StatusConflict, message("Head branch was modified. Review and try the merge again.")
	case cmp.Or(g.only, method) != method:
		return http.StatusMethodNotAllowed, message(string(method) + " merges are not allowed on this repository.")
	}
	g.merge(c.pull, method, rand.Text())
	return http.StatusOK, object{"merged": true, "sha": c.pull.mergeCommit}
}
