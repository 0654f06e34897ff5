package forge_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"syncjob.argoproj.io/syncjob/internal/adapter/forge"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

type object = map[string]any

const ownID, forkID = 1, 2

type pull struct {
	number                     int64
	repoID                     int
	branch, base, head, body   string
	state                      vcs.State
	method                     forge.Method
	mergeCommit                string
	labels, comments, commands []string
	// checked is whether the forge has computed if it can merge, which it does only once asked.
	checked bool
}

// server is one repository, which a dialect serves as GitHub's or GitLab's documentation says.
type server struct {
	mu     sync.Mutex
	mux    *http.ServeMux
	config forge.Config

	branches            map[string]string
	pulls               []*pull
	only                forge.Method
	protected           bool
	passed, conflicting map[string]bool
	requests            int
	// intercept sees each request first, and returns a status to answer in the dialect's place, or 0.
	intercept func(*http.Request) (int, any)
}

func newServer(t *testing.T) (*server, string) {
	s := &server{mux: http.NewServeMux(), branches: map[string]string{"main": rand.Text()}, passed: map[string]bool{}, conflicting: map[string]bool{}}
	web := httptest.NewTLSServer(s.mux)
	t.Cleanup(web.Close)
	s.config = forge.Config{Token: rand.Text(), CA: certificate(web)}
	return s, web.URL
}

func certificate(web *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw})
}

// call is a request with its JSON body, and the pull request that its path names.
type call struct {
	*http.Request
	reply http.Header
	body  any
	pull  *pull
}

func (c call) field(name string) any {
	fields, _ := c.body.(object)
	return fields[name]
}

func (c call) text(name string) string {
	text, _ := c.field(name).(string)
	return text
}

func (s *server) handle(pattern string, handler func(call) (int, any)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		s.requests++
		status, body := s.answer(call{Request: r, reply: w.Header()}, handler)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	})
}

func (s *server) answer(c call, handler func(call) (int, any)) (int, any) {
	if c.Header.Get("Authorization") != "Bearer "+s.config.Token {
		return http.StatusUnauthorized, message("Bad credentials")
	}
	if s.intercept != nil {
		if status, body := s.intercept(c.Request); status != 0 {
			return status, body
		}
	}
	_ = json.NewDecoder(c.Body).Decode(&c.body)
	if number, err := strconv.Atoi(c.PathValue("number")); err == nil {
		if number > len(s.pulls) {
			return http.StatusNotFound, message("Not Found")
		}
		c.pull = s.pulls[number-1]
	}
	return handler(c)
}

func message(text any) object { return object{"message": text} }

// paged gives smaller pages than asked for, as a server may.
func paged[T any](c call, items []T, render func(T) object) (int, any) {
	const size = 3
	query := c.URL.Query()
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		c.reply.Set("Link", fmt.Sprintf(`<https://%s%s?%s>; rel="next"`, c.Host, c.URL.EscapedPath(), query.Encode()))
		c.reply.Set("X-Next-Page", query.Get("page"))
	}
	list := []object{}
	for _, item := range items[min((page-1)*size, len(items)):min(page*size, len(items))] {
		list = append(list, render(item))
	}
	return http.StatusOK, list
}

func listComments(c call) (int, any) {
	return paged(c, c.pull.comments, func(text string) object { return object{"body": text} })
}

// between returns the newest first. An empty branch stands for any.
func (s *server) between(branch, base string) (found []*pull) {
	for _, p := range slices.Backward(s.pulls) {
		if cmp.Or(branch, p.branch) == p.branch && cmp.Or(base, p.base) == p.base {
			found = append(found, p)
		}
	}
	return found
}

func (s *server) isOpen(branch, base string) bool {
	return slices.ContainsFunc(s.between(branch, base), func(p *pull) bool { return p.state == vcs.Open && p.repoID == ownID })
}

func (s *server) add(repoID int, branch, base, body string) *pull {
	p := &pull{number: int64(len(s.pulls) + 1), repoID: repoID, branch: branch, base: base, head: s.branches[branch], body: body, state: vcs.Open}
	s.pulls = append(s.pulls, p)
	return p
}

func (s *server) merge(p *pull, method forge.Method, commit string) {
	p.state, p.method, p.mergeCommit, s.branches[p.base] = vcs.Merged, method, commit, commit
}

func (p *pull) label(name string) {
	if !slices.Contains(p.labels, name) {
		p.labels = append(p.labels, name)
	}
}

func (s *server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *server) Config() forge.Config { return s.config }

func (s *server) Push(branch string) string {
	defer s.lock()()
	s.branches[branch] = rand.Text()
	for _, p := range s.between(branch, "") {
		if p.state == vcs.Open && p.repoID == ownID {
			p.head, p.checked = s.branches[branch], false
		}
	}
	return s.branches[branch]
}

func (s *server) Tip(branch string) string {
	defer s.lock()()
	return s.branches[branch]
}

func (s *server) DeleteBranch(branch string) {
	defer s.lock()()
	delete(s.branches, branch)
}

// OpenFromFork fills more than a page.
func (s *server) OpenFromFork(branch string) {
	defer s.lock()()
	for range 4 {
		s.add(forkID, branch, "main", "")
	}
}

func (s *server) Allow(method forge.Method) {
	defer s.lock()()
	s.only = method
}

func (s *server) RequireCheck() {
	defer s.lock()()
	s.protected = true
}

func (s *server) PassCheck(commit string) {
	defer s.lock()()
	s.passed[commit] = true
}

func (s *server) Conflict(branch string) string {
	head := s.Push(branch)
	defer s.lock()()
	s.conflicting[head] = true
	return head
}

func (*server) ReportsConflicts() bool { return true }

func (s *server) Reopen(number int64) {
	defer s.lock()()
	s.pulls[number-1].state = vcs.Open
}

func (s *server) snapshot(number int64) pull {
	defer s.lock()()
	return *s.pulls[number-1]
}

func (s *server) Body(number int64) string       { return s.snapshot(number).body }
func (s *server) Labels(number int64) []string   { return s.snapshot(number).labels }
func (s *server) Comments(number int64) []string { return s.snapshot(number).comments }
