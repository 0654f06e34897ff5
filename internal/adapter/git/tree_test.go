package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

func TestReadAndCommitTouchOnlyRegularFiles(t *testing.T) {
	o, first := seeded(t)
	ok(t, os.Symlink("dir", filepath.Join(o.work, "link")))
	o.commit("dir/a", "a\r\n", "empty", "", "full", strings.Repeat("x", MaxFileBytes), "over", strings.Repeat("x", MaxFileBytes+1))
	o.git("update-index", "--add", "--cacheinfo", "160000,"+first+",sub")
	o.git("commit", "-m", "Add a submodule")
	tip := o.push()
	r, ctx := o.open(), t.Context()

	for _, name := range []string{"link", "link/a", "sub", "sub/a", "dir", "../a", ".git/config", "/values.yaml"} {
		_, _, err := r.Read(ctx, tip, name)
		fails(t, err, vcs.ErrUnsafePath)
		fails(t, errOf(r.Commit(ctx, edit(tip, name, "x"))), vcs.ErrUnsafePath)
	}
	_, _, err := r.Read(ctx, tip, "over")
	fails(t, err, vcs.ErrTooLarge, "over")
	_, _, err = r.Read(ctx, absent, "empty")
	fails(t, err, vcs.ErrNoCommit)

	equal(t, len(read(t, r, tip, "full")), MaxFileBytes)
	equal(t, read(t, r, tip, "empty"), "")
	equal(t, must(r.List(ctx, tip)), []vcs.Entry{
		{Path: "dir/a"}, {Path: "empty"}, {Path: "full"}, {Path: "link", Link: "dir"}, {Path: "over"}, {Path: "values.yaml"},
	})
	sha := must(r.Commit(ctx, edit(tip, "dir/b", "b")))
	equal(t, must(r.Changed(ctx, tip, sha)), []string{"dir/b"})
}

func TestReadsShareOneProcess(t *testing.T) {
	o, tip := seeded(t)
	r := o.open()
	read(t, r, tip, "values.yaml")
	reader, program := r.objects, r.cache.program
	r.cache.program = filepath.Join(t.TempDir(), "missing")
	for range 1000 {
		equal(t, read(t, r, tip, "values.yaml"), "tag: 1\n")
	}
	r.cache.program = program

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := r.Read(ctx, tip, "values.yaml")
	fails(t, err, context.Canceled)

	// A reader that dies costs one error.
	ok(t, reader.cmd.Process.Kill())
	eventually(t, "a read fails", func() bool { _, _, err := r.Read(t.Context(), tip, "values.yaml"); return err != nil })
	equal(t, read(t, r, tip, "values.yaml"), "tag: 1\n")

	reader = r.objects
	r.Close()
	equal(t, reader.cmd.ProcessState != nil, true)
}
