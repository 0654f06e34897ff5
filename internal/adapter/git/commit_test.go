package git

import (
	"path/filepath"
	"testing"

	"golang.org/x/crypto/ssh"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func TestCommit(t *testing.T) {
	o := newOrigin(t)
	put(t, filepath.Join(o.work, "run"), "old", 0o700)
	tip := o.commit("old/gone", "x", ".gitattributes", "* text eol=lf\n")
	r, ctx := o.open(), t.Context()
	sha := must(r.Commit(ctx, vcs.Commit{
		Parent: tip, Message: "--amend\n\n# kept\n\nRun: a", Author: robot, Committer: vcs.Person{Name: "-Zoë", Email: "z@example.com"},
		Changes: []vcs.Change{{Path: "run", Content: []byte("new")}, {Path: "old/gone", Delete: true}, {Path: "./a/b/c", Content: []byte("c\r\n")}},
	}))
	ok(t, r.Push(ctx, sha, "main"))

	equal(t, o.server("ls-tree", "-r", "--format=%(objectmode) %(path)", "main"), "100644 .gitattributes\n100644 a/b/c\n100755 run")
	equal(t, o.server("log", "-1", "--format=%P|%an|%ae|%cn|%B"), tip+"|Robot|robot@example.com|-Zoë|--amend\n\n# kept\n\nRun: a")
	equal(t, read(t, r, sha, "a/b/c"), "c\r\n")
	o.server("fsck", "--strict")
}

func TestBadCommitsAreRefused(t *testing.T) {
	o, tip := seeded(t)
	r := o.open()
	for name, c := range map[string]struct {
		spoil func(*vcs.Commit)
		want  error
	}{
		"no author":         {func(c *vcs.Commit) { c.Author = vcs.Person{} }, vcs.ErrInvalid},
		"only punctuation":  {func(c *vcs.Commit) { c.Author.Name = ",;" }, vcs.ErrInvalid},
		"a second header":   {func(c *vcs.Commit) { c.Committer = vcs.Person{Name: "a\nparent b"} }, vcs.ErrInvalid},
		"no message":        {func(c *vcs.Commit) { c.Message = "\n" }, vcs.ErrInvalid},
		"one path twice":    {func(c *vcs.Commit) { c.Changes = append(c.Changes, vcs.Change{Path: "./a"}) }, vcs.ErrInvalid},
		"below a new file":  {func(c *vcs.Commit) { c.Changes = append(c.Changes, vcs.Change{Path: "a/b"}) }, vcs.ErrUnsafePath},
		"below an old file": {func(c *vcs.Commit) { c.Changes[0].Path = "values.yaml/b" }, vcs.ErrUnsafePath},
		"too large":         {func(c *vcs.Commit) { c.Changes[0].Content = make([]byte, MaxFileBytes+1) }, vcs.ErrTooLarge},
		"unknown parent":    {func(c *vcs.Commit) { c.Parent = absent }, vcs.ErrNoCommit},
		"no signing key":    {func(c *vcs.Commit) { c.Sign = true }, vcs.ErrBadKey},
	} {
		t.Run(name, func(t *testing.T) {
			commit := edit(tip, "a", "a")
			c.spoil(&commit)
			fails(t, errOf(r.Commit(t.Context(), commit)), c.want)
		})
	}
}

func TestSignedCommitVerifies(t *testing.T) {
	o := newOrigin(t)
	key, signer := newKey()
	r := open(t, newCache(t), o.url(), Credentials{SigningKey: pasted(key)})
	commit := edit("", "a", "a")
	commit.Sign = true
	ok(t, r.Push(t.Context(), must(r.Commit(t.Context(), commit)), "main"))

	signers := filepath.Join(t.TempDir(), "signers")
	put(t, signers, robot.Email+" "+string(ssh.MarshalAuthorizedKey(signer.PublicKey())), 0o600)
	o.server("-c", "gpg.ssh.allowedSignersFile="+signers, "verify-commit", "main")
}
