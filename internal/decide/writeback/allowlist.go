package writeback

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// AllowList has the files outside an Application's own sources that the operator lets write-backs change.
type AllowList []grant

type grant struct{ repository, file glob.Glob }

// ParseAllowList reads entries of the form REPOSITORY#PATH. In both parts, * matches within a segment and ** across them.
func ParseAllowList(entries []string) (AllowList, error) {
	allowed := make(AllowList, len(entries))
	for i, entry := range entries {
		repository, file, _ := strings.Cut(entry, "#")
		var repositoryErr, fileErr error
		allowed[i].repository, repositoryErr = glob.Compile(RepositoryKey(repository), '/')
		allowed[i].file, fileErr = glob.Compile(strings.TrimPrefix(file, "/"), '/')
		if repository == "" || file == "" || repositoryErr != nil || fileErr != nil {
			return nil, fmt.Errorf("%q is not REPOSITORY#PATH, such as https://git.example.com/acme/apps.git#shop/**", entry)
		}
	}
	return allowed, nil
}

// Allows reports whether the operator lets write-backs change a file.
func (l AllowList) Allows(repoURL, name string) bool {
	return slices.ContainsFunc(l, func(g grant) bool { return g.repository.Match(RepositoryKey(repoURL)) && g.file.Match(name) })
}

// Reaches reports whether a place is worth contacting: it is one of the Application's own, or has files that are allowed.
func (l AllowList) Reaches(place Place) bool {
	return place.source != nil || slices.ContainsFunc(l, func(g grant) bool { return g.repository.Match(place.key()) })
}
