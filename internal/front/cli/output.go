package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/front/cli/view"
	"syncjob.argoproj.io/syncjob/internal/front/runclient"
)

// format is a value of --output. Without one, the output is for people.
type format string

const (
	formatJSON format = "json"
	formatYAML format = "yaml"
	formatName format = "name"
	formatWide format = "wide"
	formatCSV  format = "csv"
)

func (s *session) bindOutput(cmd *cobra.Command, more ...format) {
	choiceFlag(cmd, &s.format, "output", "o", "Output format", append([]format{formatJSON, formatYAML}, more...)...)
}

// forPeople reports whether standard output is free for text that no program will parse.
func (s *session) forPeople() bool { return s.format == "" || s.format == formatWide }

// talk returns where progress goes.
func (s *session) talk() *screen.Screen {
	if s.forPeople() {
		return s.out
	}
	return s.err
}

// items is the shape of every list in JSON and YAML.
type items[T any] struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Items      []T    `json:"items"`
}

func listOf[T any](values []T) items[T] { return items[T]{Items: append([]T{}, values...)} }

// encode prints a value as JSON or YAML.
func (s *session) encode(value any) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "    ")
	err := encoder.Encode(value)
	data := escapeUnsafe(buffer.Bytes())
	if err == nil && s.format == formatYAML {
		data, err = yaml.JSONToYAML(data)
	}
	if err == nil {
		_, err = s.out.Write(data)
	}
	if err != nil {
		return fmt.Errorf("writing the output: %w", err)
	}
	return nil
}

// escapeUnsafe escapes the control characters that JSON allows in a string. The values stay the same.
func escapeUnsafe(data []byte) []byte {
	escaped := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if r >= 0x7f && screen.Unsafe(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

// fullName is a run's name as kubectl prints and reads it.
func fullName(kind, name string) string {
	return strings.ToLower(kind) + "." + v1alpha1.GroupVersion.Group + "/" + name
}

// printRuns prints runs in a format for programs. As in kubectl, only a single named run is not put in a List.
func (s *session) printRuns(runs []runclient.Run, asList bool) error {
	list := items[runclient.Object]{APIVersion: "v1", Kind: "List", Items: []runclient.Object{}}
	for _, run := range runs {
		if s.format == formatName {
			s.out.Printf("%s", fullName(run.Kind(), run.Name()))
		}
		object := run.Object()
		object.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(run.Kind()))
		object.SetManagedFields(nil)
		list.Items = append(list.Items, object)
	}
	switch {
	case s.format == formatName, s.forPeople():
		return nil
	case asList || len(runs) != 1:
		return s.encode(list)
	default:
		return s.encode(list.Items[0])
	}
}

func (s *session) layout() view.Layout {
	return view.Layout{Wide: s.format == formatWide, Namespaces: s.allNamespaces, Now: time.Now()}
}

// sayNone says on standard error, as kubectl does, that a list is empty.
func (s *session) sayNone(what string) {
	if s.allNamespaces {
		s.err.Printf("No %s in any namespace.", what)
	} else {
		s.err.Printf("No %s in namespace %s.", what, s.namespace)
	}
}
