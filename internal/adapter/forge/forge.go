// Package forge opens, follows, merges and closes pull requests on GitHub, GitLab and Gitea.
//
// Its caller polls and may crash between any two calls. So every call can be repeated, none waits or retries, and none
// leaves the forge with something to do later.
package forge

import (
	"context"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// Provider is a kind of forge.
type Provider string

// The providers. GitHub includes GitHub Enterprise. Gitea must be 1.22 or later.
const (
	GitHub Provider = "GitHub"
	GitLab Provider = "GitLab"
	Gitea  Provider = "Gitea"
)

// Config names a repository and says how to reach its forge.
type Config struct {
	Provider Provider
	// RepoURL is a clone URL: https, http, ssh or scp-like.
	RepoURL string
	// APIURL is the API's root, such as https://git.example.com/api/v3. By default it follows from RepoURL. The token
	// is sent here, so whoever chooses APIURL must be entitled to the token.
	APIURL string
	// Username matters only to Gitea, where it lets Token be a password.
	Username, Token string
	// CA has PEM certificates to trust besides the system's.
	CA []byte
}

// Proposal is a request to open. Head and Base are branches. A Title or Body too long for a forge is cut short.
type Proposal struct{ Head, Base, Title, Body string }

// Method is a way to merge. The empty one is whichever the repository prefers or allows.
type Method string

// The methods.
const (
	Merge  Method = "Merge"
	Squash Method = "Squash"
	Rebase Method = "Rebase"
)

// Client works on the requests of one repository. It is safe for concurrent use.
type Client interface {
	// Find returns the newest request from a branch of this repository into base, in any state and even if the branch
	// is gone, or nil if there is none. Gitea cannot filter by branch: if a branch has had several requests, and all
	// ended some hundreds of requests ago, it may be an earlier one.
	Find(ctx context.Context, head, base string) (*vcs.PullRequest, error)
	// Open opens a request, or returns the one that is open between these branches, unchanged.
	Open(ctx context.Context, proposal Proposal) (*vcs.PullRequest, error)
	// Label adds labels, and creates those that do not exist.
	Label(ctx context.Context, number int64, labels []string) error
	// Get returns a request.
	Get(ctx context.Context, number int64) (*vcs.PullRequest, error)
	// Merge merges now if the request's head is that commit, and returns nil if it has been merged at that commit. It
	// never bypasses branch protection. It returns ErrNotReady for all that may pass: required checks and reviews, a
	// conflict, or another head.
	Merge(ctx context.Context, number int64, head string, method Method) error
	// Close closes an open request, with one comment however often it is called. It leaves any other alone, so only
	// Get tells whether a merge came first.
	Close(ctx context.Context, number int64, comment string) error
}

// New returns a Client without making a request. Its errors match ErrRejected.
func New(config Config) (Client, error) {
	config.Token = strings.TrimSpace(config.Token)
	at, err := locate(config)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(config, at.api)
	if err != nil {
		return nil, err
	}
	c := &client{name: string(config.Provider) + " repository " + at.path(), redact: transport.redact}
	switch config.Provider {
	case GitHub:
		c.api, err = newGitHub(at, transport.client())
	case GitLab:
		c.api, err = newGitLab(at, transport.client())
	default:
		c.api = &giteaAPI{location: at, http: transport.client()}
	}
	if err != nil {
		return nil, failure(ErrRejected, "%v", err)
	}
	return c, nil
}
