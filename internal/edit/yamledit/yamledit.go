// Package yamledit changes one value of a YAML or JSON file and leaves every other byte alone.
//
// An edit works out the document that is wanted, splices new text in where the old one differs, and reads the
// result back: it is returned only if it is the old file with just that change. Values are read as Helm and
// Kubernetes read them (an unquoted yes is true), and written so that YAML 1.1 and 1.2 agree.
package yamledit

import (
	"encoding/json"
	"slices"
)

// MaxFileBytes is the size of the largest file that is read or written.
const MaxFileBytes = 1 << 20

const (
	maxDepth = 200
	// maxAliasBytes bounds what all of a file's aliases stand for.
	maxAliasBytes = 4 * MaxFileBytes
)

// File is a file's content and its name.
type File struct {
	// Name is used in messages. A name that ends in .json makes the file strict JSON.
	Name    string
	Content []byte
}

// Set gives the file's content with any JSON value at path, adding the keys that are missing.
// Of a map or a list that is there already, only the parts that differ are rewritten.
func Set(f File, doc Document, path Path, value json.RawMessage) ([]byte, error) {
	given, err := parseValue(f.Name, value)
	if err != nil {
		return nil, err
	}
	return edit(f, doc, request{file: f.Name, steps: path.steps, given: given})
}

// Append gives the file's content with one more item in the list at path, which it creates if need be.
func Append(f File, doc Document, path Path, value json.RawMessage) ([]byte, error) {
	return Set(f, doc, Path{append(slices.Clip(path.steps), step{kind: pastEnd})}, value)
}

// Delete gives the file's content without the map key at path. A key that is not there is no error.
func Delete(f File, doc Document, path Path) ([]byte, error) {
	if n := len(path.steps); n > 0 && path.steps[n-1].kind != byKey {
		return nil, refuse(f.Name, 0, "%s is a list item; only a map key can be deleted", path)
	}
	return edit(f, doc, request{file: f.Name, steps: path.steps})
}

// Get reads the value at path, through aliases and merge keys. Numbers keep their digits.
func Get(f File, doc Document, path Path) (value json.RawMessage, found bool, err error) {
	src, index, err := open(f, doc)
	if err != nil {
		return nil, false, err
	}
	v, err := request{file: f.Name, steps: path.steps}.find(src.docs[index].value)
	if v == nil || err != nil {
		return nil, false, err
	}
	if err := v.fitsJSON(f.Name); err != nil {
		return nil, false, err
	}
	minified := editor{source: &source{json: true, habits: habits{tight: new(true)}}}
	return json.RawMessage(minified.flowValue(v, flowLook{})), true, nil
}

// Has tells whether the file holds the document. It is an error if several match.
func Has(f File, doc Document) (bool, error) {
	src, err := parse(f)
	if err != nil {
		return false, err
	}
	_, found, err := src.search(doc)
	return found, err
}

func edit(f File, doc Document, r request) ([]byte, error) {
	if len(r.steps) == 0 {
		return nil, refuse(f.Name, 0, "the path is empty")
	}
	src, index, err := open(f, doc)
	if err != nil {
		return nil, err
	}
	old := src.docs[index].value
	if target, err := r.find(old); r.given == nil && target == nil && err == nil {
		return f.Content, nil
	}
	want, err := r.apply(old, 0, src.docs[index].line)
	if err != nil {
		return nil, err
	}
	if want.equal(old) {
		return f.Content, nil
	}
	return src.rewrite(index, want)
}
