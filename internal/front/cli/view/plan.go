package view

import (
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/front/cli/plan"
	"syncjob.argoproj.io/syncjob/internal/front/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

// Plan draws the steps with what each Application would get, and what is in the way.
func Plan(p plan.Plan) []screen.Line {
	rows := []screen.Line{screen.Row("STEP", "DEPLOYED", "PLANNED", "NOTES")}
	var footnotes []string
	note := func(text string) {
		topic, _, _ := strings.Cut(text, ":") // One cause is enough.
		if !slices.ContainsFunc(footnotes, func(other string) bool { return strings.HasPrefix(other, topic) }) {
			footnotes = append(footnotes, text)
		}
	}
	for i, step := range p.Steps {
		notes := []string{outline(p.Definition, i), describeSettings(p.Definition.SyncOf(i).SyncParameters)}
		if len(step.Applications) == 0 {
			notes = append(notes, "no Applications")
		}
		rows = append(rows, screen.Line{screen.Bold.Of(string(step.Name)), {}, {}, plain(sentence(notes))})
		for j, app := range step.Applications {
			twig, _ := fork(j == len(step.Applications)-1)
			rows = append(rows, screen.Line{plain(twig + app.Name), orNone(shortRevisions(app.Deployed)), orNone(planned(app, note)), screen.Yellow.Of(obstacles(app, note))})
		}
	}
	lines := screen.Table(rows)
	for _, step := range p.Steps {
		lines = append(lines, section("Step "+string(step.Name)+" would commit", intention(step.WriteBack))...)
	}
	lines = append(lines, nil)
	for _, text := range footnotes {
		lines = append(lines, screen.Row(text))
	}
	if p.Refusal != nil {
		return append(lines, screen.Line{screen.Red.Of("The sequence would fail"), plain(" (" + string(p.Refusal.Reason) + "): " + p.Refusal.Message)})
	}
	return append(lines, screen.Row("The sequence would pass the checks that precede its first sync. Nothing was created."))
}

func sentence(parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func planned(app plan.Application, note func(string)) string {
	var revisions []string
	for _, source := range app.Sources {
		switch source.Resolution {
		case plan.Exact:
			revisions = append(revisions, argocd.Abbreviate(source.Revision))
		case plan.LastRefresh:
			revisions = append(revisions, argocd.Abbreviate(source.Revision)+" ("+source.Name+"*)")
			note("* As of Argo CD's last refresh. The sequence resolves the name again when it starts.")
		case plan.Unresolved:
			revisions = append(revisions, "unresolved ("+source.Name+")")
			note("An unresolved name is resolved when the sequence starts, and may turn out not to exist.")
		}
		if source.Written {
			revisions[len(revisions)-1] += " + write-back"
		}
	}
	return strings.Join(revisions, ", ")
}

func obstacles(app plan.Application, note func(string)) string {
	var found []string
	if app.Missing {
		found = append(found, "not found")
	}
	if app.AlreadySucceeded {
		found = append(found, "skipped: already succeeded")
	}
	if app.AutoSync {
		found = append(found, "auto-sync is on")
	}
	switch app.Window.State {
	case plan.WindowClosed:
		found = append(found, "window closed: "+app.Window.Cause)
	case plan.WindowUnknown:
		found = append(found, "window unknown")
		note("Cannot tell the sync windows: " + app.Window.Cause)
	default:
	}
	return sentence(found)
}
