package images

import (
	"bytes"
	"encoding/json"
	"fmt"

	"syncjob.argoproj.io/syncjob/internal/edit/yamledit"
)

// draft is a file under a series of reads and edits. The first error makes the rest do nothing.
type draft struct {
	file yamledit.File
	err  error
}

func (d *draft) path(text string) (path yamledit.Path, ok bool) {
	if d.err == nil {
		path, d.err = yamledit.ParsePath(text)
	}
	return path, d.err == nil
}

// read decodes the value at a path, and tells whether there is one other than null.
func (d *draft) read(at string, into any, expected string) bool {
	path, ok := d.path(at)
	if !ok {
		return false
	}
	var raw json.RawMessage
	if raw, ok, d.err = yamledit.Get(d.file, yamledit.Document{}, path); !ok || string(raw) == "null" {
		return false
	}
	if json.Unmarshal(raw, into) != nil {
		d.err = &yamledit.Error{File: d.file.Name, Cause: fmt.Sprintf("%s must be %s", path, expected)}
	}
	return d.err == nil
}

// text is a lookup.
func (d *draft) text(at string) string {
	var value scalar
	if at != "" {
		d.read(at, &value, "a string")
	}
	return string(value)
}

func (d *draft) set(at string, value any) { d.write(yamledit.Set, at, value) }

func (d *draft) add(at string, item any) { d.write(yamledit.Append, at, item) }

type operation func(yamledit.File, yamledit.Document, yamledit.Path, json.RawMessage) ([]byte, error)

func (d *draft) write(op operation, at string, value any) {
	path, ok := d.path(at)
	if !ok {
		return
	}
	var raw json.RawMessage
	if raw, d.err = json.Marshal(value); d.err == nil {
		d.file.Content, d.err = op(d.file, yamledit.Document{}, path, raw)
	}
}

func (d *draft) remove(at string) {
	if path, ok := d.path(at); ok {
		d.file.Content, d.err = yamledit.Delete(d.file, yamledit.Document{}, path)
	}
}

func (d *draft) result() ([]byte, error) {
	if d.err != nil {
		return nil, d.err
	}
	return d.file.Content, nil
}

// scalar is a string that may have been written as a number, as tags often are.
type scalar string

// UnmarshalJSON keeps a number's digits.
func (s *scalar) UnmarshalJSON(raw []byte) error {
	if bytes.IndexAny(raw, "-0123456789") == 0 {
		*s = scalar(raw)
		return nil
	}
	return json.Unmarshal(raw, (*string)(s))
}
