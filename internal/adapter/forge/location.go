package forge

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// location is where a repository is in its forge's API.
type location struct {
	api *url.URL
	// On GitLab, owner may have subgroups.
	owner, name string
}

func (l location) path() string { return l.owner + "/" + l.name }

var (
	publicForges = map[string]Provider{"github.com": GitHub, "gitlab.com": GitLab, "gitea.com": Gitea, "codeberg.org": Gitea}
	apiPaths     = map[Provider]string{GitHub: "/api/v3", GitLab: "/api/v4", Gitea: "/api/v1"}

	pathSegment = regexp.MustCompile(`^[\w.+~-]+$`)
)

// Detect returns the provider of a repository on a well-known host, and otherwise an empty one.
func Detect(repo vcs.Remote) Provider {
	if strings.HasSuffix(repo.Host(), ".ghe.com") {
		return GitHub
	}
	return publicForges[vcs.WebHost(repo.Host())]
}

func locate(config Config) (location, error) {
	if apiPaths[config.Provider] == "" {
		return location{}, failure(ErrRejected, "the provider %q is not GitHub, GitLab or Gitea", config.Provider)
	}
	repo, err := vcs.ParseRemote(config.RepoURL)
	if err != nil || repo.Host() == "" {
		return location{}, failure(ErrRejected, "the repository's URL is not an https, http, ssh or scp-like one without a password")
	}
	path, _ := url.PathUnescape(repo.Path()) // ParseRemote has checked the escapes.
	segments := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	odd := func(segment string) bool {
		return !pathSegment.MatchString(segment) || strings.Trim(segment, ".") == ""
	}
	if len(segments) < 2 || slices.ContainsFunc(segments, odd) || config.Provider == GitHub && len(segments) > 2 {
		return location{}, failure(ErrRejected, "the repository's URL does not end in an owner and a name")
	}
	last := len(segments) - 1
	at := location{owner: segments[last-1], name: segments[last]}
	if config.APIURL == "" {
		at.api = defaultAPI(config.Provider, repo, segments[:last-1])
	} else if at.api, err = parseAPIURL(config.Provider, config.APIURL); err != nil {
		return location{}, err
	}
	if config.Provider == GitLab {
		at.owner = strings.Join(segments[:last], "/")
		// Only the API's URL tells a GitLab under a sub-path from a group.
		if root := strings.Trim(strings.TrimSuffix(at.api.Path, apiPaths[GitLab]), "/"); !repo.SSH() {
			at.owner = strings.TrimPrefix(at.owner, root+"/")
		}
	}
	return at, nil
}

func defaultAPI(provider Provider, repo vcs.Remote, beforeOwner []string) *url.URL {
	host, public := vcs.WebHost(repo.Host()), Detect(repo)
	api := &url.URL{Scheme: "https", Host: host, Path: apiPaths[provider]}
	switch {
	case public == GitHub && provider == GitHub:
		api.Host, api.Path = "api."+host, ""
	case public != "":
	case !repo.SSH():
		api.Scheme, api.Host = repo.Scheme(), repo.Address()
		if provider == Gitea && len(beforeOwner) > 0 {
			api.Path = "/" + strings.Join(beforeOwner, "/") + api.Path
		}
	case strings.Contains(host, ":"):
		api.Host = "[" + host + "]"
	}
	return api
}

func parseAPIURL(provider Provider, text string) (*url.URL, error) {
	api, err := url.Parse(text)
	if err != nil || (api.Scheme != "https" && api.Scheme != "http") || api.Hostname() == "" || api.User != nil || api.RawQuery != "" || api.Fragment != "" {
		return nil, failure(ErrRejected, "the API's URL must be https or http, without credentials or a query")
	}
	path := strings.TrimRight(api.Path, "/")
	// GitHub's API may have a host of its own, so its path cannot be completed.
	if provider != GitHub && !strings.HasSuffix(path, apiPaths[provider]) {
		path += apiPaths[provider]
	}
	return &url.URL{Scheme: api.Scheme, Host: api.Host, Path: path}, nil
}
