package argocd

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/gobwas/glob"
)

// Catalog is what a write-back asks about Applications, beyond its own.
type Catalog interface {
	// List reads every Application that the controller can see.
	List(ctx context.Context) ([]*Application, error)
	// SourceRepos returns the sourceRepos of the Application's project, with those that it inherits.
	SourceRepos(ctx context.Context, app *Application) ([]string, error)
	// Live reads one of the Application's resources from its cluster. It returns ErrNotFound if there is no such
	// object, and ErrDenied if the executor cannot reach it.
	Live(ctx context.Context, app *Application, resource Resource) (json.RawMessage, error)
}

// InCluster reports whether the destination is the cluster that Argo CD runs in.
func (d Destination) InCluster() bool {
	return d.Server == "https://kubernetes.default.svc" || (d.Server == "" && d.Name == "in-cluster")
}

// InstanceName is the Application's name in the marks on its objects, and in the name of its override file.
func (a *Application) InstanceName() string {
	if a.ControllerNamespace == "" || a.ControllerNamespace == a.Namespace {
		return a.Name
	}
	return a.Namespace + "_" + a.Name
}

var scpLike = regexp.MustCompile(`^([^/:@]+@[^/:]+):`)

// RepositoryAllowed reports whether a project's sourceRepos admit a URL. Argo CD takes a list of only denials to admit
// all the rest.
func RepositoryAllowed(sourceRepos []string, url string) bool {
	normal := func(url string) string {
		return strings.TrimPrefix(scpLike.ReplaceAllString(RepositoryKey(strings.TrimSpace(url)), "$1/"), "ssh://")
	}
	for _, entry := range sourceRepos {
		if denial, denies := strings.CutPrefix(entry, "!"); denies && matches(normal(denial), normal(url)) {
			return false
		}
	}
	for _, entry := range sourceRepos {
		if entry == "*" || strings.HasPrefix(entry, "!") || matches(normal(entry), normal(url)) {
			return true
		}
	}
	return false
}

func matches(pattern, url string) bool {
	compiled, err := glob.Compile(pattern, '/')
	return err == nil && compiled.Match(url)
}
