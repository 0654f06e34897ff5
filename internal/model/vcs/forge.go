package vcs

import "cmp"

// State is where a request stands.
type State string

// The states. Closed means closed without a merge.
const (
	Open   State = "Open"
	Merged State = "Merged"
	Closed State = "Closed"
)

// PullRequest is a pull request, or on GitLab a merge request.
type PullRequest struct {
	Number int64
	URL    string
	State  State
	// Head is the proposed commit. It can lag behind a push, and GitLab leaves it empty at first.
	Head string
	// Base is the target branch.
	Base string
	// MergeCommit is, once Merged, the commit of the base branch that holds the change, whatever the method.
	MergeCommit string
	// Conflict is true if an open request is known not to merge cleanly. It is never true on Gitea, whose API gives
	// the same answer for a conflict as for a check that has not finished.
	Conflict bool
}

var hostAliases = map[string]string{
	"www.github.com": "github.com", "ssh.github.com": "github.com",
	"www.gitlab.com": "gitlab.com", "altssh.gitlab.com": "gitlab.com",
}

// WebHost returns the main name of a public forge for one of its others, and any other host as it is.
func WebHost(host string) string { return cmp.Or(hostAliases[host], host) }
