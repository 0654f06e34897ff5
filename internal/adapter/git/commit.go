package git

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
)

const (
	zeroID         = "0000000000000000000000000000000000000000"
	maxPersonBytes = 1024
)

// Change writes or deletes one file.
type Change struct {
	Path    string
	Content []byte
	Delete  bool

	// mode lets Revert restore the executable bit.
	mode string
}

// Person is an author or a committer.
type Person struct{ Name, Email string }

// Commit describes a commit to make.
type Commit struct {
	// Parent is empty for a root commit.
	Parent  string
	Changes []Change
	Message string
	// Committer defaults to Author.
	Author, Committer Person
	// Sign adds an SSH signature by the credentials' SigningKey.
	Sign bool
}

// Commit makes a commit in the cache, even if it changes nothing. Files keep their modes, and
// paths and sizes are checked as Read checks them.
func (r *Repo) Commit(ctx context.Context, c Commit) (sha string, err error) {
	c.Committer = cmp.Or(c.Committer, c.Author)
	if err := cmp.Or(c.Author.check("author"), c.Committer.check("committer")); err != nil {
		return "", err
	}
	if strings.TrimSpace(c.Message) == "" || strings.Contains(c.Message, "\x00") {
		return "", fmt.Errorf("%w: the commit message is empty or has a NUL", ErrInvalid)
	}
	args := []string{"commit-tree"}
	if c.Parent != "" {
		args = append(args, "-p", c.Parent)
	}
	if c.Sign {
		if err := r.writeKey("signing", "the signing key", r.signingKey); err != nil {
			return "", err
		}
		args = append(args, "--gpg-sign=./signing")
	}
	treeID, err := r.writeTree(ctx, c.Parent, c.Changes)
	if err != nil {
		return "", err
	}
	res, err := r.run(ctx, call{
		args:  append(args, treeID),
		stdin: []byte(strings.TrimRight(c.Message, "\n") + "\n"),
		env: []string{
			"GIT_AUTHOR_NAME=" + c.Author.Name, "GIT_AUTHOR_EMAIL=" + c.Author.Email,
			"GIT_COMMITTER_NAME=" + c.Committer.Name, "GIT_COMMITTER_EMAIL=" + c.Committer.Email,
		},
	})
	return strings.TrimSpace(res.stdout), err
}

func (p Person) check(role string) error {
	both := p.Name + p.Email
	if strings.TrimSpace(p.Name) == "" || len(both) > maxPersonBytes || hasControl(both) || strings.ContainsAny(both, "<>") {
		return fmt.Errorf("%w: the %s needs a name, and no <, > or control character: %s", ErrInvalid, role, quote(p.Name+" "+p.Email))
	}
	return nil
}

func (r *Repo) writeTree(ctx context.Context, parent string, changes []Change) (string, error) {
	t, err := r.treeOrEmpty(ctx, parent)
	if err != nil {
		return "", err
	}
	if changes, err = t.admit(changes); err != nil {
		return "", err
	}
	var updates []byte
	for _, change := range changes {
		n := node{mode: "0", id: zeroID}
		if !change.Delete {
			res, err := r.run(ctx, call{args: []string{"hash-object", "-w", "--no-filters", "--stdin"}, stdin: change.Content})
			if err != nil {
				return "", err
			}
			n = node{mode: change.mode, id: strings.TrimSpace(res.stdout)}
		}
		updates = fmt.Appendf(updates, "%s %s\t%s\x00", n.mode, n.id, change.Path)
	}

	discard(r.file("index.lock")) // A cancelled Commit may have left it.
	if _, err := r.git(ctx, "read-tree", cmp.Or(parent, "--empty")); err != nil {
		return "", err
	}
	res, err := r.run(ctx, call{args: []string{"update-index", "-z", "--index-info"}, stdin: updates})
	if err != nil {
		return "", err
	}
	// Git only warns of a path that it dislikes, and the change would be lost.
	if mentions(res.stderr, "ignoring path") {
		return "", fmt.Errorf("%w: %s", ErrUnsafePath, oneLine(res.stderr, nil))
	}
	id, err := r.git(ctx, "write-tree")
	return strings.TrimSpace(id), err
}

// admit checks changes, and returns them with clean paths and with modes.
func (t *tree) admit(changes []Change) ([]Change, error) {
	admitted := make([]Change, 0, len(changes))
	byPath := map[string]Change{}
	for _, change := range changes {
		var err error
		if change.Path, err = CleanPath("", change.Path); err != nil {
			return nil, err
		}
		n, err := t.file(change.Path)
		if err != nil {
			return nil, err
		}
		if len(change.Content) > MaxFileBytes {
			return nil, tooLarge(change.Path, len(change.Content))
		}
		if _, twice := byPath[change.Path]; twice {
			return nil, fmt.Errorf("%w: %s is changed twice", ErrInvalid, quote(change.Path))
		}
		change.mode = cmp.Or(change.mode, n.mode, modeFile)
		byPath[change.Path] = change
		admitted = append(admitted, change)
	}
	// Git would silently drop a file that is in a new directory's way.
	for _, change := range admitted {
		for dir := path.Dir(change.Path); dir != "." && !change.Delete; dir = path.Dir(dir) {
			if other, changed := byPath[dir]; (changed || t.nodes[dir].regular()) && !other.Delete {
				return nil, unsafePath(dir, "is a file, not a directory")
			}
		}
	}
	return admitted, nil
}
