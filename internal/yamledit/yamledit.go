// Package yamledit changes one value of a YAML or JSON file and leaves every other byte alone.
package yamledit

import "encoding/json"

// MaxFileBytes is the size of the largest file that is read or written.
const MaxFileBytes = 1 << 20

const maxDepth = 200

// File is a file's name and content.
type File struct {
	Name    string
	Content []byte
}

// Document picks one document of a file.
type Document struct {
	Index                             *int
	APIVersion, Kind, Namespace, Name string
}

// Set gives the file's content with value at path.
func Set(f File, _ Document, _ Path, _ json.RawMessage) ([]byte, error) {
	return nil, refuse(f.Name, 0, "not built yet")
}

// Append adds a list item.
func Append(f File, _ Document, _ Path, _ json.RawMessage) ([]byte, error) {
	return nil, refuse(f.Name, 0, "not built yet")
}

// Delete removes a map key.
func Delete(f File, _ Document, _ Path) ([]byte, error) {
	return nil, refuse(f.Name, 0, "not built yet")
}

// Get reads a value.
func Get(f File, _ Document, _ Path) (json.RawMessage, bool, error) {
	return nil, false, refuse(f.Name, 0, "not built yet")
}

// Has tells whether the document is in the file.
func Has(f File, _ Document) (bool, error) { return false, refuse(f.Name, 0, "not built yet") }
