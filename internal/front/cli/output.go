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

func (p *plugin) bindOutput(cmd *cobra.Command, more ...format) {
	choiceFlag(cmd, &p.format, "output", "o", "Output format", append([]format{formatJSON, formatYAML}, more...)...)
}

// bindList adds the flags of a command that lists.
func (p *plugin) bindList(cmd *cobra.Command, more ...format) {
	p.bindAllNamespaces(cmd.Flags())
	p.bindOutput(cmd, append(more, formatWide)...)
}

// forPeople reports whether standard output is free for text that no program will parse.
func (p *plugin) forPeople() bool { return p.format == "" || p.format == formatWide }

// commentary returns where progress and questions go, so that they never mix with output for programs.
func (p *plugin) commentary() *screen.Screen {
	if p.forPeople() {
		return p.out
	}
	return p.err
}

// items is the shape of every list in JSON and YAML.
type items[T any] struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Items      []T    `json:"items"`
}

func listOf[T any](values []T) items[T] { return items[T]{Items: append([]T{}, values...)} }

// encode prints a value as JSON or YAML.
func (p *plugin) encode(value any) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "    ")
	err := encoder.Encode(value)
	data := escapeUnsafe(buffer.Bytes())
	if err == nil && p.format == formatYAML {
		data, err = yaml.JSONToYAML(data)
	}
	if err == nil {
		_, err = p.out.Write(data)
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

// printObjects prints objects if the format is one for programs. As in kubectl, only a single named one is not put in a List.
func printObjects[T runclient.Object](p *plugin, objects []T, asList bool) error {
	for _, object := range objects {
		if p.format == formatName {
			p.out.Printf("%s", fullName(runclient.KindOf(object), object.GetName()))
		}
		object.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(runclient.KindOf(object)))
		object.SetManagedFields(nil)
	}
	switch {
	case p.format == formatName, p.forPeople():
		return nil
	case asList || len(objects) != 1:
		return p.encode(items[T]{APIVersion: "v1", Kind: "List", Items: append([]T{}, objects...)})
	default:
		return p.encode(objects[0])
	}
}

func (p *plugin) printRuns(runs []runclient.Run, asList bool) error {
	var objects []runclient.Object
	for _, run := range runs {
		objects = append(objects, run.Object())
	}
	return printObjects(p, objects, asList)
}

func (p *plugin) layout() view.Layout {
	return view.Layout{Wide: p.format == formatWide, Namespaces: p.allNamespaces, Now: time.Now()}
}

// printList prints a list for people. As kubectl does, it says on standard error that there is nothing in it.
func (p *plugin) printList(what string, lines []screen.Line) {
	switch {
	case !p.forPeople():
	case len(lines) > 0:
		p.out.Print(lines...)
	case p.allNamespaces:
		p.err.Printf("No %s in any namespace.", what)
	default:
		p.err.Printf("No %s in namespace %s.", what, p.namespace)
	}
}
