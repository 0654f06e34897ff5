package writeback

import (
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
)

// unknownPart stands for a build variable whose value only Argo CD knows. It matches as * does, but can be told from one.
const unknownPart = "{*}"

func isPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if pattern == name || !isPattern(pattern) {
			return pattern == name
		}
		matched, _ := doublestar.Match(pattern, name) // Argo CD renders nothing with a malformed pattern.
		return matched
	})
}

// expand returns the files that one entry of valueFiles stands for, in Helm's order. As in Argo CD, a glob leaves out
// those that the list names, and those that an earlier glob has matched.
func (x index) expand(entry string, list []string) (names []string) {
	if !isPattern(entry) || strings.Contains(entry, unknownPart) {
		return []string{entry}
	}
	// The order is that of the library's walk, so it is given the matching files to walk.
	base, pattern := doublestar.SplitPattern(entry)
	dir, matching := x.resolve(base), fstest.MapFS{}
	for _, file := range x.under(dir) {
		if name := strings.TrimPrefix(file.Path, dir+"/"); matchesAny([]string{pattern}, name) {
			matching[name] = &fstest.MapFile{}
		}
	}
	found, _ := doublestar.Glob(matching, pattern, doublestar.WithFilesOnly()) // A malformed pattern has matched nothing.
	earlier := list[:max(slices.Index(list, entry), 0)]
	for _, name := range found {
		if name = path.Join(base, name); !slices.Contains(list, name) && !matchesAny(earlier, name) {
			names = append(names, name)
		}
	}
	return names
}

func (x index) expandAll(list []string) (names []string) {
	for _, entry := range list {
		names = append(names, x.expand(entry, list)...)
	}
	return names
}
