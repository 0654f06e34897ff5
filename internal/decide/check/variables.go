package check

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Variables are what a check may know of its occasion.
type Variables struct {
	Sequence             string
	Step                 string
	App                  string
	DestinationNamespace string
	// Revisions has one entry for each source of the Application.
	Revisions []string
}

var (
	reference = regexp.MustCompile(`\$\{\{(.*?)\}\}`)
	indexed   = regexp.MustCompile(`^revisions\[([0-9]{1,2})\]$`)
	// A value of this shape cannot end a string or a word in a shell, a query or a path, wherever it is put.
	inert = regexp.MustCompile(`^[A-Za-z0-9][-A-Za-z0-9._+:]*$`)
)

func (v Variables) forCEL() map[string]any {
	return map[string]any{
		"sequence": v.Sequence, "step": v.Step, "app": v.App, "destinationNamespace": v.DestinationNamespace,
		"revision": v.Revisions[0], "revisions": v.Revisions,
	}
}

func (v Variables) lookup(name string) (string, error) {
	value, known := v.forCEL()[name].(string)
	if match := indexed.FindStringSubmatch(name); match != nil {
		if i, _ := strconv.Atoi(match[1]); i < len(v.Revisions) {
			value, known = v.Revisions[i], true
		}
	}
	switch {
	case !known:
		return "", fmt.Errorf("there is no variable %q; use app, step, sequence, destinationNamespace, revision or revisions[0]", name)
	case !inert.MatchString(value):
		return "", fmt.Errorf("the variable %s is %q for Application %q, which is not a plain word", name, value, v.App)
	}
	return value, nil
}

// expand replaces the variables in a text, once: a value is never read for variables itself.
func (v Variables) expand(text string, escape func(string) string) (expanded string, err error) {
	expanded = reference.ReplaceAllStringFunc(text, func(match string) string {
		value, lookupErr := v.lookup(strings.TrimSpace(match[3 : len(match)-2]))
		if lookupErr != nil {
			err = lookupErr
		}
		return escape(value)
	})
	return expanded, err
}

func verbatim(text string) string { return text }

// expandJSON replaces the variables in the strings of decoded JSON, in place, so that no value can change its shape.
func (v Variables) expandJSON(node any) (_ any, err error) {
	switch node := node.(type) {
	case string:
		return v.expand(node, verbatim)
	case []any:
		for i := range node {
			if node[i], err = v.expandJSON(node[i]); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key := range node {
			if node[key], err = v.expandJSON(node[key]); err != nil {
				return nil, err
			}
		}
	}
	return node, nil
}
