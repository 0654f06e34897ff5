package gitea

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	sdk "code.gitea.io/sdk/gitea"
)

// Repo is a private repository of the server's user.
type Repo struct{ Name, HTTPURL, SSHURL string }

// CreateRepo creates a repository whose branch main has a README.md and the files, by path.
func (s *Server) CreateRepo(name string, files map[string]string) (Repo, error) {
	repo, _, err := s.Client.CreateRepo(sdk.CreateRepoOption{Name: name, Private: true, AutoInit: true, Readme: "Default", DefaultBranch: "main"})
	if err != nil {
		return Repo{}, fmt.Errorf("creating repository %s: %w", name, err)
	}
	if len(files) > 0 {
		_, err = s.Commit(name, files)
	}
	return Repo{Name: name, HTTPURL: repo.CloneURL, SSHURL: repo.SSHURL}, err
}

// Commit writes the files to main, and returns the commit.
func (s *Server) Commit(repo string, files map[string]string) (string, error) {
	return s.CommitTo(repo, "main", files)
}

// CommitTo writes the files to a branch, which starts from main if it is new, and returns the commit.
func (s *Server) CommitTo(repo, branch string, files map[string]string) (string, error) {
	options := sdk.ChangeFilesOptions{Branch: branch, Message: "Change files"}
	if _, response, err := s.Client.GetRepoBranch(s.Username, repo, branch); hasStatus(response, http.StatusNotFound) {
		options.Branch, options.NewBranch = "main", branch
	} else if err != nil {
		return "", err
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		change := &sdk.ChangeFileOperation{Operation: "create", Path: path, Content: base64.StdEncoding.EncodeToString([]byte(files[path]))}
		if old, response, err := s.Client.GetContents(s.Username, repo, options.Branch, path); err == nil {
			change.Operation, change.SHA = "update", old.SHA
		} else if !hasStatus(response, http.StatusNotFound) {
			return "", err
		}
		options.Files = append(options.Files, change)
	}
	result, _, err := s.Client.ChangeFiles(s.Username, repo, options)
	if err != nil {
		return "", fmt.Errorf("committing to %s of %s: %w", branch, repo, err)
	}
	return result.Commit.SHA, nil
}

// Head returns the commit at the tip of a branch.
func (s *Server) Head(repo, branch string) (string, error) {
	found, _, err := s.Client.GetRepoBranch(s.Username, repo, branch)
	if err != nil {
		return "", fmt.Errorf("reading %s of %s: %w", branch, repo, err)
	}
	return found.Commit.ID, nil
}

// File returns a file's content at a branch or commit.
func (s *Server) File(repo, ref, path string) (string, error) {
	data, _, err := s.Client.GetFile(s.Username, repo, ref, path)
	return string(data), err
}

// Merge merges a pull request as a reviewer would, once Gitea allows it, and returns the commit that the base branch
// gets. The method is one of Gitea's, such as "merge", "squash", "rebase" or "fast-forward-only".
func (s *Server) Merge(repo string, number int64, method string) (string, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Millisecond) {
		merged, response, err := s.Client.MergePullRequest(s.Username, repo, number, sdk.MergePullRequestOption{Style: sdk.MergeStyle(method)})
		if err != nil {
			return "", err
		}
		pull, _, err := s.Client.GetPullRequest(s.Username, repo, number)
		if err != nil {
			return "", err
		}
		if merged && pull.MergedCommitID != nil {
			return *pull.MergedCommitID, nil
		}
		if pull.State != sdk.StateOpen || !hasStatus(response, http.StatusMethodNotAllowed, http.StatusConflict) || time.Now().After(deadline) {
			return "", fmt.Errorf("merging %s pull request %d of %s by %s: %s", pull.State, number, repo, method, response.Status)
		}
	}
}

func hasStatus(response *sdk.Response, statuses ...int) bool {
	return response != nil && response.Response != nil && slices.Contains(statuses, response.StatusCode)
}
