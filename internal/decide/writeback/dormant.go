package writeback

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// A change that renders to nothing can be dormant: it waits for a value that the run is about to write, or for an API of
// a cluster that we cannot see. No commit that could be rendered shows that, so the files must rule it out.

// inputs are what will differ between the renderings that were compared and the one that Argo CD deploys.
type inputs struct {
	// selector matches a template's reference to a written value, or to what holds it.
	selector *regexp.Regexp
	// key matches where YAML sets or names a value that an edit writes, and image where it names a written image.
	key, image *regexp.Regexp
	// usual is true if only images are written, and the cluster's capabilities are known.
	usual bool
	// structural is true if an edit can change which files, patches or fallbacks apply.
	structural bool
	// indexed is true if an edit chooses a document by its place.
	indexed bool
	assumed bool
}

var (
	pathIndex      = regexp.MustCompile(`\[[^"\]]*\]`)
	pathSegment    = regexp.MustCompile(`[\w-]+`)
	structuralPath = regexp.MustCompile(`^(apiVersion|kind|metadata|tags)\b`)
	structuralFile = regexp.MustCompile(`(?i)(^|/)(templates/|kustomization|(chart|requirements)\.(yaml|lock)$|\.argocd-source|\.helmignore$)`)
	helmFile       = regexp.MustCompile(`(^|/)(charts/|crds/|values\.(yaml|schema\.json)$)`)
	templateFile   = regexp.MustCompile(`(^|/)templates/`)
	dataFile       = regexp.MustCompile(`(^|/)files/`)
	proseFile      = regexp.MustCompile(`(?i)(\.(md|rst|adoc)|(^|/)(readme|license|changelog|(code)?owners)(\.txt)?|\.gitignore)$`)

	// structuralValue matches a map or list, which brings keys of its own, and an empty value, which gives way to a fallback.
	structuralValue = regexp.MustCompile(`^([{[]|(null|"")?$)`)

	comment = regexp.MustCompile(`(?m)^[ \t]*#[^{\n]*$|[ \t]#[^"'{}\n]*$|(?s:\{\{-? ?/\*.*?\*/ ?-?\}\})`)
	action  = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	// control matches an action that may do more with a value than print it.
	control = regexp.MustCompile(`\b(if|with|range|include|template|tpl|ternary|index|get|dig|set|Files)\b|=`)
	// shares matches a template that can change what others give.
	shares     = regexp.MustCompile(`\{\{[^}]*\b(define|set|unset|\w*[mM]erge\w*)\s`)
	dependency = regexp.MustCompile(`repository:\s*["']?(https?:|oci:|@|alias:)`)
)

func inputsOf(changes v1alpha1.Changes, assumed bool) inputs {
	in := inputs{usual: len(changes.Edits) == 0 && !assumed, assumed: assumed}
	var segments, keys, names []string
	add := func(path string) []string {
		parts := pathSegment.FindAllString(pathIndex.ReplaceAllString(path, ""), -1)
		segments = append(segments, parts...)
		return parts
	}
	for _, image := range changes.Images {
		helm := keysOf(image)
		if names = append(names, string(image.Name)); image.Helm == nil {
			helm.Tag, helm.Repository = "image.tag", "image.repository"
		}
		if add(helm.Tag + "." + helm.Digest + "." + helm.Reference); image.NewName != "" {
			add(helm.Repository)
			names = append(names, string(image.NewName))
		}
	}
	for _, edit := range changes.Edits {
		in.indexed = in.indexed || (edit.Document != nil && edit.Document.Index != nil)
		for path, value := range edit.Set {
			if parts := add(path); len(parts) > 0 {
				keys = append(keys, parts[len(parts)-1])
			}
			in.structural = in.structural || structuralValue.Match(value.Raw) || structuralPath.MatchString(path) || structuralFile.MatchString(string(edit.File))
		}
	}
	in.selector, in.key, in.image = anyOf(`[."]`, segments, `([^\w.]|$)`), anyOf(`\b`, keys, `\b`), anyOf("", names, "")
	return in
}

// anyOf matches one of some words between two patterns. Without words it matches nothing.
func anyOf(before string, words []string, after string) *regexp.Regexp {
	choices := []string{`[^\s\S]`}
	for _, word := range words {
		choices = append(choices, regexp.QuoteMeta(word))
	}
	return regexp.MustCompile(before + "(" + strings.Join(choices, "|") + ")" + after)
}

// steer reports whether the inputs can make a template give more than their own values.
func (in inputs) steer(template string) bool {
	return slices.ContainsFunc(action.FindAllString(comment.ReplaceAllString(template, ""), -1), func(action string) bool {
		return (in.assumed && strings.Contains(strings.ToLower(action), "capabilities")) || (control.MatchString(action) && in.selector.MatchString(action))
	})
}

// dormancy looks for a dormant change in a move that renders to nothing.
type dormancy struct {
	inputs
	move Move
	// texts has the files of the survey that have been read.
	texts map[string]string
}

// first returns a file that may have such a change, or an empty string.
func (d dormancy) first(reaches []*reach) (string, error) {
	for _, r := range reaches {
		for _, name := range d.move.Files {
			if !r.holds(name) {
				continue
			}
			switch dormant, err := d.mayBeIn(r, name); {
			case dormant, errors.Is(err, vcs.ErrUnsafePath), errors.Is(err, vcs.ErrTooLarge):
				return name, nil
			case err != nil:
				return "", err
			}
		}
	}
	return "", nil
}

func (d dormancy) mayBeIn(r *reach, name string) (bool, error) {
	if proseFile.MatchString(name) && !r.isTemplate(name) && !dataFile.MatchString(strings.TrimPrefix(name, r.source.dir()+"/")) {
		return false, nil
	}
	before, _, beforeErr := d.move.Before.Read(name)
	after, _, afterErr := d.move.After.Read(name)
	lines := changedLines(string(before), string(after))
	switch err := cmp.Or(beforeErr, afterErr); {
	case err != nil || lines == "":
		return false, err
	case d.indexed && strings.Contains(lines, "---"): // Documents render the same in any order.
		return true, nil
	case r.tool == helm && !r.opaque:
		return d.mayBeInChart(r, name, string(before), lines)
	case r.tool == directory && !r.unlisted && !r.opaque:
		return false, nil
	case r.tool == kustomize && !r.unlisted && !r.opaque:
		return d.structural || d.key.MatchString(lines) || d.image.MatchString(lines), nil
	default: // A plugin, Jsonnet, or the values of a chart that is elsewhere.
		return !d.usual || d.selector.MatchString(lines) || d.image.MatchString(lines), nil
	}
}

// mayBeInChart is false for a file that Helm does not read, and if no template that it bears on is steered by the inputs.
func (d dormancy) mayBeInChart(r *reach, name, before, lines string) (bool, error) {
	c, err := d.chartOf(r)
	isTemplate := r.isTemplate(name)
	switch {
	case err != nil || c.ignores(r, name):
		return false, err
	case d.structural, d.selector.MatchString(lines), d.key.MatchString(c.conditions), c.incomplete && !d.usual:
		return true, nil
	case d.steer(before): // With tpl, any file can hold a template.
		return true, nil
	case !isTemplate && path.Base(name) != "values.yaml" && d.key.MatchString(lines):
		return true, nil // It may also hide a written value, which the chart's defaults cannot.
	}
	alone := isTemplate && !shares.MatchString(before+c.templates[name])
	for other, text := range c.templates {
		if (!alone || other == name || shares.MatchString(text)) && d.steer(text) {
			return true, nil
		}
	}
	return false, nil
}

func (r *reach) isTemplate(name string) bool {
	return templateFile.MatchString(strings.TrimPrefix(name, r.source.dir()+"/"))
}

// chart is what the repository has of a source's chart and its dependencies.
type chart struct {
	templates map[string]string
	// conditions are the lines that turn dependencies on.
	conditions string
	// incomplete is true if a dependency is packaged or downloaded.
	incomplete bool
}

func (d dormancy) chartOf(r *reach) (chart, error) {
	c := chart{templates: map[string]string{}}
	for _, entry := range r.files {
		name := entry.Path
		if (!structuralFile.MatchString(name) && path.Ext(name) != ".tgz") || !r.holds(name) {
			continue
		}
		if entry.Link != "" || path.Ext(name) == ".tgz" {
			c.incomplete = true
			continue
		}
		if _, read := d.texts[name]; !read {
			file, err := r.read(name)
			if err != nil {
				return c, err
			}
			d.texts[name] = string(file.Content)
		}
		if r.isTemplate(name) {
			c.templates[name] = d.texts[name]
			continue
		}
		c.incomplete = c.incomplete || dependency.MatchString(d.texts[name])
		for line := range strings.Lines(d.texts[name]) {
			if strings.Contains(line, "condition:") {
				c.conditions += line
			}
		}
	}
	return c, nil
}

// ignores reports whether a file in the chart's folder is none that Helm reads.
func (c chart) ignores(r *reach, name string) bool {
	relative, inside := strings.CutPrefix(name, r.source.dir()+"/")
	return (inside || r.source.dir() == ".") && !structuralFile.MatchString(relative) && !helmFile.MatchString(relative) &&
		!matchesAny(r.named, name) && !r.seen[name] && !c.incomplete &&
		!slices.ContainsFunc(slices.Collect(maps.Values(c.templates)), func(text string) bool { return strings.Contains(text, ".Files") })
}

// changedLines returns both texts from their first difference to their last. Comments and empty lines make none.
func changedLines(before, after string) string {
	split := func(text string) (lines []string) {
		for line := range strings.Lines(comment.ReplaceAllString(text, "")) {
			if line = strings.TrimRight(line, " \t\r\n"); line != "" {
				lines = append(lines, line)
			}
		}
		return lines
	}
	a, b := split(before), split(after)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return strings.Join(slices.Concat(a, b), "\n")
}
