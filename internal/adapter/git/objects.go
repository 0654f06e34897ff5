package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// objectReader is a git cat-file process that serves all of a Repo's reads.
type objectReader struct {
	cmd    *exec.Cmd
	kill   context.CancelFunc
	in     io.Writer
	out    *bufio.Reader
	stderr *head
}

type object struct {
	// kind is empty if the object is missing.
	kind    string
	size    int
	content []byte
}

func (r *Repo) startReader() error {
	ctx, kill := context.WithCancel(context.Background())
	o := &objectReader{kill: kill, stderr: &head{limit: maxStderrBytes}}
	o.cmd = r.command(ctx, call{args: []string{"cat-file", "--batch-command"}})
	o.cmd.Stderr = o.stderr
	var out io.Reader
	var err error
	if o.in, err = o.cmd.StdinPipe(); err == nil {
		out, err = o.cmd.StdoutPipe()
	}
	if err == nil {
		err = o.cmd.Start()
	}
	if err != nil {
		kill()
		return fmt.Errorf("git cat-file: %w", err)
	}
	o.out = bufio.NewReader(out)
	r.objects = o
	return nil
}

// stopReader returns what the process complained of.
func (r *Repo) stopReader() string {
	o := r.objects
	if o == nil {
		return ""
	}
	r.objects = nil
	o.kill()
	_ = o.cmd.Wait() // It was killed.
	stderr := o.stderr.lines()
	if damaged(stderr) {
		r.store.damaged.Store(true)
	}
	return stderr
}

// object asks for an object's "info" or its "contents".
func (r *Repo) object(ctx context.Context, request, id string) (object, error) {
	if r.closed {
		return object{}, errClosed
	}
	if err := ctx.Err(); err != nil {
		return object{}, err
	}
	if r.objects == nil {
		if err := r.startReader(); err != nil {
			return object{}, err
		}
	}
	spare := context.AfterFunc(ctx, r.objects.kill)
	obj, err := r.objects.exchange(request, id)
	if spared := spare(); err != nil || !spared {
		return object{}, r.failure(ctx, "cat-file", r.stopReader(), err)
	}
	return obj, nil
}

func (o *objectReader) exchange(request, id string) (object, error) {
	if _, err := io.WriteString(o.in, request+" "+id+"\n"); err != nil {
		return object{}, err
	}
	line, err := o.out.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	fields := strings.Fields(line)
	if len(fields) != 3 {
		return object{}, nil
	}
	obj := object{kind: fields[1]}
	if obj.size, err = strconv.Atoi(fields[2]); err != nil || request == "info" {
		return obj, err
	}
	obj.content = make([]byte, obj.size)
	if _, err = io.ReadFull(o.out, obj.content); err == nil {
		_, err = o.out.Discard(1)
	}
	return obj, err
}

// blob reads the file of that name, unless it is too large.
func (r *Repo) blob(ctx context.Context, id, name string) ([]byte, error) {
	obj, err := r.object(ctx, "info", id)
	if err != nil {
		return nil, err
	}
	if obj.size > MaxFileBytes {
		return nil, tooLarge(name, obj.size)
	}
	if obj, err = r.object(ctx, "contents", id); err != nil {
		return nil, err
	}
	if obj.kind != "blob" {
		r.store.damaged.Store(true)
		return nil, fmt.Errorf("the Git cache lacks the content of %s", vcs.Quote(name))
	}
	return obj.content, nil
}

func tooLarge(name string, size int) error {
	return fmt.Errorf("%w: %s has %d bytes, and the limit is %d", vcs.ErrTooLarge, vcs.Quote(name), size, MaxFileBytes)
}

// require returns ErrNoCommit unless the cache has all the commits.
func (r *Repo) require(ctx context.Context, shas ...string) error {
	for _, sha := range shas {
		if err := validSHA(sha); err != nil {
			return err
		}
		obj, err := r.object(ctx, "info", sha)
		if err != nil {
			return err
		}
		if obj.kind != "commit" {
			return fmt.Errorf("%w: %s", vcs.ErrNoCommit, sha)
		}
	}
	return nil
}

// validSHA is all that stands between a caller's text and git's revision syntax.
func validSHA(sha string) error {
	switch {
	case !argocd.IsCommit(sha):
		return fmt.Errorf("%w: %s is not a full commit ID", vcs.ErrInvalid, vcs.Quote(sha))
	case len(sha) != 40:
		return errNotSHA1
	default:
		return nil
	}
}
