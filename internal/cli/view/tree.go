package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
	"syncjob.argoproj.io/syncjob/internal/cli/screen"
	"syncjob.argoproj.io/syncjob/internal/sequence"
)

// briefApplications is how many Applications of a step a brief tree shows.
const briefApplications = 8

// tree draws a sequence's steps with their Applications. If there are many, a brief one has only those that have failed
// or are at work.
func tree(run *sequence.Sequence, brief bool) []screen.Line {
	definition, status := sequence.DefinitionOf(run), &run.Status
	brief = brief && len(status.Steps)+applicationCount(status) > 2*briefApplications
	var rows []screen.Line
	for i, step := range status.Steps {
		branch, trunk := fork(i == len(status.Steps)-1)
		detail := step.Message
		if step.Reason == v1alpha1.ReasonWaitingForDependencies && i < len(definition.Steps) {
			detail = outline(definition, i)
		}
		rows = append(rows, screen.Line{screen.Bold.Of(branch + string(step.Name)), phase(step.Phase), plain(step.Reason), plain(detail)})

		entries := step.Applications
		if brief {
			entries = noteworthy(step)
		}
		hidden := len(step.Applications) - len(entries)
		for j, entry := range entries {
			twig, _ := fork(j == len(entries)-1 && hidden == 0)
			if entry.Phase == "" && step.Phase.Finished() {
				entry.Phase = v1alpha1.StepSkipped
			}
			rows = append(rows, screen.Line{plain(trunk + twig + entry.Name), phase(entry.Phase), plain(entry.Reason), plain(entryDetail(status, entry))})
		}
		if hidden > 0 && len(entries) > 0 {
			twig, _ := fork(true)
			rows = append(rows, screen.Linef("%s%s%d more", trunk, twig, hidden))
		}
	}
	return screen.Table(rows)
}

func fork(last bool) (branch, trunk string) {
	if last {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

func applicationCount(status *v1alpha1.ApplicationSyncSequenceStatus) (count int) {
	for _, step := range status.Steps {
		count += len(step.Applications)
	}
	return count
}

// noteworthy returns the Applications that have failed, then those at work.
func noteworthy(step v1alpha1.StepStatus) []v1alpha1.ApplicationResult {
	var failed, working []v1alpha1.ApplicationResult
	for _, entry := range step.Applications {
		switch {
		case Unsuccessful(entry):
			failed = append(failed, entry)
		case entry.Rollback != "", entry.Phase != "" && !entry.Phase.Finished():
			working = append(working, entry)
		}
	}
	all := slices.Concat(failed, working)
	return all[:min(len(all), briefApplications)]
}

// Unsuccessful reports whether an Application's sync was started and has ended without success.
func Unsuccessful(entry v1alpha1.ApplicationResult) bool {
	return entry.Phase.Finished() && entry.Phase != v1alpha1.StepSucceeded && entry.Phase != v1alpha1.StepSkipped
}

func entryDetail(status *v1alpha1.ApplicationSyncSequenceStatus, entry v1alpha1.ApplicationResult) string {
	var revisions []string
	for _, pin := range PinsOf(status, entry) {
		revisions = append(revisions, cmp.Or(pin.Revision, pin.Name))
	}
	if entry.Rollback != "" {
		return fmt.Sprintf("%s, rollback: %s %s", shortRevisions(revisions), entry.Rollback, shortRevisions(entry.Previous))
	}
	return shortRevisions(revisions)
}

// PinsOf returns an Application's pins, by source.
func PinsOf(status *v1alpha1.ApplicationSyncSequenceStatus, entry v1alpha1.ApplicationResult) (pins []v1alpha1.Pin) {
	for _, n := range entry.Pins {
		if int(n) < len(status.Pins) {
			pins = append(pins, status.Pins[n])
		}
	}
	return pins
}

// outline says what a step waits for and which gates it has.
func outline(definition sequence.Definition, i int) string {
	step, parts := definition.Steps[i], []string{}
	for _, name := range definition.After(i) {
		parts = append(parts, "after "+string(name))
	}
	if step.Approval != nil {
		parts = append(parts, fmt.Sprint("approvals: ", max(step.Approval.Required, 1)))
	}
	if step.MaxParallel != nil {
		parts = append(parts, step.MaxParallel.String()+" at once")
	}
	if soak := step.Soak.Or(0); soak > 0 {
		parts = append(parts, "soak "+soak.String())
	}
	for _, check := range step.Verify {
		parts = append(parts, "check "+string(check.Name))
	}
	return strings.Join(parts, ", ")
}
