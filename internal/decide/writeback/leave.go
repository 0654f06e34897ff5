package writeback

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// Leave has the files outside an Application's own sources that the operator lets write-backs change.
type Leave []grant

type grant struct{ repository, file glob.Glob }

// ParseLeave reads entries of the form REPOSITORY#PATH. In both parts, * matches within a segment and ** across them.
func ParseLeave(entries []string) (Leave, error) {
	leave := make(Leave, len(entries))
	for i, entry := range entries {
		repository, file, _ := strings.Cut(entry, "#")
		var repositoryErr, fileErr error
		leave[i].repository, repositoryErr = glob.Compile(RepositoryKey(repository), '/')
		leave[i].file, fileErr = glob.Compile(strings.TrimPrefix(file, "/"), '/')
		if repository == "" || file == "" || repositoryErr != nil || fileErr != nil {
			return nil, fmt.Errorf("%q is not REPOSITORY#PATH, such as https://git.example.com/acme/apps.git#shop/**", entry)
		}
	}
	return leave, nil
}

// Allows reports whether the operator has given leave for a file.
func (l Leave) Allows(repoURL, name string) bool {
	return slices.ContainsFunc(l, func(g grant) bool { return g.repository.Match(RepositoryKey(repoURL)) && g.file.Match(name) })
}

// Reaches reports whether a place is worth contacting: it is one of the Application's own, or has files with leave.
func (l Leave) Reaches(place Place) bool {
	return place.source != nil || slices.ContainsFunc(l, func(g grant) bool { return g.repository.Match(place.key()) })
}
